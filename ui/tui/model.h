/* Fitting the screen's model. */
#pragma once

#include "sessions/store/session.h"
#include "ui/present/shared_model.h"
#include "ui/tui/jobs.h"

/* Fits a copy of the study in the background, and then puts it in place of `*shown`. */
void model_start_fitting(Jobs *jobs, const Session *session, const Study *study, int revision,
                         SharedModel **shown);
