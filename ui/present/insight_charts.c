#include "ui/present/insight_charts.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/printable.h"

#include <math.h>
#include <stdlib.h>

static const char AVERAGE[] = "average prediction", RANGE[] = "central 90%";

int effect_rows(const Setup *setup, const Effect *effect) {
    return setup->space.params[effect->param].kind == PARAM_CATEGORY
               ? min_int(effect->count, MAX_TICKS - 1)
               : 0;
}

int effect_label_width(const Setup *setup, const Effect *effect) {
    const Param *param = &setup->space.params[effect->param];
    int width = 0;
    for (int i = 0; param->kind == PARAM_CATEGORY && i < effect->count; i++)
        width = max_int(width, text_width(param->levels[(int)effect->values[i]].label));
    return width;
}

/* A range may run off it, where it would otherwise flatten the averages. */
static Axis shared_scale(const Importance *importance, const Outcome *outcome) {
    Axis means = axis_empty(false), ranges = means;
    for (const Effect *effect = importance->items; effect < importance->items + importance->count;
         effect++)
        for (int i = 0; i < effect->count; i++) {
            axis_include(&means, effect->unknown[i] ? NAN : effect->means[i]);
            axis_include(&ranges, effect->low ? effect->low[i] : NAN);
            axis_include(&ranges, effect->high ? effect->high[i] : NAN);
        }
    Axis widest = axis_padded(means, 1);
    if (ranges.low <= ranges.high) {
        axis_include(&means, fmax(ranges.low, widest.low));
        axis_include(&means, fmin(ranges.high, widest.high));
    }
    means.name = outcome->name;
    return axis_limited(axis_padded(means, 0.06), outcome);
}

static Pen marked_pen(const Param *param) {
    return param->context ? PEN(.name = "at hand", .ink = INK_GIVEN, .marker = L'◆')
                          : PEN(.name = "in the best prediction", .ink = INK_GOOD, .marker = L'★');
}

static Chart *line_chart(const Param *param, const Effect *effect, double marked, Axis scale) {
    Axis axis = {.low = param->low, .high = param->high, .log = param->log};
    axis = axis_padded(axis, 0.02);
    axis.whole = param->step == 1;
    axis.name = param->name;
    Chart *chart = chart_new(axis, scale);
    if (effect->low)
        chart_band(chart, PEN(.name = RANGE, .ink = INK_MODEL, .wash = WASH_PALE), effect->values,
                   effect->low, effect->high, effect->count);
    chart_line(chart, PEN(.name = AVERAGE, .ink = INK_MODEL, .strong = true), effect->values,
               effect->means, effect->count);
    if (!isnan(marked))
        chart_point(chart, marked_pen(param), marked, effect_near(effect, param, marked), 0);
    return chart;
}

/* Fills order[effect->count]: the best first, and last the untried. The marked level is among the
 * first `rows`. */
static void sort_levels(const Outcome *goal, const Effect *effect, double marked, int rows,
                        int *order) {
    double *merits = allocate(effect->count, sizeof *merits);
    for (int i = 0; i < effect->count; i++)
        merits[i] = effect->unknown[i] ? -INFINITY : outcome_merit(goal, effect->means[i]);
    order_descending(merits, effect->count, order);
    for (int n = rows; n < effect->count; n++)
        if (effect->values[order[n]] == marked)
            order[rows - 1] = order[n];
    free(merits);
}

static Chart *levels_chart(const Param *param, const Outcome *goal, const Effect *effect,
                           double marked, Axis scale, int rows) {
    int *order = allocate(effect->count, sizeof *order);
    const char *labels[MAX_TICKS];
    sort_levels(goal, effect, marked, rows, order);
    for (int n = 0; n < rows; n++)
        labels[rows - 1 - n] = param->levels[(int)effect->values[order[n]]].label;
    Axis levels = axis_of_labels(labels, rows);
    levels.name = param->name;
    Chart *chart = chart_new(scale, levels);
    for (int n = 0; n < rows; n++) {
        int i = order[n], row = rows - 1 - n;
        /* An untried level has only the model's guess, which a dot would pass off as a finding. */
        if (effect->unknown[i]) {
            chart_point(chart, PEN(.ink = INK_DIM, .marker = '?', .label = "untried"),
                        axis_value(&scale, 0.04), row, 0);
            continue;
        }
        if (effect->low && !isnan(effect->low[i]))
            chart_span(chart,
                       PEN(.name = RANGE, .ink = INK_MODEL, .wash = WASH_DEEP, .marker = L'━'), row,
                       effect->low[i], effect->high[i]);
        chart_point(chart,
                    effect->values[i] == marked
                        ? marked_pen(param)
                        : PEN(.name = AVERAGE, .ink = INK_MODEL, .marker = L'●'),
                    effect->means[i], row, 0);
    }
    free(order);
    return chart;
}

Chart *effect_chart(const Setup *setup, const Findings *findings, int index, int rows) {
    const Effect *effect = &findings->importance.items[index];
    const Param *param = &setup->space.params[effect->param];
    const Outcome *outcome = &setup->outcomes[findings->outcome];
    double marked = param->context ? param->now : findings->marked[index];
    Axis scale = shared_scale(&findings->importance, outcome);
    int levels = effect_rows(setup, effect);
    Chart *chart =
        levels ? levels_chart(param, outcome, effect, marked, scale, clamp_int(rows, 1, levels))
               : line_chart(param, effect, marked, scale);
    chart_specification(chart, outcome, levels ? ALONG_X : ALONG_Y);
    return chart;
}

static Axis held_out_axis(const Trust *trust, const Outcome *outcome) {
    double *values = allocate(trust->count, 2 * sizeof *values);
    for (int i = 0; i < trust->count; i++) {
        values[i] = trust->points[i].measured;
        values[trust->count + i] = trust->points[i].predicted;
    }
    Axis axis = axis_of_outcome(outcome, values, 2 * trust->count);
    free(values);
    return axis;
}

/* The results that lie `within` their ranges, or those that do not. */
static void mark_held_out(Chart *chart, const Trust *trust, HeldOutLook look, bool within) {
    for (const HeldOut *point = trust->points; point < trust->points + trust->count; point++) {
        Pen pen = within ? PEN(.name = "within its 90%", .ink = INK_MODEL, .marker = L'•')
                         : PEN(.name = "outside its 90%", .ink = INK_BAD, .marker = L'×');
        pen.ink = point->trial == look.selected ? INK_STRONG : pen.ink;
        pen.marker = look.crowded ? 0 : pen.marker;
        if (within == (point->low <= point->measured && point->measured <= point->high))
            chart_point(chart, pen, point->measured, point->predicted, point->trial);
    }
}

Chart *held_out_chart(const Trust *trust, const Outcome *outcome, HeldOutLook look) {
    Axis measured = held_out_axis(trust, outcome), predicted = measured;
    measured.name = "measured";
    predicted.name = "predicted from the others";
    Chart *chart = chart_new(measured, predicted);
    chart_segment(chart, PEN(.ink = INK_FAINT), measured.low, measured.low, measured.high,
                  measured.high);
    /* Lines first, so that the points' series stay among the latest, which they join. */
    const HeldOut *end = trust->points + trust->count;
    for (const HeldOut *point = trust->points; point < end; point++)
        if (look.ranges || point->trial == look.selected)
            chart_segment(chart,
                          PEN(.ink = point->trial == look.selected ? INK_STRONG : INK_BORDER),
                          point->measured, point->low, point->measured, point->high);
    /* In a crowd the misses lie beneath, where they would otherwise seem to be the rule. */
    mark_held_out(chart, trust, look, !look.crowded);
    mark_held_out(chart, trust, look, look.crowded);
    return chart;
}
