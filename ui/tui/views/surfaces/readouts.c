/* The panels that read the model at the cursor. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

static const char NO_MODEL[] = "comes with the model";

/* To the digits that its interval warrants. */
static Numeral predicted_numeral(const Posterior *posterior, double value) {
    return number_within(value, (posterior->high - posterior->low) / 20);
}

Phrase estimate_phrase(const Posterior *posterior) {
    if (!posterior->spread)
        return phrase_of("%s", value_numeral(posterior->mean).text);
    return phrase_of("%s ± %s", predicted_numeral(posterior, posterior->mean).text,
                     number_rounded(posterior->spread, 2).text);
}

static Phrase interval_phrase(const Posterior *posterior) {
    return phrase_of("%s to %s", predicted_numeral(posterior, posterior->low).text,
                     predicted_numeral(posterior, posterior->high).text);
}

/* No model is certain of a result. A chance of 0 can be, where a constraint rules the trial out. */
static Phrase percent_phrase(double chance) {
    return chance >= 0.995 ? phrase_of(">99%%") : phrase_of("%.0f%%", 100 * chance);
}

/* With no best to beat, the green area is the chance of any result that is in spec. */
static const char *chance_name(const Detail *detail) {
    return isnan(detail->best) ? "in spec" : "beats best";
}

void draw_distribution(const App *app, const CursorReadout *readout, bool beside, Canvas canvas) {
    const Study *study = app_study(app);
    const Outcome *outcome = &study->setup.outcomes[beside ? readout->beside : app->outcome];
    bool named = text_width(outcome->name) + text_width(" at the cursor") + 5 <= canvas.width;
    Canvas inside = panel_draw(&canvas, INK_MODEL, "%s%s the cursor", named ? outcome->name : "At",
                               named ? " at" : "");
    if (!readout || !(beside || readout->modelled)) {
        draw_notice(inside, NO_MODEL);
        return;
    }
    const Detail *detail = beside ? &readout->beside_detail : &readout->detail;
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
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Information gain");
    if (!readout || !readout->modelled) {
        draw_notice(inside, NO_MODEL);
        return;
    }
    if (!canvas.grid->recording)
        panel_caption(canvas, STYLE(INK_DIM), "nats");
    double borders[GAIN_BARS + 1];
    for (int i = 0; i <= GAIN_BARS; i++)
        borders[i] = (gain_level(max_int(i - 1, 0)) + gain_level(min_int(i, GAIN_BARS - 1))) / 2;
    int rows = (inside.height - axis_rows(canvas)) / GAIN_KINDS;
    cut_top(&inside, inside.height - axis_rows(canvas) - GAIN_KINDS * rows);
    for (int gain = 0; gain < GAIN_KINDS; gain++) {
        Ink ink = LOOKS[gain].ink;
        bool last = gain == GAIN_KINDS - 1;
        Canvas strip = cut_top(&inside, last ? inside.height : rows);
        cut_left(&strip, inside.width > 30);
        Canvas margin = cut_left(&strip, inside.width > 30 ? 6 : 5);
        cut_bottom(&margin, last ? axis_rows(canvas) : 0);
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
                                double value, int name_width, Canvas row) {
    const SliceSpec *cut = &surfaces->cut;
    const char *role = index == cut->across       ? "→"
                       : index == cut->up         ? "↑"
                       : cut_has_axis(cut, index) ? "←"
                       : index == surfaces->held  ? "▸"
                                                  : "";
    Numeral numeral;
    Axis axis = axis_of_param(param);
    draw_text(cut_left(&row, 2), 0, 0, STYLE(INK_ACCENT), role);
    draw_text(cut_left(&row, name_width), 0, 0, STYLE(*role ? INK_TEXT : INK_DIM), param->name);
    cut_left(&row, 1);
    const char *text = isnan(value) ? "–" : param_write(param, value, &numeral);
    canvas_text_value(row, "setting", param->name, text);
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
    draw_text(canvas_part(row, 2, 0, 11, 1), 0, 0, STYLE(INK_DIM), label);
    draw_text(row, 14, 0, STYLE(ink), text);
    canvas_text_value(row, label, NULL, text);
}

static void draw_reading(const CursorReadout *readout, Canvas *canvas) {
    const Setup *setup = &readout->model->study->setup;
    const Posterior *posterior = &readout->detail.posterior;
    Phrase chance = posterior->better > 0.999 ? phrase_of(">99.9%%")
                                              : phrase_of("%.1f%%", 100 * posterior->better);
    if (readout->detail.success < 0.995 && !isnan(readout->detail.best) &&
        !any_outcome_bounded(setup))
        phrase_add(&chance, ", works %.0f%%", 100 * readout->detail.success);
    draw_fact(canvas, "predicted", INK_MODEL, estimate_phrase(posterior).text);
    draw_fact(canvas, "90% within", INK_TEXT, interval_phrase(posterior).text);
    if (!outcome_is_tracked(&setup->outcomes[readout->cut.outcome]))
        draw_fact(canvas, chance_name(&readout->detail), INK_GOOD, chance.text);
}

bool any_outcome_bounded(const Setup *setup) {
    bool bounded = false;
    for (int k = 0; k < setup->outcome_count; k++)
        bounded |= outcome_has_bounds(&setup->outcomes[k]);
    return bounded;
}

/* Beside an objective's chance of a new best. */
static bool reads_spec(const App *app) {
    const Setup *setup = &app_study(app)->setup;
    return any_outcome_bounded(setup) && app->outcome < setup_objectives(setup);
}

int reading_rows(const App *app, const Surfaces *surfaces) {
    return 3 + surfaces->cut.truth + (outcome_beside(app, surfaces) >= 0) + reads_spec(app);
}

void draw_cursor_panel(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                       Canvas canvas) {
    const Setup *setup = &app_study(app)->setup;
    const Space *space = &setup->space;
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Cursor"), 1, 0);
    int rows = clamp_int(inside.height - reading_rows(app, surfaces), 1, space->count);
    int moving = surfaces->page == MAP_PROFILES ? surfaces->cut.across : surfaces->held;
    int first = clamp_int(moving - rows + 1, 0, space->count - rows), name_width = 11;
    for (int i = 0; i < space->count; i++)
        name_width = clamp_int(text_width(space->params[i].name), name_width, 16);
    for (int i = first; i < first + rows; i++)
        draw_cursor_setting(surfaces, &space->params[i], i,
                            readout ? readout->point[i] : surfaces->cut.through[i], name_width,
                            cut_top(&inside, 1));
    if (readout && !readout->permitted)
        panel_badge(canvas, STYLE(INK_BAD), "ruled out by a constraint");
    else if (rows < space->count)
        panel_badge(canvas, STYLE(INK_FAINT),
                    phrase_of("%d–%d of %d", first + 1, first + rows, space->count).text);
    if (readout && !isnan(readout->truth))
        draw_fact(&inside, "truth", INK_GOAL, number_rounded(readout->truth, 5).text);
    const char *formula = setup->outcomes[app->outcome].formula;
    if (readout && formula)
        draw_fact(&inside, "exactly", INK_MODEL, value_numeral(readout->exact).text);
    else if (readout && readout->modelled)
        draw_reading(readout, &inside);
    else
        draw_notice(cut_top(&inside, 3), "arrows or the mouse move it");
    if (readout && readout->beside >= 0)
        draw_fact(&inside, setup->outcomes[readout->beside].name, INK_MODEL,
                  estimate_phrase(&readout->beside_detail.posterior).text);
    if (readout && readout->modelled && reads_spec(app) && !isnan(readout->detail.best))
        draw_fact(&inside, "in spec", INK_GOOD, percent_phrase(readout->detail.success).text);
    if (readout && formula)
        draw_wrapped(canvas_part(inside, 2, 0, inside.width, inside.height), 0, STYLE(INK_DIM),
                     formula);
}

/* Returns the width that they need. */
static int draw_axis_settings(Canvas row, const Surfaces *surfaces, const Space *space,
                              int digits) {
    static const char *const ROLES[] = {"←", "→", "↑", "▸"};
    const int shown[] = {surfaces->cut.ternary ? surfaces->cut.third : -1, surfaces->cut.across,
                         surfaces->cut.up, surfaces->held};
    int x = 0;
    for (int i = 0; i < COUNT_OF(shown); i++) {
        if (shown[i] < 0)
            continue;
        const Param *param = &space->params[shown[i]];
        Numeral numeral;
        Phrase name = phrase_of(" %s %s ", ROLES[i], param->name);
        const char *value = setting_text(param, surfaces->cut.through[shown[i]], digits, &numeral);
        int end = x + text_width(name.text) + text_width(value);
        if (end <= row.width || !x)
            draw_text(row, draw_text(row, x, 0, STYLE(INK_DIM), name.text), 0,
                      STYLE(INK_STRONG, 0, BOLD), value);
        x = end + 1;
    }
    return x - 1;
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
        phrase_add(
            &posterior, " %s%s (%s) ", surfaces->held < 0 || row.width > 100 ? "predicted " : "",
            predicted_numeral(&readout->detail.posterior, readout->detail.posterior.mean).text,
            interval_phrase(&readout->detail.posterior).text);
    draw_text(cut_right(&row, min_int(text_width(posterior.text), row.width / 2)), 0, 0,
              STYLE(INK_MODEL), posterior.text);
    int digits = 7;
    while (digits > 3 && draw_axis_settings((Canvas){0}, surfaces, space, digits) > row.width)
        digits--;
    draw_axis_settings(row, surfaces, space, digits);
}
