#include "ui/tui/views/curves/sample.h"

#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

void sample_compute(void *data, Progress *progress) {
    CurveSample *sample = data;
    Setup setup = {0};
    curve_problem_setup(sample->problem, 1, &setup);
    CurveDemo *demo = curve_demo_open(&setup);
    CurveSource source = curve_demo_source(demo);
    for (int i = 0; i < SAMPLE_CURVES && !progress->cancel; i++)
        for (int k = 0; k < GRID_POINTS; k++)
            sample->values[i][k] =
                source.value(source.context, setup.candidates + (long)i * setup.space.count, k + 1);
    curve_demo_free(demo);
    setup_free(&setup);
}

void draw_sample(const CurveSample *sample, const CurveProblem *problem, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "%s", problem->name);
    Plot plot =
        plot_axes(inside, (Axis){1, GRID_POINTS, .whole = true}, (Axis){0, 100}, LABEL_BOTH);
    panel_caption(canvas, STYLE(INK_DIM), "the diffusion model draws a new task each time");
    double epochs[GRID_POINTS], values[GRID_POINTS];
    for (int i = 0; i < SAMPLE_CURVES && sample->problem == problem; i++) {
        for (int k = 0; k < GRID_POINTS; k++) {
            epochs[k] = k + 1;
            values[k] = sample->values[i][k];
        }
        chart_line(plot.chart,
                   PEN(.ink = ramp_ink(RAMP_FROZEN, 0.3 + 0.007 * values[GRID_POINTS - 1])), epochs,
                   values, GRID_POINTS);
    }
}
