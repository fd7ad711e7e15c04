/* What a study optimises, and how: everything about it but its trials. */
#pragma once

#include "core/space/space.h"
#include "core/study/acquisition.h"

#include <stdint.h>

enum {
    MAX_OBJECTIVES = 3,
    MAX_OUTCOMES = 12,
    MAX_COLUMNS = 4096, /* of the model: one for a number, and one for each level of a category */
    MAX_CONSTRAINTS = 64,
    MAX_CANDIDATES = 100000,
    MAX_EPOCHS = 100000,
};

/* GOAL_BOUND is measured to be kept within its bounds, or only tracked if it has none. The others
 * are objectives. */
typedef enum { GOAL_MAXIMIZE, GOAL_MINIMIZE, GOAL_TARGET, GOAL_BOUND } Goal;

typedef struct {
    char *name;
    int number; /* from 1, in the order in which the study gained them; 0 until it is saved */
    Goal goal;
    double target;    /* GOAL_TARGET */
    double low, high; /* acceptable values; infinite where there is no bound */
    char *formula;    /* NULL if it is measured; else it is computed from the settings */
    /* Each flag says whether the numbers after it are given. */
    bool has_range;
    double target_end; /* the target is met anywhere from `target` to here */
    bool has_limits;
    double least, most; /* what it can physically be; one may be infinite */
    bool has_noise;
    double noise; /* the standard deviation of a measurement */
} Outcome;

/* A belief that the best lies in a range of one parameter, or at one level: low = high = index. */
typedef struct {
    int param;
    double low, high;
} Hunch;

typedef struct {
    Space space;
    Outcome outcomes[MAX_OUTCOMES]; /* objectives first, in the order of a trial's values */
    int outcome_count;
    char **labels; /* the names of the label columns that were declared */
    int label_count;
    Hunch *hunches;
    int hunch_count;
    char **constraints; /* expressions over the parameters */
    int constraint_count;
    double *candidates; /* [candidate_count][space.count]: the only choices, if there are any */
    int candidate_count;
    int epochs;      /* of a whole run in a freeze-thaw study; otherwise 0 */
    bool last_epoch; /* judge a run by its last value instead of its best */
    Acquisition acquisition;
    uint64_t seed;
    /* The objective if it is built in (see problems.h), or NULL; and the noise added to it. */
    char *problem;
    double noise;
} Setup;

/* A zeroed Setup is empty. */
void setup_copy(Setup *to, const Setup *from);
void setup_free(Setup *setup);

/* Adds or changes a parameter from its spec. A new one gives candidates its `backfill`. */
bool setup_put_spec(Setup *setup, const char *spec, const char *backfill, Error *error);
/* Likewise for a context. Either can turn a known column into its own kind. */
bool setup_put_context(Setup *setup, const char *spec, const char *backfill, Error *error);
/* `text` is a name; or NAME=VALUE or NAME=LOW..HIGH for GOAL_TARGET; or NAME<=HIGH, NAME>=LOW or
 * LOW<=NAME<=HIGH for GOAL_BOUND, which may also bound an outcome that is already there. One that
 * was saved may get another goal. */
bool setup_add_outcome(Setup *setup, Goal goal, const char *text, Error *error);
/* Adds an outcome that is only recorded and modelled, or makes a saved one so. */
bool setup_track(Setup *setup, const char *name, Error *error);
/* From NAME=EXPRESSION. An outcome that is not there yet is tracked. */
bool setup_compute(Setup *setup, const char *text, Error *error);
/* From NAME=LOW..HIGH, and NAME=SD. Nothing after the = removes them. */
bool setup_set_limits(Setup *setup, const char *text, Error *error);
bool setup_set_noise(Setup *setup, const char *text, Error *error);
bool setup_add_label(Setup *setup, const char *name, Error *error);
/* From NAME=LOW..HIGH or NAME=VALUE, which replaces that number's hunch; or NAME=LEVEL,... */
bool setup_add_hunch(Setup *setup, const char *text, Error *error);
bool setup_remove_hunches(Setup *setup, const char *name, Error *error);
bool setup_add_constraint(Setup *setup, const char *expression, Error *error);

/* The index of the outcome with that number, or -1. */
int setup_outcome_index(const Setup *setup, int number);
int setup_objectives(const Setup *setup);
/* Its index, or a negative number, as name_find(). */
int setup_find_outcome(const Setup *setup, const char *name);
/* The value turned so that more is better. For a target it is 0 where that is met. */
double outcome_merit(const Outcome *outcome, double value);
bool outcome_is_objective(const Outcome *outcome);
/* It has a bound, as an objective may too. */
bool outcome_has_bounds(const Outcome *outcome);
/* Neither of those: it has no say in what is best. */
bool outcome_is_tracked(const Outcome *outcome);
bool outcome_is_computed(const Outcome *outcome);
/* The nearest value that it can physically have. NAN stays. */
double outcome_clamp(const Outcome *outcome, double value);
/* Fails if a measured value lies outside its limits. */
bool outcome_check_value(const Outcome *outcome, double value, Error *error);
