/* The parts of the Insight view. */
#pragma once

#include "ui/present/findings.h"
#include "ui/present/priors.h"
#include "ui/tui/app.h"
#include "ui/tui/widgets/listing.h"

/* The model's prediction at some settings, kept until they change. */
typedef struct {
    bool current, predicted;
    int trial;
    double point[MAX_PARAMS];
    Prediction prediction;
    Phrase others; /* the other outcomes there */
} KeptPrediction;

/* What has been asked of one outcome of one model. */
typedef struct {
    SharedModel *model;
    Findings findings;
    Priors priors;
    KeptPrediction at_trial, supposed;
} ModelAnswers;

typedef struct {
    ModelAnswers answers;
    double typed[MAX_PARAMS];
    int typed_width;  /* 0 until the user supposes settings */
    int first_effect; /* in sight */
    int first_prior;  /* likewise */
    bool roomy;       /* every answer was last in sight */
    Listing questions;
    Canvas menu; /* where they were last listed, each in `pitch` rows */
    int pitch;
} Insight;

/* Each answers one question inside its panel. The findings are ready. */
typedef void Answer(const App *app, Insight *insight, Canvas inside);

Answer answer_stop, answer_matters, answer_trust, answer_why, answer_what_if, answer_bounds,
    answer_priors;

/* The rows that answer_matters() and answer_bounds() need at that width. */
int matters_rows(const Insight *insight, Canvas inside);
int bounds_rows(const Insight *insight, Canvas inside);
/* Takes the rows that they need off the top. */
void say_all(Canvas *canvas, Ink ink, const Sentences *sentences);

/* The settings that the user supposed, or the best prediction's, or the best trial's; or NULL. */
const double *supposed_point(const Insight *insight);
