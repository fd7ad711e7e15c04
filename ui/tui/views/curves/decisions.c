/* Which run was trained when, and why: two panels, and the Decisions view that has them in full. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { MOST_LANES = 40 };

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

/* Runs that have no lane of their own share the last. The first lane is at the top. A run's start
 * is stated last, so that it stays in sight where a thaw falls in the same cell. */
static void draw_stints(const App *app, Chart *chart, const int *lengths, const int *lanes,
                        int count, bool starts) {
    const Study *study = app_study(app);
    bool begun[MOST_LANES] = {0};
    double spent = 0;
    for (const Stint *stint = study->stints; stint < study->stints + study->stint_count; stint++) {
        const Trial *trial = study_find(study, stint->trial);
        int lane = 0, length = lengths[stint - study->stints];
        while (lane < count && lanes[lane] != stint->trial)
            lane++;
        double y = chart->y.high - 0.5 - lane;
        if (lane < count && !begun[lane] && !starts) {
            begun[lane] = true;
            if (trial->status == TRIAL_FROZEN || trial->status == TRIAL_PENDING)
                chart_span(chart, PEN(.ink = INK_BORDER, .marker = L'·'), y, spent, chart->x.high);
        }
        Pen pen = trial->status == TRIAL_PENDING && trial->to_epoch == stint->to_epoch
                      ? PEN(.name = "training", .ink = INK_WARN)
                  : starts ? PEN(.name = "new", .ink = INK_ACCENT)
                           : PEN(.name = "thawed", .ink = INK_FROZEN, .wash = WASH_DEEP);
        pen.marker = stint_glyph(starts) == '+' ? '+' : 0;
        if (length && starts == !stint->from_epoch)
            chart_span(chart, pen, y, spent, spent + length);
        spent += length;
    }
}

void draw_timeline(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Timeline");
    if (!study->stint_count) {
        draw_notice(inside, "no decisions yet");
        return;
    }
    int *lengths = allocate(study->stint_count, sizeof *lengths);
    double total = measure_stints(study, lengths);
    int lanes[MOST_LANES] = {0},
        room = clamp_int(inside.height - 1 - 2 * inside.grid->recording, 1, MOST_LANES);
    bool others;
    int count = choose_lanes(app, room, lanes, &others), rows = count + others;
    Numeral names[MOST_LANES];
    const char *labels[MOST_LANES];
    for (int i = 0; i < rows; i++) {
        snprintf(names[i].text, sizeof names[i].text, "%s#%d", lanes[i] == app->trial ? "▸ " : "",
                 lanes[i]);
        labels[rows - 1 - i] = i < count ? names[i].text : "others";
    }
    Axis runs = axis_of_labels(labels, rows);
    runs.name = "run";
    Chart *chart =
        plot_axes(inside, (Axis){0, fmax(total, 20), .whole = true, .name = "epochs spent"}, runs,
                  LABEL_BOTH)
            .chart;
    draw_stints(app, chart, lengths, lanes, count, false);
    draw_stints(app, chart, lengths, lanes, count, true);
    free(lengths);
    Canvas border = canvas_part(canvas, 1, canvas.height - 1, canvas.width - 2, 1);
    int x = draw_format(border, 0, 0, STYLE(INK_ACCENT), " %lc new ", (wint_t)stint_glyph(true));
    x = draw_format(border, x, 0, STYLE(INK_FROZEN), "%lc thawed ", (wint_t)stint_glyph(false));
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
    static const char *const NAMES[COLUMNS] = {"decision", "trial", "epochs", "reason"};
    if (row == LISTING_HEADING) {
        item_set(item, INK_DIM, "%s", NAMES[column]);
        return;
    }
    const Stint *stint = stint_at(study, row);
    item->right = column != COLUMN_REASON;
    if (column == COLUMN_NUMBER)
        item_set(item, INK_FAINT, "%d", study->stint_count - row);
    else if (column == COLUMN_TRIAL)
        item_set(item, stint->from_epoch ? INK_FROZEN : INK_ACCENT, "#%d", stint->trial);
    else if (column == COLUMN_EPOCHS)
        item_set(item, INK_TEXT, "%s", stint_phrase(stint->from_epoch, stint->to_epoch, true).text);
    else
        item_set(item, stint->trial == app->trial ? INK_TEXT : INK_FAINT, "%s",
                 reason_text(stint->reason));
}

static void draw_log(const App *app, Listing *listing, Canvas canvas) {
    int count = app_study(app)->stint_count;
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Decisions");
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
        canvas_inset(panel_draw(&why, INK_STRONG, "Why trial %d, %s", stint->trial,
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
