/* What a study shows before it has results to model: its first trials, how they cover each
 * parameter, and what to press. */
#pragma once

#include "ui/tui/app.h"

/* The trials that would be suggested after those that there are. */
typedef struct {
    SharedModel *model; /* held; NULL until they are known */
    Acquisition acquisition;
    Proposals planned;
} Opening;

/* Whether the study has too few results for any other picture. */
bool opening_applies(const App *app);
/* Does nothing unless it applies. */
void opening_update(App *app, Opening *opening);
void opening_release(void *opening);

/* The study's first trials, and then the planned ones. Returns how many. */
enum { MOST_OPENING_POINTS = 24 };
int opening_points(const App *app, const Opening *opening,
                   const double *points[MOST_OPENING_POINTS]);
/* The number that the index-th of those has, or would get. */
int opening_number(const App *app, int index);

/* Leaves a place for the view's own panel of what to run next, and unless `picture` is NULL one for
 * its picture. */
void draw_opening(const App *app, const Opening *opening, Canvas canvas, Canvas *next,
                  Canvas *picture);
