/* The panels beside the surfaces: the model at the cursor, the next trial, and the leaders. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

static const char NO_MODEL[] = "comes with the model";

/* A predicted value, to the digits that its interval warrants. */
static Numeral predicted(const Posterior *posterior, double value) {
    return number_within(value, (posterior->high - posterior->low) / 20);
}

static Phrase interval_phrase(const Posterior *posterior) {
    return phrase_of("%s to %s", predicted(posterior, posterior->low).text,
                     predicted(posterior, posterior->high).text);
}

/* No model is certain of a result. A chance of 0 can be, where a constraint rules the trial out. */
static Phrase percent_phrase(double chance) {
    return chance >= 0.995 ? phrase_of(">99%%") : phrase_of("%.0f%%", 100 * chance);
}

/* With no best to beat, the green area is the chance of any result that is in spec. */
static const char *chance_name(const Detail *detail) {
    return isnan(detail->best) ? "in spec" : "beats best";
}

void draw_distribution(const App *app, const CursorReadout *readout, Canvas canvas) {
    const Study *study = app_study(app);
    const Outcome *outcome = &study->setup.outcomes[app->outcome];
    bool named = text_width(outcome->name) + text_width(" at the cursor") + 5 <= canvas.width;
    Canvas inside = panel_draw(&canvas, INK_MODEL, "%s%s the cursor", named ? outcome->name : "At",
                               named ? " at" : "");
    if (!readout || !readout->modelled) {
        draw_notice(inside, NO_MODEL);
        return;
    }
    const Detail *detail = &readout->detail;
    Density density = {.borders = detail->borders,
                       .mass = detail->mass,
                       .count = VALUE_BARS,
                       .low = detail->better_low,
                       .high = detail->better_high,
                       .share = outcome_is_tracked(outcome) ? 0 : detail->others};
    plot_chance(inside, outcome, &density, detail->measured_low, detail->measured_high,
                detail->best);
    if (!outcome_is_tracked(outcome))
        panel_caption(
            canvas, STYLE(INK_GOOD),
            phrase_of("%s: %s", chance_name(detail), percent_phrase(detail->posterior.better).text)
                .text);
}

void draw_gains(const CursorReadout *readout, Canvas canvas) {
    /* Even around zero and logarithmic beyond, as gains span three decades. */
    static const Axis NATS = {.low = -1.5, .high = 5, .knee = 0.2, .name = "gain in nats"};
    Canvas inside =
        panel_draw(&canvas, INK_STRONG, canvas.width < 22 ? "Gain" : "Information gain");
    if (!readout || !readout->modelled) {
        draw_notice(inside, NO_MODEL);
        return;
    }
    panel_caption(canvas, STYLE(INK_DIM), "nats");
    double borders[GAIN_BARS + 1];
    for (int i = 0; i <= GAIN_BARS; i++)
        borders[i] = (gain_level(max_int(i - 1, 0)) + gain_level(min_int(i, GAIN_BARS - 1))) / 2;
    int axis_rows = canvas.grid->recording ? 2 : 1, rows = (inside.height - axis_rows) / GAIN_KINDS;
    for (int gain = 0; gain < GAIN_KINDS; gain++) {
        Ink ink = LOOKS[gain].ink;
        bool last = gain == GAIN_KINDS - 1;
        Canvas strip = cut_top(&inside, last ? inside.height : rows);
        cut_left(&strip, inside.width > 30);
        Canvas margin = cut_left(&strip, inside.width > 30 ? 6 : 5);
        cut_bottom(&margin, last ? axis_rows : 0);
        double mean = fmax(readout->detail.posterior.score[acquisition_of_gain(gain)], 0);
        draw_text(margin, 0, max_int(margin.height - 2, 0), STYLE(ink, 0, BOLD), LOOKS[gain].title);
        draw_format(margin, 0, max_int(margin.height - 1, 1), STYLE(INK_DIM), "%.*f",
                    margin.width > 5 ? 3 : 2, mean);
        canvas_value(strip, "mean gain", LOOKS[gain].title, mean);
        chart_density(plot_axes(strip, NATS, (Axis){0, 1}, last ? LABEL_X : 0).chart,
                      PEN(.name = LOOKS[gain].title, .ink = ink),
                      &(Density){.borders = borders,
                                 .mass = readout->detail.gains[gain],
                                 .count = GAIN_BARS});
    }
}

static void draw_cursor_setting(const Surfaces *surfaces, const Param *param, int index,
                                double value, Canvas row) {
    const SliceSpec *cut = &surfaces->cut;
    const char *role = index == cut->across      ? "→"
                       : index == cut->up        ? "↑"
                       : index == surfaces->held ? "▸"
                                                 : "";
    Numeral numeral;
    Axis axis = axis_of_param(param);
    draw_text(cut_left(&row, 2), 0, 0, STYLE(INK_ACCENT), role);
    draw_text(cut_left(&row, 11), 0, 0, STYLE(*role ? INK_TEXT : INK_DIM), param->name);
    cut_left(&row, 1);
    const char *text = isnan(value) ? "–" : param_write(param, value, &numeral);
    if (param->context && !*role) {
        if (text_width(text) < row.width - 8)
            draw_right(row, 0, STYLE(INK_GIVEN), "context");
    } else if (text_width(text) < row.width - 11 && !isnan(value)) {
        Canvas track = cut_right(&row, 11);
        draw_meter(track, 0, INK_BORDER);
        draw_glyph(track,
                   (int)clamp(fmax(axis_share(&axis, axis_place(&axis, value)), 0) * track.width, 0,
                              track.width - 1),
                   0, L'●', STYLE(*role ? INK_ACCENT : INK_FAINT));
    }
    draw_text(row, 0, 0, STYLE(INK_STRONG, 0, BOLD), text);
}

static void draw_fact(Canvas *canvas, const char *label, Ink ink, const char *text) {
    Canvas row = cut_top(canvas, 1);
    draw_text(row, 2, 0, STYLE(INK_DIM), label);
    draw_text(row, 14, 0, STYLE(ink), text);
    canvas_text_value(row, label, NULL, text);
}

static void draw_reading(const CursorReadout *readout, Canvas *canvas) {
    const Setup *setup = &readout->model->study->setup;
    const Posterior *posterior = &readout->detail.posterior;
    Phrase chance = posterior->better > 0.999 ? phrase_of(">99.9%%")
                                              : phrase_of("%.1f%%", 100 * posterior->better);
    if (readout->detail.success < 0.995 && !isnan(readout->detail.best))
        phrase_add(&chance, ", works %.0f%%", 100 * readout->detail.success);
    draw_fact(canvas, "predicted", INK_MODEL,
              phrase_of("%s ± %s", predicted(posterior, posterior->mean).text,
                        number_rounded(posterior->spread, 2).text)
                  .text);
    draw_fact(canvas, "90% within", INK_TEXT, interval_phrase(posterior).text);
    if (!outcome_is_tracked(&setup->outcomes[readout->cut.outcome]))
        draw_fact(canvas, chance_name(&readout->detail), INK_GOOD, chance.text);
    if (readout->cut.outcome >= setup_objectives(setup))
        return;
    for (int gain = 0; has_gains(setup, readout->cut.outcome) && gain < GAIN_KINDS; gain++)
        draw_fact(canvas, LOOKS[gain].title, LOOKS[gain].ink,
                  phrase_of("%.4f nat", fmax(posterior->score[acquisition_of_gain(gain)], 0)).text);
    draw_fact(canvas, "EI", acquisition_ink(ACQUISITION_EI),
              number_rounded(fmax(posterior->score[ACQUISITION_EI], 0), 3).text);
}

void draw_cursor_panel(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                       Canvas canvas) {
    const Space *space = &app_study(app)->setup.space;
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Cursor"), 1, 0);
    int rows = clamp_int(inside.height - READING_ROWS, 1, space->count);
    int first = clamp_int(surfaces->held - rows + 1, 0, space->count - rows);
    for (int i = first; i < first + rows; i++)
        draw_cursor_setting(surfaces, &space->params[i], i,
                            readout ? readout->point[i] : surfaces->cut.through[i],
                            cut_top(&inside, 1));
    if (readout && !readout->permitted)
        panel_badge(canvas, STYLE(INK_BAD), "ruled out by a constraint");
    Canvas gap = cut_top(&inside, 1);
    if (readout && !isnan(readout->truth))
        draw_fact(&gap, "truth", INK_GOAL, number_rounded(readout->truth, 5).text);
    const char *formula = app_study(app)->setup.outcomes[app->outcome].formula;
    if (readout && formula) {
        draw_fact(&inside, "exactly", INK_MODEL, value_numeral(readout->exact).text);
        draw_wrapped(canvas_part(inside, 2, 1, inside.width, inside.height), 0, STYLE(INK_DIM),
                     formula);
    } else if (readout && readout->modelled)
        draw_reading(readout, &inside);
    else
        draw_notice(inside, "arrows or the mouse move it");
}

void draw_cursor_line(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                      Canvas row) {
    const Space *space = &app_study(app)->setup.space;
    Phrase posterior = {0};
    if (readout && !readout->permitted)
        phrase_add(&posterior, "ruled out by a constraint ");
    else if (readout && !isnan(readout->exact))
        phrase_add(&posterior, " exactly %s ", value_numeral(readout->exact).text);
    else if (readout && readout->modelled)
        phrase_add(&posterior, " %s%s (%s) ",
                   surfaces->held < 0 || row.width > 100 ? "predicted " : "",
                   predicted(&readout->detail.posterior, readout->detail.posterior.mean).text,
                   interval_phrase(&readout->detail.posterior).text);
    draw_text(cut_right(&row, min_int(text_width(posterior.text), row.width / 2)), 0, 0,
              STYLE(INK_MODEL), posterior.text);
    const int shown[] = {surfaces->cut.across, surfaces->cut.up, surfaces->held};
    static const char *const ROLES[] = {"→", "↑", "▸"};
    for (int i = 0, x = 0; i < COUNT_OF(shown); i++) {
        if (shown[i] < 0)
            continue;
        const Param *param = &space->params[shown[i]];
        Numeral numeral;
        x = draw_format(row, x, 0, STYLE(INK_DIM), " %s %s ", ROLES[i], param->name);
        x = draw_text(row, x, 0, STYLE(INK_STRONG, 0, BOLD),
                      setting_text(param, surfaces->cut.through[shown[i]], 7, &numeral)) +
            1;
    }
}

static void draw_plan(Canvas inside, const Space *space, const double *point, const char *reason) {
    int y = draw_settings(inside, space, point, NULL,
                          max_int(inside.height - (inside.height > 7 ? 3 : 0), 1));
    y += draw_wrapped(canvas_part(inside, 0, 0, inside.width, 0), y, STYLE(0), reason) <
         inside.height;
    if (draw_wrapped(inside, y, STYLE(INK_DIM), reason) > inside.height && y < inside.height)
        draw_glyph(inside, inside.width - 1, inside.height - 1, L'…', STYLE(INK_DIM));
}

void draw_next(const App *app, const Surfaces *surfaces, Canvas canvas) {
    const Study *study = app_study(app);
    const Trial *trial = pending_trial(app);
    const Choices *choices = current_choices(app, surfaces);
    const char *key = study->setup.problem || app->live ? "Space" : trial ? "Enter" : "n";
    const char *label = *key == 'S' ? "runs it" : trial ? "types its result" : "takes it";
    bool running = trial && live_running(app->live, trial->id);
    Canvas inside =
        canvas_inset(trial ? panel_draw(&canvas, INK_WARN,
                                        running ? "Trial %d is running" : "Run trial %d", trial->id)
                           : panel_draw(&canvas, INK_STRONG, "Next"),
                     1, 0);
    if (trial) {
        panel_light(canvas, INK_WARN);
        if (study_count(study, TRIAL_PENDING) > 1)
            panel_hint(canvas, false, "- +", "others");
        draw_plan(inside, &study->setup.space, trial->point, reason_text(trial->reason));
    } else if (unknown_context(&study->setup.space)) {
        draw_notice(inside, "n asks for the context, and then suggests a trial");
    } else if (choices && choices->next.count) {
        draw_plan(inside, &study->setup.space, choices->next.items[0].point,
                  choices->next.items[0].reason);
    } else {
        draw_notice(inside, choices ? error_phrase(&choices->refusal).text : "…");
        return;
    }
    if (!running && !unless_changeable(app))
        panel_hint(canvas, true, key, label);
}

static void draw_point(Canvas canvas, const Space *space, const double *point) {
    char *text = point_write(space, point);
    draw_wrapped(canvas_part(canvas, 2, 1, canvas.width, canvas.height), 0, STYLE(INK_DIM), text);
    free(text);
}

void draw_leaders(const App *app, const Surfaces *surfaces, Canvas canvas) {
    const Study *study = app_study(app);
    const Trial *leader = study_best(study, app->outcome);
    const Choices *choices = current_choices(app, surfaces);
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_GOOD, "Best"), 1, 0);
    if (app->outcome >= setup_objectives(&study->setup)) {
        draw_notice(inside, outcome_is_tracked(&study->setup.outcomes[app->outcome])
                                ? "this outcome is only tracked"
                                : "this outcome is only kept within bounds");
        return;
    }
    Phrase outside = better_outside_phrase(study, app->outcome);
    if (*outside.text)
        draw_format(cut_bottom(&inside, 1), 0, 0, STYLE(INK_WARN), "outside the space: %s",
                    outside.text);
    const Trial *unconfirmed = study_best_awaiting(study, app->outcome);
    if (unconfirmed)
        draw_format(cut_bottom(&inside, 1), 0, 0, STYLE(INK_WARN), "○ %s in trial %d awaits values",
                    value_numeral(unconfirmed->values[app->outcome]).text, unconfirmed->id);
    Canvas upper =
        cut_top(&inside, choices && choices->has_best ? inside.height / 2 : inside.height);
    if (leader) {
        int x = draw_format(upper, 0, 0, STYLE(INK_GOOD, 0, BOLD), "● %s",
                            value_numeral(leader->values[app->outcome]).text);
        draw_format(upper, x, 0, STYLE(INK_TEXT), " measured in trial %d", leader->id);
        draw_point(upper, &study->setup.space, leader->point);
    } else {
        draw_notice(upper, no_best_text(study));
    }
    if (!choices || !choices->has_best)
        return;
    const Posterior *posterior = &choices->at_best;
    int x = draw_format(inside, 0, 0, STYLE(INK_MODEL, 0, BOLD), "★ %s",
                        predicted(posterior, posterior->mean).text);
    draw_format(inside, x, 0, STYLE(INK_TEXT), " ± %s predicted",
                number_rounded(posterior->spread, 2).text);
    draw_point(inside, &study->setup.space, choices->best);
}

void draw_latest(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    const Trial *leader =
        app->outcome < setup_objectives(&study->setup) ? study_best(study, app->outcome) : NULL;
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Latest"), 1, 0);
    for (int y = 0; y < min_int(inside.height, study->count); y++) {
        const Trial *trial = &study->trials[study->count - 1 - y];
        bool done = trial->status == TRIAL_DONE;
        Ink ink = !done             ? status_ink(trial->status)
                  : trial == leader ? INK_GOOD
                  : !trial_counts(&study->setup, trial) || trial_outside(&study->setup, trial) ||
                          !point_in_context(&study->setup.space, trial->point)
                      ? INK_FAINT
                      : INK_TEXT;
        Canvas row = canvas_part(inside, 0, y, inside.width, 1);
        int x = draw_format(row, 0, 0, STYLE(INK_FAINT), "%3d ", trial->id);
        x = draw_format(row, x, 0, STYLE(ink), "%9s ",
                        !done ? trial_status_name(trial->status)
                        : result_awaited(&study->setup, trial, app->outcome) ? "awaited"
                        : isnan(trial->values[app->outcome])
                            ? "–"
                            : value_numeral(trial->values[app->outcome]).text);
        for (int i = 0; i < study->setup.space.count && x + 7 <= row.width; i++) {
            const Param *param = &study->setup.space.params[i];
            Numeral numeral;
            x = draw_format(row, x, 0, STYLE(INK_FAINT), " %6s",
                            setting_text(param, trial->point[i], 3, &numeral));
        }
    }
    if (!study->count)
        draw_notice(inside, "no trials yet");
}
