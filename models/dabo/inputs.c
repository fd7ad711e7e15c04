#include "models/dabo/inputs.h"

#include "models/nn/simd.h"
#include "models/support/stats.h"

#include <string.h>

CurveSummary curves_summarise(const Curves *started, int steps) {
    CurveSummary summary = {.count = started->count, .steps = steps};
    double seen[GRID_POINTS] = {0}, sums[GRID_POINTS] = {0}, squares[GRID_POINTS] = {0};
    for (int i = 0; i < started->count; i++) {
        const float *y = curves_y(started, i);
        summary.usual += y[started->length[i] - 1] / started->count;
        for (int j = 0; j < started->length[i]; j++) {
            summary.best = max_float(summary.best, y[j]);
            seen[j]++;
            sums[j] += y[j];
            squares[j] += square(y[j]);
        }
    }
    for (int j = 0; j < GRID_POINTS; j++) {
        double count = fmax(seen[j], 1), mean = sums[j] / count;
        summary.mean[j] = mean;
        summary.spread[j] = sqrt(fmax(squares[j] / count - square(mean), 0)) + 0.005;
    }
    return summary;
}

/* A difference, magnified near zero. */
static float versus(float a, float b) {
    return asinhf((a - b) / 0.004f) / 3;
}

void curve_inputs(const CurveSummary *summary, const Curves *curves, int index, float *inputs) {
    const float *y = curves_y(curves, index), *x = curves_x(curves, index);
    int length = curves->length[index];
    float started = length > 0, last = length ? y[length - 1] : 0, peak = 0, outlying = 0;
    memset(inputs, 0, CURVE_INPUTS * sizeof *inputs);
    for (int j = 0; j < length; j++) {
        /* The bound is reached only by a curve that is not among those summarised. */
        float standing = clamp((y[j] - summary->mean[j]) / summary->spread[j] / 2, -10, 10);
        float channels[] = {1, 2 * y[j] - 1, versus(y[j], summary->best), versus(y[j], last),
                            standing};
        for (int c = 0; c < 5; c++)
            inputs[c * GRID_POINTS + j] = channels[c] / 2;
        peak = max_float(peak, y[j]);
    }
    float *recent = inputs + 5 * GRID_POINTS;
    for (int back = 0; back < min_int(RECENT_VALUES, length - 1); back++)
        recent[back] = versus(y[length - 2 - back], last);
    for (int d = 0; d < curves->dims; d++)
        outlying += square(2 * x[d] - 1) / curves->dims;
    float scalars[] = {
        started,
        started * (4 * last - 2),
        started * versus(last, summary->best),
        started * versus(last, peak),
        started * versus(last, summary->usual),
        log1pf(length) - 1,
        4 * summary->best - 2,
        versus(summary->usual, summary->best),
        logf((float)summary->steps / GRID_POINTS),
        logf(summary->count) - 3,
        3 * outlying - 1,
    };
    memcpy(recent + RECENT_VALUES, scalars, sizeof scalars);
}
