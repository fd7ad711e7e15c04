/* The results in two objectives, with the Pareto front. */
#pragma once

#include "ui/present/chart/chart.h"
#include "ui/present/flags.h"

typedef struct {
    int across, up;        /* objectives */
    bool numbered;         /* a short front's members are labelled */
    bool crowded;          /* results that are beaten are only dots */
    bool unshaded;         /* for a terminal that cannot shade what the front beats */
    const Trial *selected; /* or NULL */
} FrontLook;

/* `flags` are flags_find()'s. */
Chart *front_chart(const Study *study, const TrialFlags *flags, FrontLook look);

/* As axis_of_outcome(), but linear unless that would crowd most of the values at one end. */
Axis axis_of_results(const Outcome *outcome, const double *values, int count);

/* Whether it awaits a value or is of an unlike context, and so may yet be the best. */
bool is_set_aside(const Setup *setup, const Trial *trial);
/* A result that cannot be the best: ○ while it awaits a value, · under an unlike context, ⊘ beyond
 * any outcome's bound, and otherwise ×. */
void mark_uncounted(Chart *chart, const Study *study, const Trial *trial, double x, double y);
