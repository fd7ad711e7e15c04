/* The pictures that the screen first shows of a study, for a page. */
#pragma once

#include "core/insight/insight.h"
#include "ui/present/chart/chart.h"
#include "ui/present/wording.h"

typedef struct {
    Phrase title, caption;
    Chart *chart;
    double width, height; /* in pixels, as suits it; profiles are narrow, to go several in a row */
    int options;          /* for svg_chart() */
} StudyMap;

typedef struct {
    StudyMap *items;
    int count;
} StudyMaps;

/* Through a point, which is marked ★, and on the parameters that matter by `importance`, which may
 * be NULL. With epochs, or without a model, there are only pictures of what was measured. The
 * charts borrow the model's study. */
StudyMaps study_maps(const Model *model, int outcome, const double *through,
                     const Importance *importance);
void study_maps_free(StudyMaps *maps);
