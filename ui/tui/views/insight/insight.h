/* The parts of the Insight view. */
#pragma once

#include "core/insight/insight.h"
#include "ui/tui/app.h"
#include "ui/tui/widgets/listing.h"

/* What takes a while to find out about one outcome of a model. */
typedef struct {
    SharedModel *model;
    int outcome;
    bool objective; /* otherwise there is no headroom or best */
    Headroom headroom;
    Effects effects;
    Trust trust;
    bool has_best;
    double best[MAX_PARAMS];
    Posterior at_best;
    Pressed pressed[MAX_PARAMS];
    int pressed_count;
} Findings;

/* The findings' model at some settings. */
typedef struct {
    bool current;
    double point[MAX_PARAMS];
    Detail detail;
} Guess;

typedef struct {
    Findings findings;
    Guess at_trial, supposed;
    double typed[MAX_PARAMS];
    int typed_width;  /* 0 until the user supposes settings */
    int first_effect; /* in sight */
    bool roomy;       /* every answer was last in sight */
    Listing questions;
} Insight;

/* Each answers one question inside its panel. The findings are ready. */
typedef void Answer(const App *app, Insight *insight, Canvas inside);

Answer answer_stop, answer_matters, answer_trust, answer_why, answer_what_if, answer_bounds;

/* The settings that the user supposed, or else those with the best prediction; or NULL. */
const double *supposed_point(const Insight *insight);
