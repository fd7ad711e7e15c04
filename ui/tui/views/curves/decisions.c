/* Which run was trained when, and why: two panels, and the Decisions view that has them in full. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>
#include <wchar.h>

enum { MOST_LANES = 40, LABEL_WIDTH = 7 };

/* The selected run and those that were trained longest, by number. Returns how many. A run that was
 * only added or imported has no stint to draw. `others` is whether some must share a last lane. */
static int choose_lanes(const App *app, int room, int *lanes, bool *others) {
    const Study *study = app_study(app);
    double *lengths = allocate(study->count, sizeof *lengths);
    int *order = allocate(study->count, sizeof *order), count = 0;
    for (int i = 0; i < study->stint_count; i++) {
        const Trial *trial = study_find(study, study->stints[i].trial);
        count += !lengths[trial - study->trials];
        lengths[trial - study->trials] =
            trial->id == app->trial ? INFINITY : trial->epochs_run + 1.0;
    }
    *others = count > room;
    count = *others ? room - 1 : count;
    order_descending(lengths, study->count, order);
    for (int i = 0; i < count; i++)
        lengths[i] = study->trials[order[i]].id;
    sort_ascending(lengths, count);
    for (int i = 0; i < count; i++)
        lanes[i] = (int)lengths[i];
    free(order);
    free(lengths);
    return count;
}

static uint32_t stint_glyph(bool start) {
    return start && !theme_colours() ? '+' : theme_unicode() ? L'▆' : '#';
}

/* A run's start stays in sight where a thaw falls in the same cell. */
static void draw_span(const Plot *plot, int lane, double from, double to, uint32_t glyph, Ink ink) {
    int first = (int)(axis_share(&plot->x, from) * plot->area.width);
    int last = (int)(axis_share(&plot->x, to) * plot->area.width);
    const Cell *cell = canvas_cell(plot->area, first, lane);
    first += cell && cell->style.ink == INK_VIOLET && ink == INK_BLUE;
    draw_fill(canvas_part(plot->area, first, lane, max_int(last - first, 1), 1), glyph, STYLE(ink));
}

/* Fills lengths[stint_count] and returns their sum. A stint that was cut short ends where its run's
 * next one begins, or where the run now stands. */
static double measure_stints(const Study *study, int *lengths) {
    int *reached = allocate(study->count, sizeof *reached);
    double total = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        reached[i] = trial->status == TRIAL_PENDING ? trial->to_epoch : trial->epochs_run;
    }
    for (int i = study->stint_count - 1; i >= 0; i--) {
        const Stint *stint = &study->stints[i];
        int *end = &reached[study_find(study, stint->trial) - study->trials];
        total += lengths[i] = max_int(min_int(stint->to_epoch, *end) - stint->from_epoch, 0);
        *end = stint->from_epoch;
    }
    free(reached);
    return total;
}

/* Runs that have no lane of their own share the last. */
static void draw_stints(const App *app, const Plot *plot, const int *lengths, const int *lanes,
                        int count) {
    const Study *study = app_study(app);
    bool begun[MOST_LANES] = {0};
    double spent = 0;
    for (const Stint *stint = study->stints; stint < study->stints + study->stint_count; stint++) {
        const Trial *trial = study_find(study, stint->trial);
        int lane = 0, length = lengths[stint - study->stints];
        while (lane < count && lanes[lane] != stint->trial)
            lane++;
        if (lane < count && !begun[lane]) {
            begun[lane] = true;
            if (trial->status == TRIAL_FROZEN || trial->status == TRIAL_PENDING)
                draw_span(plot, lane, spent, plot->x.high, L'·', INK_BORDER);
        }
        Ink ink = trial->status == TRIAL_PENDING && trial->to_epoch == stint->to_epoch ? INK_WARN
                  : stint->from_epoch                                                  ? INK_BLUE
                                                                                       : INK_VIOLET;
        if (length)
            draw_span(plot, lane, spent, spent + length, stint_glyph(!stint->from_epoch), ink);
        spent += length;
    }
}

void draw_timeline(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    Canvas inside = panel_draw(canvas, INK_BLUE, "Timeline");
    if (!study->stint_count) {
        draw_notice(inside, "no decisions yet");
        return;
    }
    int *lengths = allocate(study->stint_count, sizeof *lengths);
    double total = measure_stints(study, lengths);
    Canvas labels = cut_left(&inside, LABEL_WIDTH);
    Plot plot = plot_axes(inside, (Axis){0, fmax(total, 20), .whole = true}, (Axis){0, 1}, LABEL_X);
    int lanes[MOST_LANES] = {0}, room = clamp_int(plot.area.height, 1, MOST_LANES);
    bool others;
    int count = choose_lanes(app, room, lanes, &others);
    cut_right(&labels, 1);
    for (int i = 0; i < count; i++) {
        Phrase label = phrase_of("#%d", lanes[i]);
        draw_right(labels, i,
                   lanes[i] == app->trial ? STYLE(INK_BRIGHT, 0, BOLD) : STYLE(INK_FAINT),
                   label.text);
    }
    if (others)
        draw_right(labels, count, STYLE(INK_FAINT), "others");
    draw_stints(app, &plot, lengths, lanes, count);
    free(lengths);
    Canvas border = canvas_part(canvas, 1, canvas.height - 1, canvas.width - 2, 1);
    int x = draw_format(border, 0, 0, STYLE(INK_VIOLET), " %lc new ", (wint_t)stint_glyph(true));
    x = draw_format(border, x, 0, STYLE(INK_BLUE), "%lc thawed ", (wint_t)stint_glyph(false));
    draw_text(border, x, 0, STYLE(INK_FAINT), "· frozen ");
    panel_caption(canvas, STYLE(INK_DIM), "epochs spent →");
}

enum { COLUMN_NUMBER, COLUMN_TRIAL, COLUMN_EPOCHS, COLUMN_REASON, COLUMNS };

/* The newest is the first row. */
static const Stint *stint_at(const Study *study, int row) {
    return &study->stints[study->stint_count - 1 - row];
}

static void fill(const void *context, int row, int column, Item *item) {
    const App *app = context;
    const Study *study = app_study(app);
    const Stint *stint = stint_at(study, row);
    item->right = column != COLUMN_REASON;
    if (column == COLUMN_NUMBER)
        item_set(item, INK_FAINT, "%d", study->stint_count - row);
    else if (column == COLUMN_TRIAL)
        item_set(item, stint->from_epoch ? INK_BLUE : INK_VIOLET, "#%d", stint->trial);
    else if (column == COLUMN_EPOCHS)
        item_set(item, INK_TEXT, "%s", stint_phrase(stint->from_epoch, stint->to_epoch, true).text);
    else
        item_set(item, stint->trial == app->trial ? INK_TEXT : INK_FAINT, "%s",
                 reason_text(stint->reason));
}

static void draw_log(const App *app, Listing *listing, Canvas canvas) {
    int count = app_study(app)->stint_count;
    Canvas inside = panel_draw(canvas, INK_BRIGHT, "Decisions");
    listing_draw(listing ? listing : &(Listing){0}, inside,
                 &(ListingSource){.rows = listing ? count : min_int(count, inside.height),
                                  .columns = COLUMNS,
                                  .fill = fill,
                                  .context = app,
                                  .no_heading = true,
                                  .no_selection = !listing});
    if (count)
        panel_badge(canvas, STYLE(INK_FAINT), "newest first");
    else
        draw_notice(inside, "Each decision is listed here with its reason.");
}

void draw_decisions(const App *app, Canvas canvas) {
    draw_log(app, NULL, canvas);
}

typedef struct {
    Listing listing;
    int seen_count;
} Decisions;

/* An older decision that is being read stays selected as new ones come in. */
static void update(App *app, void *state) {
    Decisions *decisions = state;
    Listing *listing = &decisions->listing;
    listing->rows = app_study(app)->stint_count;
    if (listing->selected)
        listing->selected = clamp_int(listing->selected + listing->rows - decisions->seen_count, 0,
                                      listing->rows - 1);
    decisions->seen_count = listing->rows;
}

static void draw(App *app, void *state, Canvas canvas) {
    Listing *listing = &((Decisions *)state)->listing;
    const Study *study = app_study(app);
    draw_timeline(app, cut_top(&canvas, canvas.height * 9 / 20));
    Canvas why = cut_bottom(&canvas, study->stint_count ? 4 : 0);
    draw_log(app, listing, canvas);
    if (!study->stint_count)
        return;
    const Stint *stint = stint_at(study, listing->selected);
    draw_wrapped(
        canvas_inset(panel_draw(why, INK_ACCENT, "Why trial %d, %s", stint->trial,
                                stint_phrase(stint->from_epoch, stint->to_epoch, true).text),
                     1, 0),
        0, STYLE(INK_TEXT), reason_text(stint->reason));
}

static void select_row(App *app) {
    Listing *listing = &((Decisions *)view_state(app))->listing;
    if (listing_key(listing, &app->key) && listing->rows)
        app->trial = stint_at(app_study(app), listing->selected)->trial;
}

static const KeyAction ACTIONS[] = {
    {"select", "Up Down PageUp PageDown Home End WheelUp WheelDown",
     "select a decision, and its trial", select_row, NULL, 0, "select"},
    {0},
};

const View DECISIONS_VIEW = {
    .name = "Decisions",
    .about =
        "Which run was trained when, against the epochs spent so far, and the reason for every "
        "decision. The runs that were trained longest have a lane each, and the others share one.",
    .suits = suits_freeze_thaw,
    .state_size = sizeof(Decisions),
    .update = update,
    .draw = draw,
    .mouse = select_row,
    .actions = ACTIONS,
};
