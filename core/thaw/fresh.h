/* New configurations to consider: ones that can be run, that no trial has, and each only once. */
#pragma once

#include "core/domain/domain.h"
#include "core/domain/tried.h"
#include "core/thaw/model.h"
#include "core/thaw/prior.h"

typedef struct {
    const Study *study;
    const ThawModel *model; /* may be NULL */
    const ThawPrior *prior; /* likewise */
    Domain *domain;
    Random *random;
    Tried tried;
    int runs;       /* that have started or are about to; a dropped one counts if it has a curve */
    PointSet taken; /* the trials' points, then those handed out */
    const double *list; /* the domain's points if it can list them, or NULL */
    int *order;         /* [listed]: the first `dealt` are shuffled and have been tried */
    int listed, dealt;
    PointSet pool; /* what fresh_favoured() chooses among, once it is needed */
} FreshPoints;

/* Borrows its arguments. */
FreshPoints fresh_open(const Study *study, const ThawModel *model, const ThawPrior *prior,
                       Domain *domain, Random *random);
void fresh_close(FreshPoints *fresh);

/* Each fills points [wanted][space.count] and gives how many it found. */

/* The starting design's next points. While a source is trusted, most are favoured ones instead. */
int fresh_start(FreshPoints *fresh, int wanted, double *points);
/* Those that the sources and hunches favour, and that should keep the bounds; apart from one
 * another and from the latest runs. `turn` is as for prior_standings(). */
int fresh_favoured(FreshPoints *fresh, int turn, int wanted, double *points);
/* The settings of the best runs under other contexts, moved to the one at hand. */
int fresh_elsewhere(FreshPoints *fresh, int wanted, double *points);
int fresh_anywhere(FreshPoints *fresh, int wanted, double *points);
/* Around each of the centres in turn, by the model's sense of distance. */
int fresh_near(FreshPoints *fresh, const double *const *centres, int count, int wanted,
               double *points);
