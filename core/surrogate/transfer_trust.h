/* How far a study's own results bear out each of its sources: the posterior of the weights in
 *
 *     value = Σ weight[s] · (source s's prediction) + what is the study's own */
#pragma once

#include "models/alpha/regression.h"

/* The sources' view of the study's results, on the sources' standard scales. */
typedef struct {
    int count;
    const double *means;     /* [count][results], centred */
    const double *doubts;    /* [count]: the mean variance of those */
    const double *credences; /* [count]: the chance that a source is more than noise */
    const double
        *agreements; /* [count]: how nearly the results are at the level that it predicts */
} SourceView;

typedef struct {
    double *weights, *covariance; /* [count] and [count][count], which the caller provides */
    double signal;                /* the kernel's variance for the rest */
    double variance;              /* of that rest, across the space */
    double shared;                /* the share of the variance that sources could explain */
} Trust;

/* `own` is of the results alone. Their scale should be about 1. */
void trust_infer(const Regression *own, SourceView view, Trust *trust);
