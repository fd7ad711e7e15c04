/* A demo's task as the diffusion model drew it, which no decision sees. */
#include "models/support/memory.h"
#include "ui/tui/views/curves/curves.h"

#include <stdlib.h>

static double *denoise(DrawnCurves *drawn, const double *point, int row) {
    CurveSource source = curve_demo_source(drawn->demo);
    double *values = drawn->values + (long)row * GRID_POINTS;
    for (int k = 0; k < GRID_POINTS; k++)
        values[k] = source.value(source.context, point, k + 1);
    return values;
}

static void denoise_sample(void *data, Progress *progress) {
    DrawnCurves *drawn = data;
    const Setup *setup = &drawn->model->study->setup;
    drawn->demo = setup->candidate_count ? curve_demo_open(setup) : NULL;
    drawn->values = allocate(SAMPLED_CURVES + 1, GRID_POINTS * sizeof *drawn->values);
    for (int i = 0; drawn->demo && i < SAMPLED_CURVES && !progress->cancel; i++) {
        long row = (long)i * setup->candidate_count / SAMPLED_CURVES;
        denoise(drawn, setup->candidates + row * setup->space.count, i);
    }
}

void truth_release(void *data) {
    DrawnCurves *drawn = data;
    free(drawn->values);
    curve_demo_free(drawn->demo);
    model_release(drawn->model);
}

static const JobKind DENOISING = {.label = "drawing curves",
                                  .size = sizeof(DrawnCurves),
                                  .work = denoise_sample,
                                  .release = truth_release};

static bool same_curve(const double *a, const double *b) {
    for (int k = 0; k < GRID_POINTS; k++)
        if (a[k] != b[k])
            return false;
    return true;
}

/* One more curve takes less than a frame, and only the first time. */
void truth_update(App *app, DrawnCurves *drawn, const double *point) {
    if (app->show_truth && app->model && !drawn->model && !jobs_running(app->jobs, &DENOISING))
        jobs_start(app->jobs, &DENOISING, &(DrawnCurves){.model = model_hold(app->model)}, drawn);
    if (!app->show_truth || !drawn->demo)
        return;
    TrueCurves *truth = &drawn->truth;
    *truth = (TrueCurves){.values = drawn->values, .count = SAMPLED_CURVES, .selected = -1};
    if (!point)
        return;
    const double *own = denoise(drawn, point, SAMPLED_CURVES);
    truth->selected = 0;
    while (truth->selected < SAMPLED_CURVES &&
           !same_curve(drawn->values + (long)truth->selected * GRID_POINTS, own))
        truth->selected++;
    truth->count += truth->selected == SAMPLED_CURVES;
}
