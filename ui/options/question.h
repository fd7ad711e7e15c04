/* The options of a question to the model. */
#pragma once

#include "sessions/actions/actions.h"
#include "ui/options/arguments.h"

/* A copy of the study under the context that --fix gives, which may name nothing else. */
Study *argument_study(const Session *session, const Arguments *arguments, Error *error);

/* Reads --count, --budget, --acquisition and --share. */
bool argument_question(const Arguments *arguments, const Setup *setup, Question *question,
                       Error *error);
