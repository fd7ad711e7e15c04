/* The panel of every run's curve: its title, its key, and the mouse. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

const char *run_state_name(TrialStatus status) {
    return status == TRIAL_PENDING ? "training" : trial_status_name(status);
}

static int draw_count(Canvas border, int x, Ink ink, const char *mark, int count,
                      const char *name) {
    Phrase entry = phrase_of(" %s %d %s ", mark, count, name);
    return count && x + text_width(entry.text) <= border.width
               ? draw_text(border, x, 0, STYLE(ink), entry.text)
               : x;
}

/* Many may share one mark at the edge. */
static int count_off_scale(const Study *study, const CurvesState *curves, bool above) {
    int count = 0;
    for (int rank = 0; curves->plot.chart && rank < curves->runs_drawn; rank++) {
        OutcomeCurve curve =
            trial_curve(&study->trials[curves->overview.order[rank]], curves->overview.outcome);
        double end = curve.count ? curve.points[curve.count - 1].value : NAN;
        count += above ? end > curves->plot.y.high : end < curves->plot.y.low;
    }
    return count;
}

static void draw_legend(const Study *study, const CurvesState *curves, Canvas panel) {
    static const TrialStatus SHOWN[] = {TRIAL_PENDING,  TRIAL_FROZEN, TRIAL_DONE,
                                        TRIAL_DIVERGED, TRIAL_FAILED, TRIAL_DROPPED};
    Canvas border = canvas_part(panel, 1, panel.height - 1, panel.width - 2, 1);
    int x = 0, missing = 0;
    for (int i = 0; i < COUNT_OF(SHOWN); i++)
        x = draw_count(border, x, status_ink(SHOWN[i]), status_ink(SHOWN[i]) == INK_BAD ? "×" : "●",
                       study_count(study, SHOWN[i]), run_state_name(SHOWN[i]));
    for (int i = 0; i < study->count; i++)
        missing += curves->overview.sidelined[i] &&
                   trial_standing(&study->setup, &study->trials[i]) == STANDING_MISSES_BOUND;
    x = draw_count(border, x, INK_BAD, "⊘", missing, "beyond a bound");
    x = draw_count(border, x, INK_FAINT, "best",
                   curves->runs_drawn < study->count ? curves->runs_drawn : 0, "drawn");
    x = draw_count(border, x, INK_FAINT, "△", count_off_scale(study, curves, true), "above");
    draw_count(border, x, INK_FAINT, "▽", count_off_scale(study, curves, false), "below");
}

static const char *empty_notice(const App *app) {
    return app->outcome      ? "No run has reported this outcome yet."
           : app->show_truth ? "The diffusion model is drawing the curves."
           : app->live       ? "The curves appear as the command reports its epochs."
           : app_study(app)->setup.problem
               ? "Space trains a configuration a little, and p keeps going."
               : "n says which configuration to train, and for which epochs. Enter then takes "
                 "their values.";
}

static void draw_threshold(const SelectedRun *selection, Canvas panel, int room) {
    Numeral value = threshold_numeral(selection);
    Phrase text = phrase_of("┈┈ to beat %s with %s", value.text, selection->bounds.text);
    if (text_width(text.text) > room)
        text = phrase_of("┈┈ %s if %s", value.text, selection->bounds.text);
    if (text_width(text.text) > room || !*selection->bounds.text)
        text = phrase_of("┈┈ to beat %s", value.text);
    panel_badge(panel, STYLE(INK_GOAL), text.text);
}

/* Among runs the sample would be clutter, unless every value is asked for. */
static TrueCurves truth_shown(const CurvesState *curves) {
    TrueCurves truth = curves->drawn.truth;
    if (!truth.count || truth.selected < 0 || !curves->overview.any_value ||
        curves->zoom == ZOOM_ALL)
        return truth;
    return (TrueCurves){.values = truth.values + (long)truth.selected * GRID_POINTS, .count = 1};
}

CurvesLook curves_look(Canvas inside) {
    return inside.grid->recording ? (CurvesLook){0}
                                  : (CurvesLook){.columns = inside.width,
                                                 .rows = inside.height,
                                                 .colourless = !theme_colours()};
}

void draw_chart(const App *app, CurvesState *curves, Canvas canvas) {
    static const char *const ZOOMS[ZOOM_COUNT] = {
        [ZOOM_USUAL] = "", [ZOOM_LEADERS] = ", the leaders", [ZOOM_ALL] = ", every value"};
    const Study *study = app_study(app);
    const SelectedRun *selection = &curves->selection;
    const Trial *selected = curves_trial(app, curves);
    Phrase title =
        phrase_of("%s by epoch%s", study->setup.outcomes[app->outcome].name, ZOOMS[curves->zoom]);
    Canvas inside = panel_draw(&canvas, INK_STRONG, "%s", title.text);
    cut_bottom(&inside, canvas.grid->recording); /* A picture names its axis there. */
    bool forecast = selection->modelled && !app->outcome;
    CurvesLook look = curves_look(inside);
    look.selected = selected;
    look.forecast = forecast ? &selection->forecast : NULL;
    look.threshold = selection->threshold;
    look.zoom = curves->zoom;
    look.scale = curves->scale;
    look.other_epochs = curves->other_epochs;
    if (app->show_truth && !app->outcome)
        look.truth = truth_shown(curves);
    Chart *chart = curves_chart(study, &curves->overview, &look);
    curves->plot = chart ? plot_chart(inside, chart, LABEL_BOTH) : (Plot){0};
    curves->runs_drawn = curves_drawn(study, &curves->overview, &look);
    draw_legend(study, curves, canvas);
    if (!chart)
        draw_notice(inside, empty_notice(app));
    else if (forecast)
        draw_threshold(selection, canvas, canvas.width - text_width(title.text) - 8);
    if (look.truth.count > 1)
        panel_caption(canvas, STYLE(INK_GOAL),
                      phrase_of("%d of %d curves from the diffusion model", look.truth.count,
                                study->setup.candidate_count)
                          .text);
    else if (chart && forecast && selection->forecast.fan_count)
        panel_caption(canvas, STYLE(INK_MODEL),
                      canvas.width > 72 ? "forecast: median, 50% and 90%" : "forecast 50%, 90%");
}

const Trial *chart_nearest(const App *app, const CurvesState *curves, int column, int row) {
    const Study *study = app_study(app);
    const Plot *plot = &curves->plot;
    const Trial *nearest = NULL;
    double epoch, value, least = INFINITY;
    if (!plot_locate(plot, column, row, &epoch, &value))
        return NULL;
    for (int rank = 0; rank < min_int(study->count, curves->runs_drawn); rank++) {
        const Trial *trial = &study->trials[curves->overview.order[rank]];
        OutcomeCurve curve = trial_curve(trial, app->outcome);
        for (int i = 0; i < curve.count; i++) {
            CurvePoint at = curve.points[i];
            double across = axis_share(&plot->x, at.epoch) - axis_share(&plot->x, epoch);
            double up = clamp(axis_share(&plot->y, at.value), 0, 1) - axis_share(&plot->y, value);
            double distance = hypot(across * plot->area.width, 2 * up * plot->area.height);
            if (distance < least) {
                least = distance;
                nearest = trial;
            }
        }
    }
    return nearest;
}
