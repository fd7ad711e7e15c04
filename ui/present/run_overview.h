/* What a chart of learning curves needs to know of all the runs: their order, and how far their
 * values reach. */
#pragma once

#include "ui/present/axis.h"

#include "core/study/study.h"

enum { MOST_LEADERS = 6 };

/* How much of the values' range a chart shows. */
typedef enum { ZOOM_USUAL, ZOOM_LEADERS, ZOOM_ALL, ZOOM_COUNT } Zoom;

typedef struct {
    int outcome;     /* whose values it spans. The order is always by the first */
    int *order;      /* [study->count]: indices of trials, the best first, after any front */
    bool *sidelined; /* [study->count]: it has a result, which cannot be the best */
    bool *on_front;  /* [study->count]; NULL with one objective */
    int leaders;     /* how many at the head of `order` count as that */
    int furthest, second_furthest; /* the most epochs that a run has had, and that another has */
    bool any_value;
    Axis ranges[ZOOM_COUNT]; /* without margins */
    Axis contest, podium;    /* the results of the leaders, and of the first two or three */
} RunOverview;

RunOverview run_overview(const Study *study, int outcome);
/* A zeroed one is allowed. */
void run_overview_free(RunOverview *overview);

/* Fills lengths[stint_count] with each stint's epochs, and returns their sum. One that was cut
 * short ends where its run's next one begins, or where the run now stands. */
double measure_stints(const Study *study, int *lengths);
