/* The start screen's picture: three moments of a real search along one parameter. */
#pragma once

#include "ui/tui/grid.h"
#include "ui/tui/jobs.h"

enum { STORY_MOMENTS = 3, STORY_TRIALS = 11, STORY_SAMPLES = 161 };

typedef struct {
    bool told; /* story_compute() has finished */
    double x[STORY_SAMPLES], truth[STORY_SAMPLES];
    double settings[STORY_TRIALS + 1], results[STORY_TRIALS + 1];
    struct {
        double mean[STORY_SAMPLES], low[STORY_SAMPLES], high[STORY_SAMPLES];
    } moments[STORY_MOMENTS];
} Story;

/* A job's work, on a zeroed Story. */
void story_compute(void *data, Progress *progress);
void draw_story(const Story *story, Canvas canvas);
