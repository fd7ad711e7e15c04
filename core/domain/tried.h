/* The distinct settings that a study has tried. The start and the turn of rules go by these and not
 * by trials: if every second trial were a replicate, they would lose every second step. */
#pragma once

#include "core/space/point_set.h"
#include "core/study/study.h"

typedef struct {
    PointSet points;
    bool *counted; /* [points.count]: it is no replicate, and some trial at it was not dropped */
    int count;     /* of those */
    /* These two count suggestions, and the settings that came before the first of them. */
    int sequence;      /* dropped ones too: the place in the starting sequence */
    int turn;          /* a dropped one only if the user's own settings took its place */
    bool hunch_stands; /* see hunch_stands() */
} Tried;

Tried tried_of(const Study *study);
void tried_free(Tried *tried);
/* Notes a suggestion, as if it were the study's next trial. */
void tried_add(Tried *tried, const double *point);
