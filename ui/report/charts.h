/* The report's pictures, each one SVG element. */
#pragma once

#include "ui/present/findings.h"

#include <stdio.h>

/* Each result by its trial, and the best so far. */
void chart_progress(FILE *out, const Study *study, int outcome);
/* Two objectives against each other. `on_front` is study_front()'s. */
void chart_front(FILE *out, const Study *study, const bool *on_front, int first, int second);
void chart_curves(FILE *out, const Study *study);

void chart_importance(FILE *out, const Space *space, const Importance *importance);
/* All of the effects share one scale, so that a flat one looks flat. */
void chart_effect(FILE *out, const Setup *setup, const Findings *findings, int index);
void chart_held_out(FILE *out, const Trust *trust, const Outcome *outcome);
