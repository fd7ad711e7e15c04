/* A race: several acquisitions search one problem side by side, over several seeds. With one seed
 * they all have the same starting points and the same noise. */
#pragma once

#include "core/model/model.h"

enum { MAX_RACE_SEEDS = 1000, MAX_RACE_BUDGET = 10000 };

/* The point by which a search is judged: its best result, or the settings that its model expects to
 * do best, which need not have been tried. */
typedef enum { RACE_MEASURED, RACE_RECOMMENDED } RacePoint;

/* A zeroed field takes its usual value. */
typedef struct {
    Acquisition rules[ACQUISITION_COUNT];
    bool warm[ACQUISITION_COUNT]; /* that entrant learns from related studies: see related.h */
    int rule_count;
    int seeds;       /* they count up from the setup's */
    int budget;      /* evaluations, or epochs, for each search */
    bool recommends; /* it also finds RACE_RECOMMENDED, at the cost of a search at every step */
} RacePlan;

RacePlan race_usual_plan(const Setup *setup);
/* One rule twice: with a warm start, and then with a cold one. For a built-in problem. */
RacePlan race_warm_plan(const Setup *setup, Acquisition rule);
/* "warm" or "cold" in a race that has a warm start; otherwise the acquisition's name. */
const char *race_entrant_name(const RacePlan *plan, int rule);

typedef struct Race Race;

/* NULL if the setup's objective is built in and has a known optimum; otherwise why not. */
const char *race_unsuited(const Setup *setup);

/* Copies what it is given. `recorded` is NULL for a built-in problem, or else the values of the
 * setup's candidates, as a CurveTable takes them, with one for each where there are no epochs. */
Race *race_new(const Setup *setup, const double *recorded, RacePlan plan, Error *error);
void race_free(Race *race);
/* With nothing left zeroed. */
const RacePlan *race_plan(const Race *race);

/* Takes every search one evaluation or epoch further, on the worker threads. False at the finish,
 * or if `cancel`, which may be NULL, was set; the next call then carries on. One thread at a time.
 */
bool race_advance(Race *race, const atomic_bool *cancel);

/* Meanwhile any thread may call the rest, with `spent` from 1 to race_spent(). */
int race_spent(const Race *race);

typedef struct {
    double best;    /* the true value of the best result so far; NAN if there is none */
    double regret;  /* how far that falls short of the optimum */
    double seconds; /* spent on suggestions so far */
    /* The same for the recommended point, if the plan asks: with epochs, the best value of the
     * recommended run's whole curve. Until there is a model, it is the best result. */
    double recommended, recommended_regret;
} RaceStanding;

/* `rule` and `seed` count from 0. */
RaceStanding race_standing(const Race *race, int rule, int seed, int spent);

/* Infinite for a search without a result. */
double race_regret(const Race *race, RacePoint point, int rule, int seed, int spent);

/* One rule's, over the seeds. */
typedef struct {
    double low, median, high; /* the quartiles of regret */
    double wins;              /* the seeds in which it leads; a tie is shared */
    double seconds;           /* the mean for one evaluation or epoch */
} RaceScore;

RaceScore race_score(const Race *race, RacePoint point, int rule, int spent);
/* Fills order[rule_count] with the rules, the least median regret first. */
void race_rank(const Race *race, RacePoint point, int spent, int *order);
/* At how many of the evaluations or epochs so far its median regret was less than all others'. */
int race_time_ahead(const Race *race, RacePoint point, int rule, int spent);
