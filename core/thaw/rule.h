/* A rule ranks the ways to spend the next epochs. */
#pragma once

#include "core/thaw/difficulty.h"
#include "models/support/random.h"

/* The rule orders only the ranked options, and the other kinds go before those. */
typedef enum {
    OPTION_UNREPORTED, /* see timeline_awaits() */
    OPTION_INITIAL,    /* one of the first few, spread over the space */
    OPTION_RANKED,
} OptionKind;

/* A configuration that could be trained further. */
typedef struct {
    const Trial *trial; /* NULL for a new one */
    const double *point;
    const ThawToken *token; /* NULL if the rule uses no model */
    double epoch_seconds;   /* 0 if time is no object */
    double weight; /* multiplies a forecast's score: for its cost, its neighbours, sources and
                      hunches */
    OptionKind kind;
    /* The rule sets these. */
    int steps;   /* to thaw it for */
    int horizon; /* the epoch at which it is judged */
    Forecast forecast;
    double score; /* not negative */
    double keeps; /* the chance that the other outcomes keep their bounds there */
} ThawOption;

static inline int option_epoch(const ThawOption *option) {
    return option->trial ? option->trial->epochs_run : 0;
}

/* The run that training the option would go on with. NULL if that starts a new trial, as it does
 * for a run without a checkpoint. */
static inline const Trial *option_thaws(const ThawOption *option) {
    return option->trial && !option->trial->no_checkpoint ? option->trial : NULL;
}

/* For the run or, if that is NULL, a new configuration at `point`. The model may be NULL. */
ThawOption option_of(const ThawModel *model, const Trial *run, const double *point,
                     const ThawToken *token);
/* How many more epochs the budgets can give it. */
int option_reach(const Timeline *timeline, const ThawOption *option);

/* What a rule is given for one decision. Its prepare() may set the last three fields. */
typedef struct {
    const Study *study;
    const ThawModel *model;     /* NULL if no run has reported */
    ThawDifficulty *difficulty; /* NULL without a model, or if nothing needs it */
    Timeline timeline;
    int epochs_left;     /* 0 if unknown */
    double threshold;    /* on the model's scale */
    int ahead;           /* MFPI-random: the steps to look ahead */
    const Trial *leader; /* auto: the run whose forecast is the threshold, or NULL */
} RuleState;

/* That the budgets pay for, at the usual cost of an epoch; 0 if that is unknown. */
double rule_epochs_left(const RuleState *state);

typedef struct {
    bool forecasts; /* it needs the model, and tokens */
    bool heeds_difficulty;
    bool blind; /* its new configurations heed no source, hunch or measured bound */
    void (*prepare)(RuleState *state, Random *random); /* may be NULL */
    void (*score)(const RuleState *state, ThawOption *options, int count);
    /* Why, to follow "New: " or "Thawed: ". The caller frees it. */
    char *(*explain)(const RuleState *state, const ThawOption *option);
} ThawRule;

extern const ThawRule RULE_AUTO, RULE_DC_MFPI, RULE_MFPI_RANDOM, RULE_HALVING, RULE_RANDOM;

/* Finds where, within the timeline's reach (any, if it is NULL), each option is expected to pass
 * `level` by most: sets its horizon and forecast, and makes that amount its score. A gain counts as
 * far as the other outcomes are likely to keep their bounds. */
void score_by_improvement(const ThawModel *model, const Timeline *timeline, double level,
                          ThawOption *options, int count);
/* The eligible run that is expected to get furthest, with that value as its score. Zeroed if none
 * can go on. */
ThawOption find_leader(const ThawModel *model, const Timeline *timeline);

/* The other outcomes' bounds, such as "latency ≤ 5 and size ≤ 2000"; or "". The caller frees it. */
char *bounds_text(const Setup *setup);
/* Such as "12% chance of loss below 0.31 at epoch 50". The caller frees it. */
char *option_chance_text(const RuleState *state, const ThawOption *option);
