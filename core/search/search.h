/* The acquisition optimiser. It scores only points that can be run, after rounding. */
#pragma once

#include "core/domain/domain.h"
#include "core/search/scorer.h"

/* One domain's search, reused through a batch. Start from one with `domain` and `space` set. */
typedef struct {
    Domain *domain;
    const Space *space;
    const PointSet *taken; /* points never to offer, or NULL */
    bool quick;            /* leave the last word to the sketch */
    double *shortlist;     /* of a long candidate table, once it has been sketched */
    int shortlist_count;
} Search;

void search_free(Search *search);

/* Fills `point` with the best found, and gives its score. NAN if every point tried is taken. */
double search_best(Search *search, const Scorer *scorer, Random *random, double *point);

/* Any point that is not taken. False if there is none. */
bool search_any(Search *search, Random *random, double *point);
