/* Which run was trained when, and why: two panels, and the Decisions view that has them in full. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/run_words.h"
#include "ui/tui/views/curves/columns.h"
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

void caption_epochs_spent(Canvas panel) {
    if (!panel.grid->recording)
        panel_caption(panel, STYLE(INK_DIM), "epochs spent →");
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
        snprintf(names[i].text, sizeof names[i].text, "%s#%d",
                 lanes[i] == app->trial && !inside.grid->recording ? "▸ " : "", lanes[i]);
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
    caption_epochs_spent(canvas);
}

/* The settings follow these, and the reason comes last. */
enum {
    COLUMN_NUMBER,
    COLUMN_TRIAL,
    COLUMN_FROM,
    COLUMN_EPOCHS,
    COLUMN_TIME,
    COLUMN_VALUE,
    COLUMNS
};

typedef struct {
    const App *app;
    int *lengths;
    SettingColumns settings;
} DecisionTable;

/* The newest is the first row. */
static const Stint *stint_at(const Study *study, int row) {
    return &study->stints[study->stint_count - 1 - row];
}

/* The last that the run reported in those epochs, or NAN. */
static double value_reached(const Trial *trial, int outcome, int from_epoch, int to_epoch) {
    OutcomeCurve curve = trial_curve(trial, outcome);
    for (int i = curve.count - 1; i >= 0 && curve.points[i].epoch > from_epoch; i--)
        if (curve.points[i].epoch <= to_epoch)
            return curve.points[i].value;
    return NAN;
}

static void fill_stint(const DecisionTable *table, int row, int column, Item *item) {
    const Study *study = app_study(table->app);
    const Stint *stint = stint_at(study, row);
    const Trial *trial = study_find(study, stint->trial);
    int end = stint->from_epoch + table->lengths[stint - study->stints];
    bool cut = end < stint->to_epoch;
    if (column == COLUMN_NUMBER) {
        item_set(item, INK_FAINT, "%d", study->stint_count - row);
    } else if (column == COLUMN_TRIAL) {
        item_set(item, stint->from_epoch ? INK_FROZEN : INK_ACCENT, "#%d", stint->trial);
        item_number(item, stint->trial);
    } else if (column == COLUMN_FROM) {
        item_number(item, stint->from_epoch + 1);
    } else if (column == COLUMN_EPOCHS) {
        item_set(item, cut ? INK_DIM : INK_TEXT, "%s%s",
                 end > stint->from_epoch ? stint_phrase(stint->from_epoch, end, false).text
                                         : "none",
                 cut ? phrase_of(" of %d", stint->to_epoch).text : "");
        item_number(item, end);
    } else if (column == COLUMN_TIME && stint->seconds) {
        item_set(item, INK_DIM, "%s", seconds_phrase(stint->seconds).text);
        item_number(item, stint->seconds);
    } else if (column == COLUMN_VALUE) {
        double value = value_reached(trial, table->app->outcome, stint->from_epoch, end);
        bool latest = end >= trial->epochs_run;
        if (latest && (trial->status == TRIAL_DIVERGED || trial->status == TRIAL_FAILED))
            item_set(item, INK_BAD, "%s", run_state_name(trial->status));
        else if (!isnan(value))
            item_set(item, INK_STRONG, "%s", number_rounded(value, 4).text);
        else if (latest && trial->status == TRIAL_PENDING)
            item_set(item, INK_WARN, "%s", run_state_name(trial->status));
        item_number(item, value);
    }
}

static void fill(const void *context, int row, int column, Item *item) {
    static const char *const NAMES[COLUMNS] = {"", "run", "", "epochs", "time", ""};
    static const char *const EXACT[COLUMNS] = {"",           "trial",   "first epoch",
                                               "last epoch", "seconds", ""};
    const DecisionTable *table = context;
    const Study *study = app_study(table->app);
    const Stint *stint = row == LISTING_HEADING ? NULL : stint_at(study, row);
    bool selected = stint && stint->trial == table->app->trial;
    item->right = column < COLUMNS;
    if (column == COLUMNS + table->settings.listed) {
        const char *text = stint ? reason_text(stint->reason) : "reason";
        item_set(item, selected ? INK_TEXT : INK_FAINT, "%s", text);
    } else if (column >= COLUMNS) {
        bool repeated = row > 0 && stint_at(study, row - 1)->trial == stint->trial;
        fill_setting(&table->settings, stint ? study_find(study, stint->trial)->point : NULL,
                     column - COLUMNS, repeated ? INK_FAINT : INK_TEXT, item);
    } else if (stint) {
        fill_stint(table, row, column, item);
    } else {
        item_set(item, INK_FAINT, "%s",
                 column == COLUMN_VALUE ? study->setup.outcomes[table->app->outcome].name
                                        : NAMES[column]);
        snprintf(item->exact, sizeof item->exact, "%s", EXACT[column]);
    }
}

/* Of the columns before the settings, with the borders. */
static int fixed_width(const App *app) {
    enum { FRAME = 4, GAP = 2, SHORT_TEXT = 6 };
    const Study *study = app_study(app);
    int number = text_width(number_exact(study->stint_count).text);
    int trial = max_int(text_width(number_exact(study->count).text) + 1, 3);
    int epochs = max_int(2 * text_width(number_exact(study->setup.epochs).text) + 1, SHORT_TEXT);
    int value = max_int(text_width(study->setup.outcomes[app->outcome].name), SHORT_TEXT + 2);
    bool timed = study_seconds(study) > 0, stops = study_count(study, TRIAL_DROPPED);
    return FRAME + number + GAP + trial + GAP + (stops ? 2 * epochs - 1 : epochs) +
           (timed ? GAP + SHORT_TEXT : 0) + GAP + value;
}

int decisions_width(const App *app) {
    return fixed_width(app) + settings_width(&app_study(app)->setup.space);
}

/* With a listing to select in, it has the reasons too, in a third of the width at least. */
static void draw_log(const App *app, Listing *listing, Canvas canvas) {
    enum { WIDTH_FOR_REASONS = 120 };
    const Study *study = app_study(app);
    const Space *space = &study->setup.space;
    int count = study->stint_count;
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Decisions");
    if (!count) {
        draw_notice(inside, "Each decision is listed here with its settings.");
        return;
    }
    bool reasons = canvas.width >= WIDTH_FOR_REASONS;
    DecisionTable table = {
        .app = app,
        .lengths = allocate(count, sizeof(int)),
        .settings = setting_columns(space, canvas, fixed_width(app) + reasons * canvas.width / 3)};
    measure_stints(study, table.lengths);
    listing_draw(listing ? listing : &(Listing){0}, inside,
                 &(ListingSource){.rows = listing || canvas.grid->recording
                                              ? count
                                              : min_int(count, inside.height - 1),
                                  .columns = COLUMNS + table.settings.listed + reasons,
                                  .fill = fill,
                                  .context = &table,
                                  .no_selection = !listing});
    free(table.lengths);
    panel_badge(canvas, STYLE(INK_FAINT), "newest first");
    caption_hidden_settings(&table.settings, canvas);
}

void draw_decisions(const App *app, Canvas canvas) {
    draw_log(app, NULL, canvas);
}

typedef struct {
    Listing listing;
    ParallelCache parallel;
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
    Canvas top = cut_top(&canvas, canvas.height * 9 / 20);
    Canvas lines = cut_right(&top, top.width >= 120 ? top.width / 2 : 0);
    draw_timeline(app, top);
    if (lines.width)
        draw_parallel(app, &((Decisions *)state)->parallel, lines, NULL, NULL);
    Canvas why = cut_bottom(&canvas, study->stint_count ? 4 : 0);
    draw_log(app, listing, canvas);
    if (!study->stint_count)
        return;
    const Stint *stint = stint_at(study, listing->selected);
    const Trial *trial = study_find(study, stint->trial);
    bool stopped =
        trial->status == TRIAL_DROPPED && trial->note && stint->to_epoch >= trial->epochs_run;
    char *text = format_text("%s %s", reason_text(stint->reason), stopped ? trial->note : "");
    draw_wrapped(
        canvas_inset(panel_draw(&why, INK_STRONG, "Why trial %d, %s", stint->trial,
                                stint_phrase(stint->from_epoch, stint->to_epoch, true).text),
                     1, 0),
        0, STYLE(INK_TEXT), text);
    free(text);
}

static void release(void *state) {
    free(((Decisions *)state)->parallel.lines.items);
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
    .release = release,
    .actions = ACTIONS,
};
