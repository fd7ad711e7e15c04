/* What findings hold. */
#pragma once

#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "ui/present/sentences.h"

/* The best result, by the trials alone. */
typedef struct {
    const Trial *trial;     /* the best that is eligible, or NULL */
    const char *none;       /* why there is none, or NULL */
    const Trial *outside;   /* a better one outside today's space, or NULL */
    const Trial *awaiting;  /* a better one that still awaits a value, or NULL */
    const Trial *elsewhere; /* a better one under an unlike context, or NULL */
    const Trial *by_mean;   /* one whose settings beat the mean of the best's replicates, or NULL */
    Replicates *replicates; /* [study->count] */
    Sentences remarks;      /* on those, and on any other reason to doubt it */
} BestMeasured;

typedef struct {
    const char *none; /* why there is none, or NULL */
    double point[MAX_PARAMS];
    Prediction prediction;
    /* Of every outcome at those settings. The mean is NAN for one that has no model. */
    Prediction outcomes[MAX_OUTCOMES];
    Sentences remarks;
} BestPredicted;

/* Borrows the model's study. A zeroed one is empty. */
typedef struct {
    int outcome;
    bool objective; /* otherwise it is only bounded or tracked, and has no best or headroom */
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
