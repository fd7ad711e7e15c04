/* Every run's curve by its state, with the selected one's forecast and the threshold. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

/* More curves than this only thicken the tangle, so the worst are left out. */
enum { MOST_CURVES = 600 };

const char *run_state_name(TrialStatus status) {
    return status == TRIAL_PENDING ? "training" : trial_status_name(status);
}

static Axis epoch_axis(const Setup *setup, const CurvesState *curves) {
    const ThawForecast *forecast = &curves->selection.forecast;
    int last =
        curves->selection.modelled && forecast->fan_count
            ? max_int(forecast->fan[forecast->fan_count - 1].epoch, curves->overview.furthest)
            : setup->epochs;
    return axis_padded((Axis){.low = 1,
                              .high = max_int(last, 2),
                              .log = curves->log_epochs,
                              .whole = true,
                              .name = "epoch"},
                       0.012);
}

/* It stretches for the selected run and its forecast, but only so far. */
static Axis value_axis(const App *app, const CurvesState *curves) {
    const RunOverview *overview = &curves->overview;
    const Trial *selected = curves_trial(app, curves);
    const SelectedRun *selection = &curves->selection;
    double worst = overview->worst[curves->zoom];
    Axis axis = axis_empty(overview->spans_decades != curves->other_scale &&
                           fmin(overview->best, worst) > 0);
    axis_include(&axis, overview->best);
    axis_include(&axis, worst);
    axis.name = app_study(app)->setup.outcomes[0].name;
    Axis reach = axis_padded(axis, 2);
    if (selected && selected->curve_count)
        axis_include(
            &axis, clamp(selected->curve[selected->curve_count - 1].value, reach.low, reach.high));
    if (selection->modelled)
        axis_include(&axis, selection->threshold);
    reach = axis_padded(axis, axis.log ? 0.25 : 1);
    for (int i = 0; selection->modelled && i < selection->forecast.fan_count; i++) {
        const EpochForecast *at = &selection->forecast.fan[i];
        axis_include(&axis,
                     clamp(worst < overview->best ? at->high : at->low, reach.low, reach.high));
        axis_include(&axis,
                     clamp(worst < overview->best ? at->lower : at->upper, reach.low, reach.high));
    }
    return axis_padded(axis, 0.05);
}

static void draw_curve(const Plot *plot, const Trial *trial, Pen pen) {
    bool whole = plot->area.grid->recording;
    int stride = whole ? 1 : 1 + trial->curve_count / (4 * plot->area.width + 1);
    int count = trial->curve_count ? (trial->curve_count + stride - 2) / stride + 1 : 0;
    double *epochs = allocate(count, 2 * sizeof *epochs), *values = epochs + count;
    for (int i = 0; i < count; i++) {
        CurvePoint point = trial->curve[min_int(i * stride, trial->curve_count - 1)];
        epochs[i] = point.epoch;
        values[i] = point.value;
    }
    Phrase name = phrase_of("trial %d", trial->id);
    pen.name = name.text;
    chart_line(plot->chart, pen, epochs, values, count);
    free(epochs);
}

static void mark_end(const Plot *plot, const Trial *trial, uint32_t marker, Ink ink) {
    if (!trial->curve_count)
        return;
    CurvePoint last = trial->curve[trial->curve_count - 1];
    chart_point(plot->chart, PEN(.ink = ink, .marker = marker), last.epoch, last.value, trial->id);
}

/* Frozen runs fade with their rank. Without colours all are faint, so the selected one shows. */
static Ink curve_ink(const Setup *setup, const Trial *trial, int rank) {
    if (is_sidelined(setup, trial) || trial->status == TRIAL_DROPPED || !theme_colours())
        return INK_BORDER;
    return trial->status == TRIAL_FROZEN ? ramp_ink(RAMP_FROZEN, 0.85 - 0.045 * min_int(rank, 10))
                                         : status_ink(trial->status);
}

static void draw_runs(const Plot *plot, const Study *study, const int *order,
                      const Trial *selected) {
    for (int rank = min_int(study->count, MOST_CURVES) - 1; rank >= 0; rank--) {
        const Trial *trial = &study->trials[order[rank]];
        Ink ink = curve_ink(&study->setup, trial, rank);
        if (trial == selected || trial->status == TRIAL_PENDING)
            continue;
        draw_curve(plot, trial, PEN(.ink = ink));
        if (trial->status == TRIAL_DIVERGED || trial->status == TRIAL_FAILED)
            mark_end(plot, trial, L'×', INK_BAD);
        else if (trial->status != TRIAL_DONE)
            mark_end(plot, trial, L'•', ink);
    }
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (trial->status == TRIAL_PENDING && trial != selected) {
            draw_curve(plot, trial, PEN(.ink = INK_WARN));
            mark_end(plot, trial, L'○', INK_WARN);
        }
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

/* It opens from the run's last value. */
static Fan fan_of(const Plot *plot, const Trial *trial, const ThawForecast *forecast) {
    Fan fan = {0};
    CurvePoint last =
        trial && trial->curve_count ? trial->curve[trial->curve_count - 1] : (CurvePoint){0};
    if (last.epoch)
        fan_add(&fan, &plot->y, forecast_certain(last.epoch, last.value));
    for (int i = 0; i < forecast->fan_count; i++)
        if (forecast->fan[i].epoch > last.epoch)
            fan_add(&fan, &plot->y, forecast->fan[i]);
    return fan;
}

static void draw_bands(const Plot *plot, const Fan *fan) {
    const double *epochs = fan->lines[FAN_EPOCH];
    chart_band(plot->chart,
               PEN(.name = "forecast, central 90%", .ink = INK_MODEL, .wash = WASH_PALE), epochs,
               fan->lines[FAN_LOW], fan->lines[FAN_HIGH], fan->count);
    if (theme_has_backgrounds())
        chart_band(plot->chart, PEN(.name = "forecast, central 50%", .ink = INK_MODEL), epochs,
                   fan->lines[FAN_LOWER], fan->lines[FAN_UPPER], fan->count);
}

static void draw_threshold(const Plot *plot, const SelectedRun *selection) {
    chart_rule(plot->chart, PEN(.name = "threshold", .ink = INK_GOAL), ALONG_Y,
               selection->threshold);
    if (selection->forecast.fan_count)
        chart_rule(plot->chart, PEN(.name = "horizon", .ink = INK_FAINT), ALONG_X,
                   selection->forecast.horizon.epoch);
}

static void draw_legend(const Study *study, Canvas panel) {
    static const TrialStatus SHOWN[] = {TRIAL_PENDING,  TRIAL_FROZEN, TRIAL_DONE,
                                        TRIAL_DIVERGED, TRIAL_FAILED, TRIAL_DROPPED};
    Canvas border = canvas_part(panel, 1, panel.height - 1, panel.width - 2, 1);
    for (int i = 0, x = 0; i < COUNT_OF(SHOWN); i++) {
        Phrase entry = {0};
        int count = study_count(study, SHOWN[i]);
        phrase_add(&entry, " ━ %d %s ", count, run_state_name(SHOWN[i]));
        if (count && x + text_width(entry.text) <= border.width)
            x = draw_text(border, x, 0, STYLE(status_ink(SHOWN[i])), entry.text);
    }
}

static void draw_contents(const App *app, const CurvesState *curves) {
    const Study *study = app_study(app);
    const Trial *selected = curves_trial(app, curves), *best = study_best(study, 0);
    const Plot *plot = &curves->plot;
    const SelectedRun *selection = &curves->selection;
    Fan fan = selection->modelled ? fan_of(plot, selected, &selection->forecast) : (Fan){0};
    draw_bands(plot, &fan);
    if (selection->modelled)
        draw_threshold(plot, selection);
    draw_runs(plot, study, curves->overview.order, selected);
    chart_line(plot->chart, PEN(.name = "forecast, median", .ink = INK_MODEL, .strong = true),
               fan.lines[FAN_EPOCH], fan.lines[FAN_MEDIAN], fan.count);
    if (selected) {
        draw_curve(plot, selected, PEN(.ink = INK_STRONG, .strong = true));
        mark_end(plot, selected, L'●', INK_STRONG);
    }
    for (int i = 0; curves->overview.on_front && i < study->count; i++)
        if (curves->overview.on_front[i] && &study->trials[i] != best) {
            int epoch;
            double value = trial_result(&study->setup, &study->trials[i], 0, &epoch);
            chart_point(plot->chart, PEN(.name = "front", .ink = INK_GOOD, .marker = L'◆'), epoch,
                        value, study->trials[i].id);
        }
    if (best) {
        int epoch;
        double value = trial_result(&study->setup, best, 0, &epoch);
        chart_point(
            plot->chart,
            PEN(.name = "best", .ink = best == selected ? INK_STRONG : INK_GOOD, .marker = L'★'),
            epoch, value, best->id);
    }
}

void draw_chart(const App *app, CurvesState *curves, Canvas canvas) {
    const Study *study = app_study(app);
    static const char *const ZOOMS[ZOOM_COUNT] = {"", ", the leaders", ", every value"};
    bool shown = curves->overview.any_value;
    Axis values = shown ? value_axis(app, curves) : (Axis){0};
    Phrase title = phrase_of("%s by epoch%s%s", study->setup.outcomes[0].name,
                             values.log ? ", log scale" : "", ZOOMS[curves->zoom]);
    Canvas inside = panel_draw(&canvas, INK_STRONG, "%s", title.text);
    curves->plot = (Plot){0};
    draw_legend(study, canvas);
    if (!shown) {
        draw_notice(inside, app->live ? "The curves appear as the command reports its epochs."
                            : study->setup.problem
                                ? "Space trains a configuration a little, and p keeps going."
                                : "n says which configuration to train, and for which epochs. "
                                  "Enter then takes their values.");
        return;
    }
    curves->plot = plot_axes(inside, epoch_axis(&study->setup, curves), values, LABEL_BOTH);
    draw_contents(app, curves);
    if (!curves->selection.modelled)
        return;
    Phrase threshold =
        phrase_of("┈┈ to beat %s", number_rounded(curves->selection.threshold, 4).text);
    Phrase bounded = phrase_of("%s with %s", threshold.text, curves->selection.bounds.text);
    if (*curves->selection.bounds.text &&
        text_width(bounded.text) + text_width(title.text) + 8 <= canvas.width)
        threshold = bounded;
    panel_badge(canvas, STYLE(INK_GOAL), threshold.text);
    if (curves->selection.forecast.fan_count)
        panel_caption(canvas, STYLE(INK_MODEL), "forecast: median, 50% and 90%");
}

const Trial *chart_nearest(const App *app, const CurvesState *curves, int column, int row) {
    const Study *study = app_study(app);
    const Plot *plot = &curves->plot;
    const Trial *nearest = NULL;
    double epoch, value, least = INFINITY;
    if (!plot_locate(plot, column, row, &epoch, &value))
        return NULL;
    for (int rank = 0; rank < min_int(study->count, MOST_CURVES); rank++) {
        const Trial *trial = &study->trials[curves->overview.order[rank]];
        for (const CurvePoint *at = trial->curve; at && at < trial->curve + trial->curve_count;
             at++) {
            double across = axis_share(&plot->x, at->epoch) - axis_share(&plot->x, epoch);
            double up = axis_share(&plot->y, at->value) - axis_share(&plot->y, value);
            double distance = hypot(across * plot->area.width, 2 * up * plot->area.height);
            if (distance < least) {
                least = distance;
                nearest = trial;
            }
        }
    }
    return nearest;
}
