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
    int *order;      /* [study->count]: indices of trials, the best first */
    bool *sidelined; /* [study->count]: it has a result, which cannot be the best */
    bool *on_front;  /* [study->count]; NULL with one objective */
    int leaders;     /* how many at the head of `order` count as that */
    int furthest;    /* the most epochs that any run has had */
    bool mostly_short, any_value;
    Axis ranges[ZOOM_COUNT]; /* without margins */
    Axis contest;            /* the leaders' results */
} RunOverview;

RunOverview run_overview(const Study *study, int outcome);
/* A zeroed one is allowed. */
void run_overview_free(RunOverview *overview);
