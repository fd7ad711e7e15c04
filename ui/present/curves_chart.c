#include "ui/present/curves_chart.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Study *study;
    const RunOverview *overview;
    const CurvesLook *look;
    const ThawForecast *forecast; /* NULL for any outcome but the first */
    Chart *chart;
} Drawing;

static Axis epoch_axis(const Drawing *drawing) {
    enum { FEWEST_FOR_LOG = 16 };
    const ThawForecast *forecast = drawing->forecast;
    const CurvesLook *look = drawing->look;
    int last =
        forecast && forecast->fan_count && !look->truth.count
            ? max_int(forecast->fan[forecast->fan_count - 1].epoch, drawing->overview->furthest)
            : drawing->study->setup.epochs;
    bool log = drawing->overview->mostly_short && last >= FEWEST_FOR_LOG && !look->truth.count;
    Axis axis = {.low = max_int(last, 2) - 1,
                 .high = max_int(last, 2),
                 .log = log != look->other_epochs,
                 .whole = true,
                 .name = "epoch"};
    for (int i = 0; i < drawing->study->count; i++) {
        OutcomeCurve curve = trial_curve(&drawing->study->trials[i], drawing->overview->outcome);
        axis_include(&axis, curve.count ? curve.points[0].epoch : drawing->study->trials[i].epochs_run ?: NAN);
    }
    axis_include(&axis, !axis.log ? 1 : look->truth.count ? 1 : NAN);
    return axis_padded(axis, 0.012);
}

static void include_within(Axis *axis, double value, Axis reach) {
    axis_include(axis, clamp(value, reach.low, reach.high));
}

/* Stretches the better end, as little as gives the leaders' results their share of the height. */
static Axis bent_for_leaders(Axis axis, Axis contest, bool less) {
    static const double SHARE = 0.45, LEAST_KNEE = 0.01;
    double length = axis.high - axis.low;
    double need = less ? contest.high - axis.low : axis.high - contest.low;
    if (!(need > 0 && need < 0.7 * SHARE * length) || !isfinite(length))
        return axis;
    axis.origin = less ? axis.low : axis.high;
    axis.knee = length / 2;
    while (axis.knee > LEAST_KNEE * length &&
           asinh(need / axis.knee) < SHARE * asinh(length / axis.knee))
        axis.knee /= 1.25;
    return axis;
}

/* It stretches for the selected run and its forecast, but only so far. */
static Axis value_axis(const Drawing *drawing) {
    const RunOverview *overview = drawing->overview;
    const CurvesLook *look = drawing->look;
    const Outcome *outcome = &drawing->study->setup.outcomes[overview->outcome];
    bool less = outcome->goal == GOAL_MINIMIZE;
    Axis axis = overview->any_value ? overview->ranges[look->zoom] : axis_empty(false);
    axis.name = outcome->name;
    for (int i = 0; i < look->truth.count * GRID_POINTS; i++)
        if (look->zoom != ZOOM_LEADERS || !overview->any_value || look->truth.values[i] > axis.high)
            axis_include(&axis, look->truth.values[i]);
    axis.log = axis.low > 0 && (look->scale == SCALE_LOG ||
                                (look->scale == SCALE_FITTED && outcome->goal != GOAL_MAXIMIZE &&
                                 spans_decades(axis.low, axis.high)));
    Axis reach = axis_padded(axis, axis.log ? 0.25 : 1);
    OutcomeCurve curve =
        look->selected ? trial_curve(look->selected, overview->outcome) : (OutcomeCurve){0};
    if (curve.count && look->zoom == ZOOM_USUAL)
        include_within(&axis, curve.points[curve.count - 1].value, reach);
    if (overview->outcome) {
        include_within(&axis, isfinite(outcome->low) ? outcome->low : NAN, reach);
        include_within(&axis, isfinite(outcome->high) ? outcome->high : NAN, reach);
    }
    if (drawing->forecast) {
        axis_include(&axis, look->threshold);
        reach = axis_padded(axis, axis.log ? 0.25 : 1);
    }
    for (int i = 0; drawing->forecast && i < drawing->forecast->fan_count; i++) {
        const EpochForecast *at = &drawing->forecast->fan[i];
        double hope = less ? at->low : at->high;
        if (less ? hope < axis.low : hope > axis.high)
            include_within(&axis, hope, reach);
        if (look->zoom == ZOOM_USUAL)
            include_within(&axis, at->median, reach);
    }
    if (look->scale == SCALE_FITTED && !axis.log && !overview->outcome && !look->truth.count &&
        overview->leaders > 1)
        axis = bent_for_leaders(axis, overview->contest, less);
    return axis_padded(axis, 0.04);
}

static void add_curve(const Drawing *drawing, const Trial *trial, Pen pen) {
    OutcomeCurve curve = trial_curve(trial, drawing->overview->outcome);
    const Axis *axis = &drawing->chart->x;
    int columns = drawing->look->columns, count = 0;
    double *epochs = allocate(curve.count, 2 * sizeof *epochs), *values = epochs + curve.count;
    double next = -INFINITY;
    for (int i = 0; i < curve.count; i++) {
        if (curve.points[i].epoch < next && i + 1 < curve.count)
            continue;
        epochs[count] = curve.points[i].epoch;
        values[count] = curve.points[i].value;
        if (columns && curve.count > columns)
            next = axis_value(axis, axis_share(axis, epochs[count]) + 0.5 / columns);
        count++;
    }
    Phrase name = phrase_of("trial %d", trial->id);
    pen.name = name.text;
    chart_line(drawing->chart, pen, epochs, values, count);
    free(epochs);
}

/* A computed outcome has no curve, so this is all that shows of it. */
static void add_end(const Drawing *drawing, const Trial *trial, Pen pen) {
    int outcome = drawing->overview->outcome;
    OutcomeCurve curve = trial_curve(trial, outcome);
    Phrase name = phrase_of("trial %d", trial->id);
    CurvePoint end =
        curve.count
            ? curve.points[curve.count - 1]
            : (CurvePoint){.epoch = trial->epochs_run,
                           .value = trial_result(&drawing->study->setup, trial, outcome, NULL)};
    pen.name = curve.count ? NULL : name.text;
    chart_point(drawing->chart, pen, end.epoch, end.value, trial->id);
}

/* Without colours all are faint, so that the selected one shows. */
static Ink run_ink(const Drawing *drawing, const Trial *trial, int rank) {
    bool leads = rank < drawing->overview->leaders;
    if (drawing->look->colourless || drawing->overview->sidelined[trial - drawing->study->trials])
        return ramp_ink(RAMP_GREY, 0.3);
    if (trial->status == TRIAL_FROZEN)
        return ramp_ink(RAMP_FROZEN, leads ? 0.9 - 0.05 * rank : 0.38);
    if (trial->status == TRIAL_DROPPED)
        return leads ? INK_DIM : ramp_ink(RAMP_GREY, 0.38);
    return leads || trial->status == TRIAL_PENDING
               ? status_ink(trial->status)
               : ink_washed(status_ink(trial->status), WASH_DEEP);
}

static Pen end_pen(const Drawing *drawing, const Trial *trial, Ink ink) {
    if (trial_standing(&drawing->study->setup, trial) == STANDING_MISSES_BOUND)
        return PEN(.ink = INK_BAD, .marker = L'⊘');
    if (trial->status == TRIAL_DIVERGED || trial->status == TRIAL_FAILED)
        return PEN(.ink = INK_BAD, .marker = L'×');
    return PEN(.ink = ink, .marker = trial->status == TRIAL_PENDING     ? L'○'
                                     : trial == drawing->look->selected ? L'●'
                                                                        : L'•');
}

static void add_run(const Drawing *drawing, int rank, bool labelled) {
    const Trial *trial = &drawing->study->trials[drawing->overview->order[rank]];
    bool selected = trial == drawing->look->selected;
    Ink ink = selected ? INK_STRONG : run_ink(drawing, trial, rank);
    Phrase label = phrase_of("#%d", trial->id);
    Pen line = {.ink = ink, .strong = selected}, end = end_pen(drawing, trial, ink);
    OutcomeCurve curve = trial_curve(trial, drawing->overview->outcome);
    if (labelled && curve.count && 2 * curve.points[curve.count - 1].epoch > drawing->chart->x.high)
        line.label = label.text; /* This keeps a margin for it. */
    else if (labelled)
        end.label = label.text;
    add_curve(drawing, trial, line);
    add_end(drawing, trial, end);
}

/* From the worst to the best, then those that are training, and last the selected one. */
static void add_runs(const Drawing *drawing) {
    const RunOverview *overview = drawing->overview;
    const Study *study = drawing->study;
    int rows = drawing->look->rows;
    int labels = rows ? min_int(overview->leaders, max_int(rows / 3, 1)) : overview->leaders;
    for (int layer = 0; layer < 3; layer++)
        for (int rank = study->count - 1; rank >= 0; rank--) {
            const Trial *trial = &study->trials[overview->order[rank]];
            if (layer == (trial == drawing->look->selected ? 2 : trial->status == TRIAL_PENDING) &&
                (layer || rank < MOST_CURVES))
                add_run(drawing, rank, rank < labels || layer == 2);
        }
}

static void add_result(const Drawing *drawing, const Trial *trial, Pen pen) {
    int epoch = 0;
    const Setup *setup = &drawing->study->setup;
    trial_result(setup, trial, 0, &epoch);
    chart_point(drawing->chart, pen, epoch,
                trial_result(setup, trial, drawing->overview->outcome, NULL), trial->id);
}

static void add_results(const Drawing *drawing) {
    const Study *study = drawing->study;
    const Trial *best = study_best(study, 0);
    for (int i = 0; drawing->overview->on_front && i < study->count; i++)
        if (drawing->overview->on_front[i] && &study->trials[i] != best)
            add_result(drawing, &study->trials[i],
                       PEN(.name = "front", .ink = INK_GOOD, .marker = L'◆'));
    if (best)
        add_result(drawing, best, PEN(.name = "best", .ink = INK_GOOD, .marker = L'★'));
}

enum { FAN_EPOCH, FAN_LOW, FAN_LOWER, FAN_MEDIAN, FAN_UPPER, FAN_HIGH, FAN_LINES };

typedef struct {
    double lines[FAN_LINES][GRID_POINTS + 1];
    int count;
} Fan;

static void fan_add(Fan *fan, const Axis *axis, EpochForecast at) {
    const double values[] = {at.epoch, at.low, at.lower, at.median, at.upper, at.high};
    for (int i = 0; i < FAN_LINES; i++) /* A log axis has no place for 0. */
        fan->lines[i][fan->count] = i && axis->log ? fmax(values[i], axis->low / 2) : values[i];
    fan->count++;
}

/* The fan opens from the run's last value. */
static void add_forecast(const Drawing *drawing) {
    const ThawForecast *forecast = drawing->forecast;
    const Trial *trial = drawing->look->selected;
    Chart *chart = drawing->chart;
    Fan fan = {0};
    CurvePoint last =
        trial && trial->curve_count ? trial->curve[trial->curve_count - 1] : (CurvePoint){0};
    chart_rule(chart, PEN(.name = "threshold", .ink = INK_GOAL), ALONG_Y, drawing->look->threshold);
    if (!forecast->fan_count)
        return;
    if (last.epoch)
        fan_add(&fan, &chart->y, forecast_certain(last.epoch, last.value));
    for (int i = 0; i < forecast->fan_count; i++)
        if (forecast->fan[i].epoch > last.epoch)
            fan_add(&fan, &chart->y, forecast->fan[i]);
    const double *epochs = fan.lines[FAN_EPOCH];
    chart_band(chart, PEN(.name = "forecast, central 90%", .ink = INK_MODEL, .wash = WASH_EDGE),
               epochs, fan.lines[FAN_LOW], fan.lines[FAN_HIGH], fan.count);
    if (!drawing->look->colourless)
        chart_band(chart, PEN(.name = "forecast, central 50%", .ink = INK_MODEL, .wash = WASH_PALE),
                   epochs, fan.lines[FAN_LOWER], fan.lines[FAN_UPPER], fan.count);
    chart_rule(chart, PEN(.name = "horizon", .ink = INK_FAINT), ALONG_X, forecast->horizon.epoch);
    chart_line(chart, PEN(.name = "forecast, median", .ink = INK_MODEL, .strong = true), epochs,
               fan.lines[FAN_MEDIAN], fan.count);
}

static void add_true_curve(const Drawing *drawing, int index, Pen pen) {
    double epochs[GRID_POINTS];
    for (int i = 0; i < GRID_POINTS; i++)
        epochs[i] = i + 1;
    Phrase name = phrase_of("true curve %d", index + 1);
    pen.name = name.text;
    chart_line(drawing->chart, pen, epochs, drawing->look->truth.values + (long)index * GRID_POINTS,
               GRID_POINTS);
}

Chart *curves_chart(const Study *study, const RunOverview *overview, const CurvesLook *look) {
    const TrueCurves *truth = &look->truth;
    if (!overview->any_value && !truth->count)
        return NULL;
    Drawing drawing = {.study = study,
                       .overview = overview,
                       .look = look,
                       .forecast = overview->outcome ? NULL : look->forecast};
    drawing.chart = chart_new(epoch_axis(&drawing), value_axis(&drawing));
    chart_specification(drawing.chart, &study->setup.outcomes[overview->outcome], ALONG_Y);
    for (int i = 0; i < truth->count; i++)
        if (i != truth->selected)
            add_true_curve(
                &drawing, i,
                PEN(.ink = ramp_ink(RAMP_GOAL, overview->any_value ? 0.22 : 0.4 + 0.1 * (i % 5))));
    add_runs(&drawing);
    if (drawing.forecast)
        add_forecast(&drawing);
    if (truth->count && truth->selected >= 0)
        add_true_curve(&drawing, truth->selected, PEN(.ink = INK_GOAL, .label = "truth"));
    add_results(&drawing);
    return drawing.chart;
}

Chart *curves_chart_of(const Study *study, int outcome) {
    RunOverview overview = run_overview(study, outcome);
    Chart *chart = curves_chart(study, &overview, &(CurvesLook){.selected = study_best(study, 0)});
    run_overview_free(&overview);
    return chart;
}
