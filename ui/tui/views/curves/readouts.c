/* The panels beside the curves: the selected run, and its horizon. */
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/present/run_words.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

Phrase small_chance_phrase(double chance) {
    Phrase phrase = {0};
    if (chance < 0.001 || chance > 0.99)
        phrase_add(&phrase, chance < 0.5 ? "<0.1%%" : ">99%%");
    else if (!isnan(chance))
        phrase_add(&phrase, "%.*f%%", chance < 0.1, 100 * chance);
    return phrase;
}

Numeral threshold_numeral(const SelectedRun *selection) {
    const EpochForecast *at = &selection->forecast.horizon;
    double spread = fmin(at->high - at->low, fabs(selection->threshold) / 100);
    return number_on_scale(selection->threshold, spread);
}

static Numeral forecast_numeral(const EpochForecast *expected, double value) {
    return number_within(value, (expected->high - expected->low) / 20);
}

static void draw_result(const App *app, const Trial *trial, Canvas *inside) {
    const Setup *setup = &app_study(app)->setup;
    int epoch;
    double result = trial_result(setup, trial, 0, &epoch);
    if (trial->status == TRIAL_PENDING)
        draw_format(cut_top(inside, 1), 0, 0, STYLE(INK_WARN, 0, BOLD), "train %s",
                    stint_phrase(trial->epochs_run, trial->to_epoch, true).text);
    if (isnan(result) || (trial->status == TRIAL_PENDING && inside->height <= setup->space.count))
        return;
    Canvas row = cut_top(inside, 1);
    bool best = trial == study_best(app_study(app), 0);
    int x = draw_format(row, 0, 0, STYLE(best ? INK_GOOD : INK_STRONG, 0, BOLD), "%s%s",
                        best ? "★ " : "best ", value_numeral(result).text);
    x = draw_format(row, x, 0, STYLE(INK_DIM), row.width - x > 12 ? " at epoch %d" : " at %d",
                    epoch);
    Phrase took = seconds_phrase(trial->seconds);
    if (x + text_width(took.text) < row.width)
        draw_right(row, 0, STYLE(INK_FAINT), took.text);
    canvas_value(row, "result", setup->outcomes[0].name, result);
    canvas_value(row, "result", "epoch", epoch);
}

/* The other outcomes at the epoch that judges the run, as far as the settings leave room. One that
 * is pictured, or misses a bound, is shown regardless. */
static void draw_others(const App *app, const Trial *trial, Canvas *inside) {
    const Setup *setup = &app_study(app)->setup;
    for (int i = 1; i < setup->outcome_count && inside->height > 1; i++) {
        const Outcome *other = &setup->outcomes[i];
        double value = trial_result(setup, trial, i, NULL);
        bool misses = value < other->low || value > other->high;
        if ((isnan(value) && !result_awaited(setup, trial, i)) ||
            (!misses && i != app->outcome && inside->height <= setup->space.count))
            continue;
        Canvas row = cut_top(inside, 1);
        canvas_value(row, "result", other->name, value);
        draw_format(row, draw_format(row, 0, 0, STYLE(INK_DIM), "%s ", other->name), 0,
                    STYLE(misses ? INK_BAD : INK_TEXT), "%s%s",
                    isnan(value) ? "awaited" : value_numeral(value).text,
                    misses ? ", out of bounds" : "");
    }
}

static void draw_final_forecast(const SelectedRun *selection, Canvas row) {
    const EpochForecast *end = &selection->forecast.fan[selection->forecast.fan_count - 1];
    int x = draw_text(row, draw_text(row, 0, 0, STYLE(INK_DIM), "forecast "), 0,
                      STYLE(INK_MODEL, 0, BOLD), forecast_numeral(end, end->median).text);
    x = draw_format(row, x, 0, STYLE(INK_DIM), " at %d", end->epoch);
    Phrase range = phrase_of(" (%s to %s)", forecast_numeral(end, end->low).text,
                             forecast_numeral(end, end->high).text);
    if (x + text_width(range.text) <= row.width)
        draw_text(row, x, 0, STYLE(INK_DIM), range.text);
}

/* Side by side, each outcome that the run has reported more than once. */
static void draw_own_curves(const Setup *setup, const Trial *trial, Canvas canvas) {
    enum { LEAST_WIDTH = 24 };
    int count = 0;
    for (int i = 0; i < setup->outcome_count; i++)
        count += trial_curve(trial, i).count > 1;
    count = min_int(count, canvas.width / LEAST_WIDTH);
    for (int i = 0; count > 0; i++) {
        if (trial_curve(trial, i).count < 2)
            continue;
        Canvas part = cut_share(&canvas, count--);
        draw_format(cut_top(&part, 1), 0, 0, STYLE(INK_DIM), "%s by epoch",
                    setup->outcomes[i].name);
        cut_right(&part, count ? 2 : 0);
        plot_chart(part, run_chart(setup, trial, i), LABEL_BOTH);
    }
}

void draw_run(const App *app, const CurvesState *curves, Canvas canvas) {
    enum { ROWS_FOR_CURVES = 6 };
    const Space *space = &app_study(app)->setup.space;
    const Trial *trial = curves_trial(app, curves);
    const ThawCandidate *unstarted = curves_new_candidate(curves);
    Canvas inside = canvas_inset(
        trial ? panel_draw(&canvas, INK_STRONG, "Trial %d", trial->id)
              : panel_draw(&canvas, INK_STRONG, unstarted ? "New configuration" : "Trial"),
        1, 0);
    if (!trial && !unstarted) {
        draw_notice(inside, "no trials yet");
        return;
    }
    if (trial) {
        if (trial->status == TRIAL_PENDING)
            panel_light(canvas, INK_WARN);
        panel_badge(canvas, STYLE(status_ink(trial->status)),
                    trial->excluded ? "excluded" : run_state_name(trial->status));
        draw_result(app, trial, &inside);
        draw_others(app, trial, &inside);
    }
    if (inside.height > space->count && inside.width > 21 && curves->selection.modelled &&
        curves->selection.forecast.fan_count)
        draw_final_forecast(&curves->selection, cut_top(&inside, 1));
    int y = draw_settings(inside, space, trial ? trial->point : unstarted->point,
                          trial ? trial->planned : NULL, inside.height);
    const char *remark = trial ? trial->note ?: trial->reason : NULL;
    if (remark && y < inside.height)
        y = draw_wrapped(inside, y, STYLE(trial->note ? INK_TEXT : INK_DIM), remark);
    if (y > inside.height)
        panel_caption(canvas, STYLE(INK_FAINT), "…");
    cut_top(&inside, y + 1);
    if (trial && inside.height >= ROWS_FOR_CURVES)
        draw_own_curves(&app_study(app)->setup, trial, inside);
}

/* A tail that runs far off, as where runs blow up, is piled up at the end. On a log scale, one that
 * runs towards 0 is piled up where the chart ends. */
static Axis horizon_axis(const SelectedRun *selection, const Axis *chart) {
    enum { LONGEST_TAIL = 6 };
    const ThawForecast *forecast = &selection->forecast;
    const EpochForecast *at = &forecast->horizon;
    double shorter = fmin(at->median - at->low, at->high - at->median);
    double tail = chart->log || !(shorter > 0) ? INFINITY : LONGEST_TAIL * shorter;
    Axis usual = axis_padded(
        (Axis){.low = fmax(at->low, at->median - tail), .high = fmin(at->high, at->median + tail)},
        0.4);
    Axis axis = {.low = fmax(forecast->borders[0], usual.low),
                 .high = fmin(forecast->borders[THAW_BARS], usual.high)};
    if (chart->log && axis.high > chart->low)
        axis = (Axis){.low = fmax(axis.low, chart->low), .high = axis.high, .log = true};
    Axis near = axis_padded(axis, 1);
    if (selection->threshold >= near.low && selection->threshold <= near.high)
        axis_include(&axis, selection->threshold);
    return axis;
}

static void mark_if_off_scale(const Plot *plot, Ink ink, double value, double height) {
    if (value < plot->x.low || value > plot->x.high)
        chart_point(plot->chart, PEN(.ink = ink, .marker = L'•'), value, height, 0);
}

/* A run that has ended has no horizon, so its own curve takes the place. */
static void draw_no_horizon(const App *app, const CurvesState *curves, Canvas canvas) {
    const Trial *trial = curves_trial(app, curves);
    bool ended = curves->selection.modelled;
    if (ended && trial && trial_curve(trial, app->outcome).count > 1)
        plot_chart(panel_draw(&canvas, INK_STRONG, "Its whole run"),
                   run_chart(&app_study(app)->setup, trial, app->outcome), LABEL_BOTH);
    else
        draw_notice(panel_draw(&canvas, INK_MODEL, "At the horizon"),
                    ended ? "this run has ended" : "comes with the first value");
}

void draw_horizon(const App *app, const CurvesState *curves, Canvas canvas) {
    const SelectedRun *selection = &curves->selection;
    const ThawForecast *forecast = &selection->forecast;
    if (!selection->modelled || !forecast->fan_count) {
        draw_no_horizon(app, curves, canvas);
        return;
    }
    Canvas inside =
        app->outcome ? panel_draw(&canvas, INK_MODEL, "%s at epoch %d",
                                  app_study(app)->setup.outcomes[0].name, forecast->horizon.epoch)
                     : panel_draw(&canvas, INK_MODEL, "At epoch %d", forecast->horizon.epoch);
    cut_bottom(&inside, canvas.grid->recording);
    Axis axis = horizon_axis(selection, app->outcome ? &(Axis){0} : &curves->plot.y);
    axis.name = app_study(app)->setup.outcomes[0].name;
    Plot plot = plot_axes(inside, axis_padded(axis, 0.04), (Axis){0, 1}, LABEL_X);
    bool less = app_study(app)->setup.outcomes[0].goal == GOAL_MINIMIZE;
    Density density = {.borders = forecast->borders,
                       .mass = forecast->mass,
                       .count = THAW_BARS,
                       .low = less ? -INFINITY : selection->threshold,
                       .high = less ? selection->threshold : INFINITY,
                       .share = forecast->keeps};
    chart_density(plot.chart, PEN(.name = "probability", .ink = INK_MODEL), &density);
    chart_rule(plot.chart, PEN(.name = "threshold", .ink = INK_GOAL), ALONG_X,
               selection->threshold);
    mark_if_off_scale(&plot, INK_GOAL, selection->threshold, 0.5);
    mark_if_off_scale(&plot, INK_MODEL, forecast->horizon.low, 1);
    mark_if_off_scale(&plot, INK_MODEL, forecast->horizon.high, 1);
    bool bounded = *selection->bounds.text;
    canvas_value(inside, "chance", "of passing the threshold", forecast->chance);
    canvas_value(inside, "chance", "of keeping the bounds", bounded ? forecast->keeps : NAN);
    Phrase chance = small_chance_phrase(forecast->chance * forecast->keeps);
    phrase_add(&chance, less ? " below" : " above");
    if (!bounded || canvas.width > 40)
        phrase_add(&chance, " %s", threshold_numeral(selection).text);
    if (bounded)
        phrase_add(&chance, ", in bounds");
    Phrase keeps = phrase_of("%s in bounds", small_chance_phrase(forecast->keeps).text);
    panel_badge(canvas, STYLE(forecast->keeps < 0.5 ? INK_BAD : INK_FAINT),
                bounded                               ? keeps.text
                : curves_forecasts(&curves->decision) ? "its horizon"
                                                      : "");
    panel_caption(canvas, STYLE(INK_GOOD), chance.text);
}
