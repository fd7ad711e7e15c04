/* What a Surrogate holds, for the files that make one and that read it. */
#pragma once

#include "core/surrogate/encoding.h"
#include "core/surrogate/observations.h"
#include "core/surrogate/transfer.h"
#include "core/surrogate/warp.h"
#include "models/alpha/context.h"

typedef struct Surrogate Surrogate;

struct Surrogate {
    const Surrogate *base; /* NULL, or the one that it was conditioned from and borrows from */
    const Encoding *encoding;
    Observations kept;
    Warp warp;
    double noise;       /* in the user's units; NAN unless it is known */
    double *region;     /* a local model's trust region, or NULL */
    double evidence;    /* the log likelihood of the values */
    Transfer *transfer; /* NULL unless it learns from sources */
    int source_count;
    Scales *scales;
    double *x, *y;       /* the regression's data: those that it is conditioned on, then `kept` */
    Pooled pooled;       /* for `kept`, if there were too many to keep */
    Observations sample; /* likewise: as many again, at random, to be held out */
    Regression *regression;
    Context *context; /* NULL without the transformer */
};

/* The points as the networks see them, in scratch. */
double *surrogate_inputs(const Surrogate *surrogate, const double *points, int count);
/* The length scale along one encoded column. */
double surrogate_column_length(const Surrogate *surrogate, int column);
