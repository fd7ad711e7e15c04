/* The acquisition optimiser. It scores only points that can be run, after rounding. */
#pragma once

#include "core/domain/domain.h"
#include "core/search/scorer.h"

/* One domain's search, reused through a batch. Start from one with `domain` and `space` set. */
typedef struct {
    Domain *domain;
    const Space *space;
    const PointSet *taken; /* points never to offer, or NULL */
    double *shortlist;     /* of a long list: the best by the kernels, once they have been ranked */
    int shortlist_count;
} Search;

/* How the work is shared between the kernels, which are cheap, and the whole network. */
typedef enum {
    SEARCH_KERNELS,     /* the kernels have the last word */
    SEARCH_EXPECTATION, /* they find the peak, and the network refines it */
    SEARCH_ENTROPY,     /* they only weed out, as an information gain peaks elsewhere */
    SEARCH_THOROUGH,    /* as for an expectation, and then until no neighbour is better */
} SearchKind;

void search_free(Search *search);

/* Fills `point` with the best found, and gives its score. NAN if every point tried is taken. */
double search_best(Search *search, const Scorer *scorer, SearchKind kind, Random *random,
                   double *point);

/* A random move from `centre`, of about `stride` times each parameter's length on its unit axis.
 * The point may be taken. False if it found none this time. */
bool search_near(Search *search, Random *random, const double *lengths, const double *centre,
                 double stride, double *point);

/* The same from one of the anchors, moving one or two parameters a long way. The pieces of a front
 * lie far apart, but often share most settings exactly, such as those that are best at a bound. */
bool search_across(Search *search, Random *random, const PointSet *anchors, double *point);

/* Any point that is not taken. False if there is none. */
bool search_any(Search *search, Random *random, double *point);
