/* New configurations to consider: ones that can be run, that no trial has, and each only once. */
#pragma once

#include "core/domain/domain.h"
#include "core/domain/tried.h"
#include "core/thaw/model.h"

typedef struct {
    const Setup *setup;
    Domain *domain;
    Random *random;
    Tried tried;
    PointSet taken;     /* the trials' points, then those handed out */
    const double *list; /* the domain's points if it can list them, or NULL */
    int *order;         /* [listed]: the first `dealt` are shuffled and have been tried */
    int listed, dealt;
} FreshPoints;

/* Borrows its arguments. */
FreshPoints fresh_open(const Study *study, Domain *domain, Random *random);
void fresh_close(FreshPoints *fresh);

/* Each fills points [wanted][space.count] and gives how many it found. */
int fresh_start(FreshPoints *fresh, int wanted, double *points);
int fresh_anywhere(FreshPoints *fresh, int wanted, double *points);
/* Around each of the centres in turn, by the model's sense of distance. */
int fresh_near(FreshPoints *fresh, const ThawModel *model, const double *const *centres, int count,
               int wanted, double *points);
