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

static int last_epoch(const Study *study, const RunOverview *overview, const CurvesLook *look) {
    const ThawForecast *forecast = overview->outcome ? NULL : look->forecast;
    int last = look->truth.count ? study->setup.epochs : max_int(overview->furthest, 2);
    return forecast && forecast->fan_count
               ? max_int(forecast->fan[forecast->fan_count - 1].epoch, last)
               : last;
}

/* A log scale spreads out short runs, but would crowd long ones and their forecasts. */
static bool has_log_epochs(const Study *study, const RunOverview *overview,
                           const CurvesLook *look) {
    enum { FEWEST_FOR_LOG = 16 };
    int last = last_epoch(study, overview, look);
    return look->other_epochs !=
           (overview->any_value && last >= FEWEST_FOR_LOG && 3 * overview->second_furthest < last);
}

static Axis epoch_axis(const Drawing *drawing) {
    const ThawForecast *forecast = drawing->forecast;
    const CurvesLook *look = drawing->look;
    int last = last_epoch(drawing->study, drawing->overview, look);
    Axis axis = {.low = last - 1,
                 .high = last,
                 .log = has_log_epochs(drawing->study, drawing->overview, look),
                 .whole = true,
                 .name = "epoch"};
    for (int i = 0; i < drawing->study->count; i++) {
        OutcomeCurve curve = trial_curve(&drawing->study->trials[i], drawing->overview->outcome);
        axis_include(&axis, curve.count ? curve.points[0].epoch : drawing->study->trials[i].epochs_run ?: NAN);
    }
    if (!axis.log || look->truth.count || (forecast && !look->selected))
        axis.low = 1;
    return axis_padded(axis, 0.012);
}

static void include_within(Axis *axis, double value, Axis reach) {
    axis_include(axis, clamp(value, reach.low, reach.high));
}

/* Stretches the better end, as little as gives the podium its share of the height. */
static Axis bent_for_leaders(Axis axis, Axis podium, bool less) {
    static const double SHARE = 0.3, LEAST_KNEE = 0.02;
    double length = axis.high - axis.low;
    double need = less ? podium.high - axis.low : axis.high - podium.low;
    if (!(need > 0 && need < 0.6 * SHARE * length) || !isfinite(length))
        return axis;
    axis.origin = less ? axis.low : axis.high;
    axis.knee = length / 2;
    while (axis.knee > LEAST_KNEE * length &&
           asinh(need / axis.knee) < SHARE * asinh(length / axis.knee))
        axis.knee /= 1.25;
    return axis;
}

/* Before any run, all tasks have one scale, so that they can be compared. Later the selected
 * curve's dips may leave it. */
static void include_truth(Axis *axis, const Drawing *drawing) {
    const TrueCurves *truth = &drawing->look->truth;
    bool alone = !drawing->overview->any_value;
    Zoom zoom = drawing->look->zoom;
    for (int i = 0; i < truth->count * GRID_POINTS; i++)
        if (alone || zoom == ZOOM_ALL || truth->values[i] > axis->high ||
            (i + 1) % GRID_POINTS == 0)
            axis_include(axis, truth->values[i]);
    if (alone && zoom == ZOOM_USUAL) {
        axis_include(axis, 0);
        axis_include(axis, 100);
    }
}

/* While runs are young, most of what matters is still to come. Later a far threshold would only
 * crowd them. */
static void include_forecast(Axis *axis, const Drawing *drawing, bool less) {
    double young =
        square(1 - fmin((double)drawing->overview->furthest / drawing->study->setup.epochs, 1));
    double threshold = drawing->look->threshold;
    Axis reach = axis_padded(*axis, 0.06 + (axis->log ? 0.5 : 2) * young);
    if (axis->low == axis->high || (threshold >= reach.low && threshold <= reach.high))
        axis_include(axis, threshold);
    for (int i = 0; i < drawing->forecast->fan_count; i++) {
        const EpochForecast *at = &drawing->forecast->fan[i];
        double hope = less ? at->low : at->high;
        if (less ? hope < axis->low : hope > axis->high)
            include_within(axis, hope, reach);
        if (drawing->look->zoom == ZOOM_USUAL)
            include_within(axis, at->median, reach);
    }
}

/* It stretches for the selected run, its forecast and the bounds, but only so far. */
static Axis value_axis(const Drawing *drawing) {
    const RunOverview *overview = drawing->overview;
    const CurvesLook *look = drawing->look;
    const Outcome *outcome = &drawing->study->setup.outcomes[overview->outcome];
    bool less = outcome->goal == GOAL_MINIMIZE, fitted = look->scale == SCALE_FITTED;
    Axis axis = overview->any_value ? overview->ranges[look->zoom] : axis_empty(false);
    axis.name = outcome->name;
    include_truth(&axis, drawing);
    axis.log = axis.low > 0 &&
               (look->scale == SCALE_LOG ||
                (fitted && outcome->goal != GOAL_MAXIMIZE && spans_decades(axis.low, axis.high)));
    Axis reach = axis_padded(axis, axis.log ? 0.25 : 1);
    OutcomeCurve curve =
        look->selected ? trial_curve(look->selected, overview->outcome) : (OutcomeCurve){0};
    if (curve.count && look->zoom == ZOOM_USUAL)
        include_within(&axis, curve.points[curve.count - 1].value, reach);
    if (overview->outcome) {
        include_within(&axis, isfinite(outcome->low) ? outcome->low : NAN, reach);
        include_within(&axis, isfinite(outcome->high) ? outcome->high : NAN, reach);
    }
    if (drawing->forecast)
        include_forecast(&axis, drawing, less);
    if (fitted && !axis.log && !overview->outcome && overview->leaders > 1)
        axis = bent_for_leaders(axis, overview->podium, less);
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
static Ink run_ink(const Drawing *drawing, const Trial *trial, int rank, bool leads) {
    if (drawing->look->colourless || drawing->overview->sidelined[trial - drawing->study->trials])
        return ramp_ink(RAMP_GREY, 0.3);
    if (trial->status == TRIAL_FROZEN)
        return ramp_ink(RAMP_FROZEN, leads ? 0.74 - 0.05 * rank : 0.28);
    if (trial->status == TRIAL_DROPPED)
        return leads ? INK_DIM : ramp_ink(RAMP_GREY, 0.3);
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

static void add_run(const Drawing *drawing, const Trial *trial, int rank, bool labelled) {
    bool selected = trial == drawing->look->selected;
    Ink ink = selected ? INK_STRONG : run_ink(drawing, trial, rank, labelled);
    Phrase label = phrase_of("#%d", trial->id);
    /* A terminal's cell has one colour, which would light up other runs' dots too. */
    bool strong = selected || (labelled && drawing->look->rows && !drawing->look->colourless);
    Pen line = {.ink = ink, .strong = strong}, end = end_pen(drawing, trial, ink);
    OutcomeCurve curve = trial_curve(trial, drawing->overview->outcome);
    if (labelled && curve.count &&
        axis_share(&drawing->chart->x, curve.points[curve.count - 1].epoch) > 0.9 &&
        fabs(axis_share(&drawing->chart->y, curve.points[curve.count - 1].value) - 0.5) <= 0.5)
        line.label = label.text; /* This keeps a margin for it. */
    else if (labelled)
        end.label = label.text;
    add_curve(drawing, trial, line);
    add_end(drawing, trial, end);
}

/* A terminal has room for about one and a half whole curves in each row. Short ones take less. */
int curves_drawn(const Study *study, const RunOverview *overview, const CurvesLook *look) {
    enum { MOST_CURVES = 600 };
    int count = 0;
    double room = look->rows ? 1.5 * look->rows + MOST_LEADERS : INFINITY,
           whole = last_epoch(study, overview, look) + 1;
    bool log_epochs = has_log_epochs(study, overview, look);
    for (; count < min_int(study->count, MOST_CURVES) && room > 0; count++) {
        double epochs = max_int(study->trials[overview->order[count]].epochs_run, 1);
        room -= log_epochs ? log(epochs) / log(whole) : epochs / whole;
    }
    return count;
}

/* Those that are training, or else the others, from the worst to the best. Not the selected one. */
static void add_runs(const Drawing *drawing, bool training) {
    const RunOverview *overview = drawing->overview;
    const Study *study = drawing->study;
    int rows = drawing->look->rows, drawn = curves_drawn(study, overview, drawing->look);
    int labels = rows ? min_int(overview->leaders, max_int(rows / 5, 2)) : overview->leaders;
    for (int rank = study->count - 1; rank >= 0; rank--) {
        const Trial *trial = &study->trials[overview->order[rank]];
        if (training ? trial->status == TRIAL_PENDING
                     : trial->status != TRIAL_PENDING && rank < drawn)
            if (trial != drawing->look->selected)
                add_run(drawing, trial, rank, rank < labels);
    }
}

/* It needs a label of its own where its run has since moved away. */
static void add_result(const Drawing *drawing, const Trial *trial, Pen pen) {
    const Setup *setup = &drawing->study->setup;
    Chart *chart = drawing->chart;
    int epoch = 0, outcome = drawing->overview->outcome;
    trial_result(setup, trial, 0, &epoch);
    double value = trial_result(setup, trial, outcome, NULL);
    OutcomeCurve curve = trial_curve(trial, outcome);
    Phrase label = phrase_of("#%d", trial->id);
    if (pen.marker == L'★' && curve.count &&
        fabs(axis_share(&chart->y, value) -
             axis_share(&chart->y, curve.points[curve.count - 1].value)) > 0.15)
        pen.label = label.text;
    chart_point(chart, pen, epoch, value, trial->id);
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
    if (drawing->look->threshold < chart->y.low || drawing->look->threshold > chart->y.high)
        chart_point(chart, PEN(.ink = INK_GOAL, .marker = L'•', .label = "to beat"),
                    axis_value(&chart->x, 0.5), drawing->look->threshold, 0);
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

/* Brighter for ending higher, and all faint behind the runs. */
static void add_truth(const Drawing *drawing) {
    const TrueCurves *truth = &drawing->look->truth;
    double *ends = allocate(truth->count, sizeof *ends);
    int *order = allocate(truth->count, sizeof *order);
    for (int i = 0; i < truth->count; i++)
        ends[i] = truth->values[(i + 1L) * GRID_POINTS - 1];
    order_descending(ends, truth->count, order);
    for (int rank = truth->count - 1; rank >= 0; rank--) {
        double share = drawing->overview->any_value ? 0.2 : 0.9 - 0.6 * rank / truth->count;
        if (order[rank] != truth->selected)
            add_true_curve(drawing, order[rank], PEN(.ink = ramp_ink(RAMP_GOAL, share)));
    }
    free(order);
    free(ends);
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
    add_truth(&drawing);
    add_runs(&drawing, false);
    add_runs(&drawing, true);
    if (drawing.forecast)
        add_forecast(&drawing);
    if (truth->count && truth->selected >= 0)
        add_true_curve(&drawing, truth->selected,
                       PEN(.ink = INK_GOAL, .label = "truth", .strong = true));
    if (look->selected)
        add_run(&drawing, look->selected, 0, true);
    add_results(&drawing);
    return drawing.chart;
}

Chart *curves_chart_of(const Study *study, int outcome) {
    RunOverview overview = run_overview(study, outcome);
    Chart *chart = curves_chart(study, &overview, &(CurvesLook){.selected = study_best(study, 0)});
    run_overview_free(&overview);
    return chart;
}

Chart *run_chart(const Setup *setup, const Trial *trial, int outcome) {
    OutcomeCurve curve = trial_curve(trial, outcome);
    double *epochs = allocate(curve.count, 2 * sizeof *epochs), *values = epochs + curve.count;
    Axis x = axis_empty(false), y = axis_empty(false);
    for (int i = 0; i < curve.count; i++) {
        axis_include(&x, epochs[i] = curve.points[i].epoch);
        axis_include(&y, values[i] = curve.points[i].value);
    }
    x.whole = true;
    x.name = "epoch";
    y.log = y.low > 0 && spans_decades(y.low, y.high);
    y.name = setup->outcomes[outcome].name;
    Chart *chart = chart_new(x, axis_padded(y, 0.04));
    chart_specification(chart, &setup->outcomes[outcome], ALONG_Y);
    chart_line(chart, PEN(.name = "measured", .ink = INK_STRONG), epochs, values, curve.count);
    free(epochs);
    return chart;
}
