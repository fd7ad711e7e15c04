/* A study's constraints as a tree: `and` and `or` over comparisons.
 *
 * A comparison may hold others, as (a>0)+(b>0)<=1 and count(a,b)<=1 do. Those are its switches:
 * its sides read their truth from `states`, so that it can also be evaluated for truths that are
 * only supposed. */
#pragma once

#include "core/space/expression.h"
#include "core/study/setup.h"

typedef enum {
    CLAUSE_ALL,
    CLAUSE_ANY,
    CLAUSE_AT_MOST,
    CLAUSE_BELOW,
    CLAUSE_EQUAL,
    CLAUSE_UNEQUAL,
} ClauseKind;

/* One thread uses a tree at a time. */
typedef struct Clause {
    ClauseKind kind;
    const Space *space;
    struct Clause *parts; /* what `and` or `or` joins, or a comparison's switches */
    int part_count;
    int *params, param_count; /* those that it reads, through its parts too */
    /* The rest is for comparisons. */
    Expression *left, *right;
    double *states; /* [part_count]: 1 or 0 */
    bool rational;  /* its sides call no function, so they have no kink or jump */
    bool stepwise;  /* they round, or take a remainder */
    /* Found by clause_probe(). */
    bool linear;       /* `slopes` hold everywhere, whatever the states */
    bool rare;         /* it, or a part of it, is nearly always true or nearly always false */
    bool vanishes;     /* it holds where some numbers are 0 but not nearby, as a*b==0 does */
    bool also_nonzero; /* and elsewhere too, as a*(a-2)>=0 does */
    /* Working space for a branch. */
    bool truth;     /* what the branch needs it to be */
    double excess;  /* left - right, as last evaluated */
    double *slopes; /* [space.count], of left - right */
} Clause;

/* Makes `root` the `and` of all the constraints. Borrows `setup`. Free it even on failure. */
bool clause_parse(const Setup *setup, Clause *root, Error *error);
/* One more constraint, as the user would type it. */
bool clause_add(Clause *root, const char *typed, Error *error);
void clause_free(Clause *clause);

/* The sides may differ by `tolerance`, as a share of the larger, in the clause's favour. */
bool clause_holds(Clause *clause, const double *point, double tolerance);
/* Whether it reads an unknown context, or no chosen parameter that applies. Either excuses a whole
 * constraint. */
bool clause_is_moot(const Clause *clause, const double *point);

/* Whether it is a comparison of a category. */
bool clause_compares_levels(const Clause *clause);
/* For a comparison: whether its sides read a number itself, and not only through a switch. */
bool clause_reads_numbers(const Clause *clause);

/* For a comparison, with its states as they are: left - right. */
double clause_difference(Clause *clause, const double *point);
/* Likewise, whether it has the given truth. Sets `excess`, which is 0 at the nearest value with
 * that truth. */
bool clause_is(Clause *clause, bool truth, const double *point);
/* Whether the comparison, at that truth, needs its sides to be equal. */
bool clause_equates(const Clause *clause, bool truth);
/* Sets `slopes` from steps of `share` of each range. Leaves `point` as it was. */
void clause_measure_slopes(Clause *clause, double *point, double share);
