/* What surrounds every view: the header, the tabs, the message line and the footer. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/live.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WIDTH = 40, LEAST_HEIGHT = 10, ONE_ROW_HEADER = 150 };

static int tabs_width(const App *app, bool named) {
    const View *tabs[MAX_VIEWS];
    int count = app_tabs(app, tabs), width = 0;
    for (int i = 0; i < count; i++)
        width += 3 + (named || tabs[i] == app->view ? 1 + text_width(tabs[i]->name) : 0);
    return width;
}

static void draw_tabs(const App *app, Canvas row) {
    const View *tabs[MAX_VIEWS];
    int count = app_tabs(app, tabs);
    bool named = tabs_width(app, true) <= row.width;
    for (int i = 0, x = 0; i < count; i++) {
        bool shown = tabs[i] == app->view;
        Style lit = {INK_PAPER, INK_ACCENT, BOLD | LIT};
        char digit[] = {(char)('1' + i), 0};
        int start = x;
        x = draw_format(row, x, 0, shown ? lit : STYLE(INK_ACCENT), " %s ", digit);
        if (named || shown)
            x = draw_format(row, x, 0, shown ? lit : STYLE(INK_DIM), "%s ", tabs[i]->name);
        canvas_hotspot(canvas_part(row, start, 0, x - start, 1), digit);
    }
}

/* Adds one fact to the header, if there is room for all of it. */
static void add_fact(Canvas row, int *x, Style style, const char *text) {
    if (*text && *x + 3 + text_width(text) <= row.width)
        *x = draw_text(row, draw_text(row, *x, 0, STYLE(INK_FAINT), " · "), 0, style, text);
}

static void draw_facts(const App *app, Canvas row) {
    const Study *study = app_study(app);
    const char *path = session_path(app->session);
    Phrase counts = count_phrase(study), goal = goal_phrase(&study->setup), best = {0}, left = {0};
    int shown = app->outcome < setup_objectives(&study->setup) ? app->outcome : 0;
    const Outcome *outcome = &study->setup.outcomes[shown];
    const Trial *leader = study_best(study, shown);
    if (leader)
        phrase_add(&best, "best %s%s%s", study->setup.outcome_count > 1 ? outcome->name : "",
                   study->setup.outcome_count > 1 ? " " : "",
                   value_numeral(trial_result(&study->setup, leader, shown, NULL)).text);
    double headroom = app->headroom.model && model_suits(app->headroom.model, study)
                          ? app->headroom.gains[shown]
                          : NAN;
    if (isfinite(headroom))
        phrase_add(&left, "at most about %s left", number_rounded(headroom, 2).text);

    int x = draw_format(canvas_part(row, 0, 0, row.width / 3, 1), 1, 0, STYLE(INK_STRONG, 0, BOLD),
                        "%s",
                        path                   ? basename(path)
                        : study->setup.problem ? study->setup.problem
                                               : "demo");
    add_fact(row, &x, STYLE(INK_WARN), session_read_only(app->session) ? "read-only" : "");
    add_fact(row, &x, STYLE(INK_BAD), app->detached ? "file replaced or gone" : "");
    if (x + text_width(goal.text) + text_width(counts.text) + text_width(best.text) + 9 <=
        row.width)
        add_fact(row, &x, STYLE(INK_TEXT), goal.text);
    add_fact(row, &x, STYLE(INK_TEXT), counts.text);
    add_fact(row, &x, STYLE(INK_GOOD, 0, BOLD), best.text);
    Phrase outside = better_outside_phrase(study, shown);
    if (*outside.text)
        add_fact(row, &x, STYLE(INK_WARN),
                 phrase_of("%.*s outside the space", (int)strcspn(outside.text, " "), outside.text)
                     .text);
    const Trial *unconfirmed = study_best_awaiting(study, shown);
    if (unconfirmed)
        add_fact(
            row, &x, STYLE(INK_WARN),
            phrase_of("%s awaits values",
                      value_numeral(trial_result(&study->setup, unconfirmed, shown, NULL)).text)
                .text);
    add_fact(row, &x, STYLE(INK_DIM), outcome->has_noise && !outcome->noise ? "exact" : "");
    add_fact(row, &x, STYLE(INK_DIM), left.text);
}

static void draw_header(const App *app, Canvas *screen) {
    Canvas row = cut_top(screen, 1);
    draw_fill(row, ' ', STYLE(0, INK_RAISED));
    bool together = row.width >= ONE_ROW_HEADER;
    draw_tabs(app, together ? cut_right(&row, tabs_width(app, true)) : cut_top(screen, 1));
    draw_facts(app, row);
}

/* How far each source is trusted, the most trusted first. */
static Phrase sources_phrase(const App *app) {
    const Study *study = app_study(app);
    const SharedModel *model = app->model;
    bool weighed = model && model->study->source_count == study->source_count && model->weights;
    int *order = allocate(study->source_count, sizeof *order);
    double *percents = allocate(study->source_count, sizeof *percents);
    for (int i = 0; weighed && i < study->source_count; i++)
        percents[i] = round(100 * model->weights[i]);
    order_descending(percents, study->source_count, order);
    Phrase phrase = {0};
    for (int i = 0; i < study->source_count; i++) {
        phrase_add(&phrase, "%s%s", i ? ", " : "", basename(study->sources[order[i]].name));
        if (weighed)
            phrase_add(&phrase, " (%.0f%%)", percents[order[i]]);
    }
    free(percents);
    free(order);
    return phrase;
}

/* In full if that fits in the width, or else "impurity (4), palladium (12)". */
static Phrase awaited_within(const Study *study, int width) {
    Phrase full = awaited_phrase(study), counts = {0};
    if (text_width(full.text) <= width)
        return full;
    for (int i = 0; i < study->setup.outcome_count; i++) {
        int count = 0;
        for (int t = 0; t < study->count; t++)
            count += result_awaited(&study->setup, &study->trials[t], i);
        if (count)
            phrase_add(&counts, "%s%s (%d)", *counts.text ? ", " : "",
                       study->setup.outcomes[i].name, count);
    }
    return counts;
}

/* A row for the context at hand, the values that are awaited and the sources, if there are any. */
static void draw_campaign(const App *app, Canvas *screen) {
    const Study *study = app_study(app);
    const Space *space = &study->setup.space;
    struct {
        const char *title, *key;
        Ink ink;
        Phrase phrase;
    } parts[] = {
        {"C context", "C", INK_GIVEN,
         unknown_context(space) ? phrase_of("not known yet") : context_phrase(space)},
        {"awaiting", "Enter", INK_WARN,
         awaited_within(study, (screen->width - 12) /
                                   (1 + (space_has_context(space) || study->source_count)))},
        {"sources", "", INK_GIVEN, sources_phrase(app)},
    };
    int widths[COUNT_OF(parts)], total = 0;
    for (int i = 0; i < COUNT_OF(parts); i++)
        total += widths[i] = *parts[i].phrase.text
                                 ? text_width(parts[i].title) + text_width(parts[i].phrase.text) + 3
                                 : 0;
    /* The longest gives way. */
    for (int excess = total - screen->width; excess > 0; excess--) {
        int longest = 0;
        for (int i = 1; i < COUNT_OF(parts); i++)
            longest = widths[i] > widths[longest] ? i : longest;
        widths[longest]--;
    }
    Canvas row = cut_top(screen, total > 0);
    for (int i = 0; i < COUNT_OF(parts); i++) {
        Canvas part = canvas_inset(cut_left(&row, widths[i]), 1, 0);
        draw_text(part, draw_text(part, 0, 0, STYLE(INK_DIM), parts[i].title) + 1, 0,
                  STYLE(parts[i].ink), parts[i].phrase.text);
        if (!i)
            draw_text(part, 0, 0, STYLE(INK_ACCENT, 0, BOLD), parts[i].key);
        if (*parts[i].key)
            canvas_hotspot(part, parts[i].key);
    }
}

static Phrase activity(const App *app) {
    static const char *const SPINNER[] = {"⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"};
    JobsState jobs = jobs_state(app->jobs);
    Phrase phrase = {0};
    if (jobs.kind && jobs.seconds >= SPINNER_SECONDS) {
        phrase_add(&phrase, "%s %s", SPINNER[(long)(jobs.seconds / SPINNER_SECONDS) % 8],
                   jobs.kind->label);
        if (jobs.permille)
            phrase_add(&phrase, " %d%%", jobs.permille / 10);
        phrase_add(&phrase, "%s ", jobs.kind->on_request ? " · esc cancels" : "");
    }
    if (app->live)
        phrase_add(&phrase, " %s ", live_phrase(app).text);
    else if (app->playing)
        phrase_add(&phrase, " ▶ playing · p pauses ");
    return phrase;
}

static void draw_past(const App *app, Canvas *row) {
    int last = session_position(app->session);
    Phrase place = phrase_of(" past: %d of %d ", app->position, last);
    draw_text(cut_left(row, text_width(place.text)), 0, 0, STYLE(INK_PAPER, INK_WARN, BOLD | LIT),
              place.text);
    draw_meter(canvas_inset(cut_left(row, row->width / 4), 1, 0), (double)app->position / last,
               INK_WARN);
    if (!app->message[0])
        draw_text(*row, 1, 0, STYLE(INK_DIM), session_action(app->session, app->position)->summary);
}

/* Down drops the first line, and so scrolls; see dispatch.c. */
static void draw_remarks(const char *text, Canvas above) {
    int rows = draw_wrapped(canvas_part(above, 2, 0, above.width - 4, 0), 0, STYLE(0), text);
    Canvas box = cut_bottom(&above, rows + 2);
    draw_fill(box, ' ', STYLE(0, INK_RAISED));
    draw_wrapped(canvas_inset(panel_box(box, INK_ACCENT, "Remarks"), 1, 0), 0, STYLE(INK_TEXT),
                 text);
    panel_caption(box, STYLE(INK_ACCENT),
                  rows + 2 > box.height ? "↓ more · enter closes" : "enter closes");
}

/* With nothing to say, the message line has the last change, and the keys for looking closer. */
static void draw_idle(const App *app, Canvas row) {
    static const char *const HINTS[][2] = {{"I", "save picture"}, {"F", "maximise"}};
    for (int i = 0; i < (app->maximised ? 1 : 2) && !app->dialog.data; i++)
        draw_hint(cut_right(&row, hint_width(HINTS[i][0], HINTS[i][1]) + (i ? 3 : 1)), 0, 0,
                  HINTS[i][0], HINTS[i][1]);
    cut_right(&row, 2);
    draw_format(row, 1, 0, STYLE(INK_FAINT), "last: %s",
                session_action(app->session, session_position(app->session))->summary);
}

/* A long message runs over the foot of the view, so that its cause can be read to the end. */
static void draw_status(const App *app, Canvas row, Canvas above) {
    if (app->past)
        draw_past(app, &row);
    Phrase busy = activity(app);
    draw_text(cut_right(&row, text_width(busy.text)), 0, 0, STYLE(INK_ACCENT), busy.text);
    if (app->session && !app->past && !*app->message && !*busy.text)
        draw_idle(app, row);
    Style style = {app->message_ink};
    if (strchr(app->message, '\n') && app->message_ink == INK_ACCENT) {
        draw_remarks(app->message, above);
        return;
    }
    if (text_width(app->message) < row.width || app->message_ink == INK_GOOD) {
        draw_text(row, 1, 0, style, app->message);
        return;
    }
    int rows = draw_wrapped(canvas_part(above, 1, 0, above.width - 2, 0), 0, style, app->message);
    Canvas box = cut_bottom(&above, rows);
    draw_fill(box, ' ', STYLE(0, INK_PAPER));
    draw_wrapped(canvas_inset(box, 1, 0), 0, style, app->message);
}

/* The tables from which the footer takes its hints, the most important first. */
static int hint_tables(const App *app, const KeyAction *tables[MAX_GROUPS]) {
    int count = 0;
    /* A view that has its own use for Space is not about stepping the study. */
    if (app->session && (app->past || !dispatch_shadowed(app, &STEP_ACTIONS[0])))
        tables[count++] = app->past ? HISTORY_ACTIONS : STEP_ACTIONS;
    if (app->view->about_trials)
        tables[count++] = TRIAL_ACTIONS;
    if (app->view->actions)
        tables[count++] = app->view->actions;
    if (app->session && !app->past)
        tables[count++] = HISTORY_ACTIONS;
    if (app->session)
        tables[count++] = SETUP_ACTIONS;
    return count;
}

/* The keys for typing a result are offered only where one is the user's to give. */
static const char *hint_of(const App *app, const KeyAction *action) {
    Key key = key_named(action->keys);
    if (app->session && key_is(&key, "Enter") && !trial_to_tell(app))
        return NULL;
    if (!action->hint || (app->live && !live_state(app->live)->over && key_is(&key, "n Enter")))
        return NULL;
    return app->playing && key_is(&key, "p") ? "pause" : action->hint;
}

/* The keys that matter now, as far as they fit. */
static void draw_footer(App *app, Canvas row) {
    static const char *const ALWAYS[][2] = {{"q", "quit"}, {"?", "help"}, {":", "commands"}};
    int roomy = row.width >= 100, gap = 2 + roomy;
    draw_fill(row, ' ', STYLE(0, INK_RAISED));
    if (app->dialog.data)
        return;
    for (int i = 0; i < 2 + roomy; i++)
        draw_hint(cut_right(&row, hint_width(ALWAYS[i][0], ALWAYS[i][1]) + (i ? gap : 1)), 0, 0,
                  ALWAYS[i][0], ALWAYS[i][1]);
    const KeyAction *tables[MAX_GROUPS];
    int count = hint_tables(app, tables), x = 1;
    if (app->maximised)
        x = draw_hint(row, draw_hint(row, x, 0, "F", "next panel") + gap, 0, "Escape", "all") + gap;
    else if (app->past)
        x = draw_hint(row, x, 0, "Escape", "present") + gap;
    for (int i = 0; i < count; i++)
        for (const KeyAction *action = tables[i]; action->name; action++)
            if (hint_of(app, action) &&
                x + hint_width(action->keys, hint_of(app, action)) + gap <= row.width &&
                !dispatch_shadowed(app, action) && !dispatch_refusal(app, action))
                x = draw_hint(row, x, 0, action->keys, hint_of(app, action)) + gap;
}

static Ink faded(Ink ink) {
    return ink_washed(ink, ink == ink_pure(ink) ? WASH_DEEP : WASH_EDGE);
}

/* What lies behind a dialog recedes, where there are colours enough. */
static void fade(Grid *grid) {
    for (int i = 0; theme_colours() == TRUE_COLOURS && i < grid->width * grid->height; i++) {
        Style *style = &grid->cells[i].style;
        *style = STYLE(faded(style->ink), faded(style->paper), style->flags);
    }
}

void app_draw_view(App *app, Canvas canvas, int layout_width, int layout_height) {
    void *state = app_state(app, app->view);
    if (app->maximised && app->maximised_view == app->view) {
        Canvas layout = grid_reset(&app->hidden, layout_width, layout_height);
        app->hidden.shown.grid = canvas.grid;
        app->hidden.shown.rect = canvas_rect(canvas);
        app->hidden.shown.panel = app->maximised - 1;
        app->view->draw(app, state, layout);
        if (app->maximised <= app->hidden.panel_count)
            return;
        draw_fill(canvas, ' ', STYLE(0, INK_PAPER)); /* The panel has gone. */
    }
    app_maximise(app, 0);
    app->view->draw(app, state, canvas);
}

void app_draw(App *app, int width, int height) {
    Canvas screen = grid_reset(&app->grid, width, height), body = screen;
    if (width < LEAST_WIDTH || height < LEAST_HEIGHT) {
        draw_notice(screen, "This window is too small. cairn looks best from 80x24.");
        return;
    }
    if (app->session) {
        draw_header(app, &body);
        draw_campaign(app, &body);
    }
    Canvas footer = cut_bottom(&body, 1), status = cut_bottom(&body, 1);
    app->body = canvas_rect(body);
    app_draw_view(app, body, body.width, body.height);
    plots_paint(&app->grid);
    draw_status(app, status, body);
    draw_footer(app, footer);
    if (app->dialog.data) {
        app->grid.hotspot_count = 0;
        fade(&app->grid);
        app->dialog.draw(app->dialog.data, screen);
    }
}
