/* A rule ranks the ways to spend the next epochs. Each lives in a file of its own. */
#pragma once

#include "core/thaw/model.h"
#include "models/support/random.h"

/* Earlier kinds come first whatever the rule says. */
typedef enum {
    OPTION_SILENT,  /* frozen before its first value */
    OPTION_OPENING, /* one of the first few, spread over the space */
    OPTION_RANKED,
} OptionKind;

/* A configuration that could be trained further. */
typedef struct {
    OptionKind kind;
    const Trial *trial; /* NULL for a new one */
    const double *point;
    const CurveToken *token; /* NULL if the rule uses no model */
    /* The rule sets these. */
    double score; /* not negative */
    int steps;    /* to thaw it for */
    int horizon;  /* the epoch at which it is judged */
    Forecast forecast;
} Choice;

static inline int option_epoch(const Choice *option) {
    return option->trial ? option->trial->epochs_run : 0;
}

/* What a rule knows, and what it settles once for each decision. */
typedef struct {
    const Study *study;
    const ThawModel *model; /* NULL if no run has reported */
    Timeline timeline;
    int epochs_left;    /* 0 if unknown */
    double threshold;   /* on the model's scale */
    int ahead;          /* MFPI-random: the steps to look ahead */
    const Trial *rival; /* auto: the run whose forecast is the threshold, or NULL */
} Aim;

typedef struct {
    bool forecasts;                        /* it needs the model, and tokens */
    void (*aim)(Aim *aim, Random *random); /* may be NULL */
    void (*judge)(const Aim *aim, Choice *options, int count);
    /* Why, to follow "New: " or "Thawed: ". The caller frees it. */
    char *(*explain)(const Aim *aim, const Choice *option);
} Rule;

extern const Rule RULE_AUTO, RULE_DC_MFPI, RULE_MFPI_RANDOM, RULE_HALVING, RULE_RANDOM;

/* Frozen or training, with epochs still to come. */
bool trial_can_go_on(const Setup *setup, const Trial *trial);

/* Finds where, within the timeline's reach (any, if it is NULL), each option is expected to pass
 * `level` by most: sets its horizon and forecast, and makes that amount its score. */
void find_gains(const ThawModel *model, const Timeline *timeline, double level, Choice *options,
                int count);
/* The run that is expected to get furthest, with that value as its score; zeroed if none can. */
Choice find_leader(const ThawModel *model, const Timeline *timeline);

/* Such as "12% chance of loss below 0.31 at epoch 50". The caller frees it. */
char *option_chance_text(const Aim *aim, const Choice *option);
