/* The panels beside the curves: the selected run, its horizon and difficulty, and the ranking. */
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

static const char NO_FORECAST[] = "comes with the first value";

static Phrase chance_phrase(double chance) {
    Phrase phrase = {0};
    if (chance < 0.001 || chance > 0.99)
        phrase_add(&phrase, chance < 0.5 ? "<0.1%%" : ">99%%");
    else if (!isnan(chance))
        phrase_add(&phrase, "%.*f%%", chance < 0.1, 100 * chance);
    return phrase;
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
    draw_format(row, x, 0, STYLE(INK_DIM), " at epoch %d", epoch);
}

/* The other outcomes at the epoch that judges the run, as far as the settings leave room. One that
 * misses a bound is shown regardless. */
static void draw_others(const Setup *setup, const Trial *trial, Canvas *inside) {
    for (int i = 1; i < setup->outcome_count && inside->height > 1; i++) {
        const Outcome *other = &setup->outcomes[i];
        double value = trial_result(setup, trial, i, NULL);
        bool misses = value < other->low || value > other->high;
        if ((isnan(value) && !result_awaited(setup, trial, i)) ||
            (!misses && inside->height <= setup->space.count))
            continue;
        Canvas row = cut_top(inside, 1);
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
    draw_format(row, x, 0, STYLE(INK_DIM), " at %d (%s to %s)", end->epoch,
                forecast_numeral(end, end->low).text, forecast_numeral(end, end->high).text);
}

void draw_run(const App *app, const CurvesState *curves, Canvas canvas) {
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
        draw_others(&app_study(app)->setup, trial, &inside);
    }
    if (inside.height > space->count && inside.width > 36 && curves->selection.modelled &&
        curves->selection.forecast.fan_count)
        draw_final_forecast(&curves->selection, cut_top(&inside, 1));
    cut_top(&inside, inside.height > space->count);
    int y = draw_settings(inside, space, trial ? trial->point : unstarted->point,
                          trial ? trial->planned : NULL, inside.height);
    if (trial && trial->note)
        draw_wrapped(inside, y + 1, STYLE(INK_TEXT), trial->note);
}

void draw_horizon(const App *app, const CurvesState *curves, Canvas canvas) {
    const SelectedRun *selection = &curves->selection;
    const ThawForecast *forecast = &selection->forecast;
    if (!selection->modelled || !forecast->fan_count) {
        draw_notice(panel_draw(&canvas, INK_MODEL, "At the horizon"),
                    selection->modelled ? "this run has ended" : NO_FORECAST);
        return;
    }
    Canvas inside = panel_draw(&canvas, INK_MODEL, "At epoch %d", forecast->horizon.epoch);
    Axis axis = {forecast->borders[0], forecast->borders[THAW_BARS]};
    /* On a log scale, a tail that runs towards 0 is piled up where the chart ends. */
    if (curves->plot.y.log && axis.high > curves->plot.y.low)
        axis = (Axis){.low = fmax(axis.low, curves->plot.y.low), .high = axis.high, .log = true};
    Axis near = axis_padded(axis, 1);
    axis_include(&axis, clamp(selection->threshold, near.low, near.high));
    axis.name = app_study(app)->setup.outcomes[0].name;
    Plot plot = plot_axes(inside, axis_padded(axis, 0.04), (Axis){0, 1}, LABEL_X);
    bool less = app_study(app)->setup.outcomes[0].goal == GOAL_MINIMIZE;
    Density density = {.borders = forecast->borders,
                       .mass = forecast->mass,
                       .count = THAW_BARS,
                       .low = less ? -INFINITY : selection->threshold,
                       .high = less ? selection->threshold : INFINITY,
                       .share = 1};
    chart_density(plot.chart, PEN(.name = "probability", .ink = INK_MODEL), &density);
    chart_rule(plot.chart, PEN(.name = "threshold", .ink = INK_GOAL), ALONG_X,
               selection->threshold);
    Phrase chance = chance_phrase(forecast->chance);
    phrase_add(&chance, " %s %s", less ? "<" : ">", number_rounded(selection->threshold, 4).text);
    Phrase keeps = phrase_of("%s in bounds", chance_phrase(forecast->keeps).text);
    panel_badge(canvas, STYLE(forecast->keeps < 0.5 ? INK_BAD : INK_FAINT),
                *selection->bounds.text ? keeps.text : "its horizon");
    panel_caption(canvas, STYLE(INK_GOOD), chance.text);
}

static void draw_level(const Difficulty *difficulty, DifficultyLevel level, Canvas column) {
    double score = difficulty->scores[level], share = score / 8;
    Ink ink = INK_MODEL;
    canvas_value(column, "difficulty", LEVEL_NAMES[level], score);
    Phrase number = phrase_of("%.1f", score);
    Canvas row = cut_top(&column, 1);
    int end = draw_text(row, 0, 0, STYLE(INK_TEXT, 0, BOLD), LEVEL_NAMES[level]);
    int start = draw_right(row, 0, STYLE(ink, 0, BOLD), number.text);
    draw_meter(column.height > 3 ? cut_top(&column, 1)
                                 : canvas_part(row, end + 1, 0, start - end - 2, 1),
               share, ink);
    for (int i = LEVEL_FEATURES[level]; i < LEVEL_FEATURES[level + 1]; i++) {
        canvas_value(canvas_part(column, 0, 0, 1, 1), "feature", FEATURE_NAMES[i],
                     difficulty->features[i]);
        row = cut_top(&column, 1);
        start =
            draw_right(row, 0, STYLE(INK_TEXT), number_rounded(difficulty->features[i], 2).text);
        draw_text(cut_left(&row, start - 1), 0, 0, STYLE(INK_DIM), FEATURE_NAMES[i]);
    }
}

void draw_difficulty(const CurvesState *curves, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Difficulty");
    if (!curves->selection.modelled) {
        draw_notice(inside, NO_FORECAST);
        return;
    }
    panel_badge(canvas, STYLE(INK_FAINT), "1 easy, 8 hard");
    inside = canvas_centre(inside, inside.width, min_int(inside.height, 5));
    for (int level = 0; level < DIFFICULTY_LEVELS; level++)
        draw_level(&curves->selection.forecast.difficulty, level,
                   canvas_inset(cut_share(&inside, DIFFICULTY_LEVELS - level), 1, 0));
}

enum { COLUMN_WHO, COLUMN_EPOCHS, COLUMN_CHANCE, COLUMN_HORIZON, COLUMN_SCORE, COLUMNS };

static void fill_candidate(const void *context, int row, int column, Item *item) {
    enum { SCORE_WIDTH = 10 };
    static const char *const NAMES[COLUMNS] = {"run", "epoch", "chance", "at", "score"};
    const NextDecision *decision = context;
    item->right = column != COLUMN_WHO && column != COLUMN_SCORE;
    if (row == LISTING_HEADING) {
        item_set(item, INK_FAINT, "%s", NAMES[column]);
        return;
    }
    const ThawCandidate *candidate = &decision->candidates[row];
    Ink ink = candidate->trial ? INK_FROZEN : INK_ACCENT;
    Phrase text = {0};
    if (column == COLUMN_WHO)
        phrase_add(&text,
                   candidate->trial   ? "#%d"
                   : candidate->curve ? "#%d anew"
                                      : "new",
                   candidate->curve);
    else if (column == COLUMN_EPOCHS)
        text = stint_phrase(candidate->from_epoch, candidate->to_epoch, false);
    else if (column == COLUMN_CHANCE)
        text = chance_phrase(candidate->chance);
    else if (column == COLUMN_HORIZON && !isnan(candidate->chance))
        phrase_add(&text, "%d", candidate->horizon);
    for (int i = 0; column == COLUMN_SCORE && i < SCORE_WIDTH; i++)
        phrase_add(&text, i + 0.5 < candidate->score * SCORE_WIDTH ? "■" : "·");
    item_set(item, column == COLUMN_WHO || column == COLUMN_SCORE ? ink : INK_TEXT, "%s",
             text.text);
}

void draw_ranking(CurvesState *curves, Canvas canvas) {
    const NextDecision *decision = &curves->decision;
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Up next");
    if (decision->next.count && inside.height >= 12) {
        Canvas why = canvas_inset(cut_top(&inside, 4), 1, 0);
        draw_wrapped(cut_top(&why, 3), 0, STYLE(INK_DIM), decision->next.items[0].reason);
    }
    int row = curves->ranking.selected;
    bool lit = curves->candidate || (row < decision->candidate_count &&
                                     decision->candidates[row].trial == curves->seen_trial);
    listing_draw(&curves->ranking, inside,
                 &(ListingSource){.rows = decision->candidate_count,
                                  .columns = inside.width < 36 ? COLUMN_HORIZON : COLUMNS,
                                  .fill = fill_candidate,
                                  .context = decision,
                                  .no_selection = !lit});
    if (!decision->candidate_count)
        draw_notice(inside, decision->model ? error_phrase(&decision->refusal).text : "…");
    else
        panel_hint(canvas, true, "Left Right", "look");
}
