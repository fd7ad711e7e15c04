/* What is said of one outcome of a study: worked out here once, as numbers and as sentences, for
 * the command line, the screen and the report to draw. */
#pragma once

#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "ui/present/wording.h"

#include <stdatomic.h>

/* A zeroed one is empty. */
typedef struct {
    char **items;
    int count;
} Sentences;

void sentences_add(Sentences *sentences, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void sentences_free(Sentences *sentences);

/* The best result, by the trials alone. */
typedef struct {
    const Trial *trial;     /* the best that is eligible, or NULL */
    const char *none;       /* why there is none, or NULL */
    const Trial *outside;   /* a better one outside today's space, or NULL */
    const Trial *by_mean;   /* one whose settings beat the mean of the best's replicates, or NULL */
    Replicates *replicates; /* [study->count] */
    Sentences remarks;      /* on those, and on any other reason to doubt it */
} BestMeasured;

typedef struct {
    const char *none; /* why there is none, or NULL */
    double point[MAX_PARAMS];
    Prediction prediction;
    Sentences remarks;
} BestPredicted;

/* Borrows the model's study. A zeroed one is empty. */
typedef struct {
    int outcome;
    bool objective; /* otherwise it is only kept within bounds, and has no best or headroom */
    BestMeasured measured;
    BestPredicted predicted;
    /* findings_all() gives the rest, if the outcome has a model. */
    Headroom headroom;
    Importance importance;
    Trust trust;
    int pressed[MAX_PARAMS]; /* as insight_pressed() fills it */
    bool any_pressed;
    double marked[MAX_PARAMS]; /* for each effect, the value that is called best; or NAN */
    const char *stop_question; /* what `stop` answers, as a study with epochs has no headroom */
    Sentences stop, trust_answer, pressed_answer;
    Sentences effects; /* one for each: "best near 61; the average runs from 40 to 78" */
    Sentences effect_remarks;
} Findings;

/* The best measured and the best predicted alone. */
Findings findings_best(const Model *model, int outcome);
/* Stops short if `cancel`, which may be NULL, is set. */
Findings findings_all(const Model *model, int outcome, const atomic_bool *cancel);
void findings_free(Findings *findings);

/* One of its values, with as many digits as its range can bear. */
Numeral prediction_number(const Prediction *prediction, double value);
/* The chance that the trial fails or misses a bound, as a sentence; "" where that is small. */
Phrase risk_phrase(const Prediction *prediction);
/* The caller frees these. */
Sentences prediction_sentences(const Setup *setup, int index, const double *point,
                               const Prediction *prediction);
/* "80.1 (90%: 77 to 83)", or a measured value as it is. */
char *prediction_text(const Prediction *prediction);

/* Why a trial's entry deserves a second look, as a typing error would; or NULL. Needs no model. */
const char *trial_doubt(const Study *study, const Trial *trial);
