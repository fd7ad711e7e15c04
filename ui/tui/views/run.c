/* The Run view: a run's budget and workers, and what each trial's command printed. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/folder.h"
#include "sessions/run/log.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_LINES = 2000, LONGEST_LINE = 2000, SHIFT_COLUMNS = 16 };

/* The end of one trial's log, as it was at `size` bytes. */
typedef struct {
    int trial;
    long size; /* -1 if there is no log */
    char *path;
    char **lines;
    int count;
} LogTail;

typedef struct {
    Listing trials;
    LogTail output;
    int back, shift; /* lines scrolled up from the end, and columns to the right */
    Canvas page;     /* as last drawn */
    double read_at;
} Watch;

static void keep_line(void *context, const char *line) {
    LogTail *output = context;
    APPEND(output->lines, output->count, format_text("%.*s", LONGEST_LINE, line));
}

static void read_output(void *data, Progress *progress) {
    (void)progress;
    LogTail *output = data;
    Error error;
    if (output->path && !log_read(output->path, 0, MOST_LINES, keep_line, output, &error))
        keep_line(output, error.message);
}

static void adopt_output(App *app, void *data) {
    Watch *watch = app_state(app, &RUN_VIEW);
    watch->back = ((LogTail *)data)->trial == watch->output.trial ? watch->back : 0;
}

static void release_output(void *data) {
    LogTail *output = data;
    for (int i = 0; i < output->count; i++)
        free(output->lines[i]);
    free(output->lines);
    free(output->path);
}

static const JobKind READING = {.label = "reading the output",
                                .size = sizeof(LogTail),
                                .work = read_output,
                                .finish = adopt_output,
                                .release = release_output};

/* A log that keeps growing is read a few times a second, and not while it is scrolled back. */
static void update(App *app, void *state) {
    static const double REREAD_SECONDS = 0.2;
    Watch *watch = state;
    const Study *study = app_study(app);
    watch->trials.rows = study->count;
    if (app_trial(app))
        watch->trials.selected = (int)(app_trial(app) - study->trials);
    bool same = watch->output.trial == app->trial;
    if (jobs_running(app->jobs, &READING) || (same && watch->back) ||
        (same && live_running(app->live, app->trial) &&
         seconds_now() < watch->read_at + REREAD_SECONDS))
        return;
    struct stat status;
    LogTail output = {app->trial, -1, trial_log_find(app->session, app->trial, &(Error){0})};
    if (output.path && !stat(output.path, &status))
        output.size = status.st_size;
    if (same && output.size == watch->output.size) {
        free(output.path);
        return;
    }
    watch->read_at = seconds_now();
    jobs_start(app->jobs, &READING, &output, &watch->output);
}

static void release(void *state) {
    release_output(&((Watch *)state)->output);
}

static void draw_worker(const App *app, const RunningTrial *running, Canvas row) {
    const Trial *trial = study_find(app_study(app), running->trial);
    draw_format(cut_left(&row, 12), 0, 0, STYLE(INK_WARN, 0, BOLD), "trial %d", running->trial);
    draw_text(cut_left(&row, 8), 0, 0, STYLE(INK_TEXT), duration_numeral(running->seconds).text);
    if (running->job)
        draw_format(cut_left(&row, 14), 0, 0, STYLE(INK_BLUE), "job %ld", running->job);
    if (trial && app_study(app)->setup.epochs) {
        int epoch = running->to_epoch ? running->epoch : trial->epochs_run;
        int last = running->to_epoch ? running->to_epoch : trial->to_epoch;
        draw_meter(canvas_part(cut_left(&row, 11), 0, 0, 10, 1), (double)epoch / last, INK_WARN);
        draw_format(cut_left(&row, 18), 0, 0, STYLE(INK_TEXT), "epoch %d of %d", epoch, last);
    }
    char *settings = trial ? point_write(&app_study(app)->setup.space, trial->point) : NULL;
    draw_text(row, 0, 0, STYLE(INK_DIM), settings ? settings : "");
    free(settings);
}

/* Where not all fit, the idle ones are left out. */
static void draw_workers(const App *app, const LiveState *state, Canvas canvas) {
    const RunProgress *progress = &state->progress;
    bool all = state->workers <= canvas.height;
    for (int i = 0; i < (all ? state->workers : progress->running_count); i++) {
        const RunningTrial *running = all ? NULL : &progress->running[i];
        for (int k = 0; all && k < progress->running_count; k++)
            running = progress->running[k].worker == i ? &progress->running[k] : running;
        Canvas row = cut_top(&canvas, 1);
        draw_format(cut_left(&row, 11), 0, 0, STYLE(INK_FAINT), "worker %d",
                    running ? running->worker : i);
        if (running)
            draw_worker(app, running, row);
        else
            draw_text(row, 0, 0, STYLE(INK_FAINT), "idle");
    }
}

static void draw_live(const App *app, Canvas *canvas) {
    const LiveState *state = live_state(app->live);
    const RunProgress *progress = &state->progress;
    int notes = state->warning_count + (state->failure.status != STATUS_OK);
    int rows = min_int(state->workers + notes, canvas->height / 3);
    Canvas panel = cut_top(canvas, rows + 3);
    Canvas inside = canvas_inset(panel_draw(panel, INK_ACCENT, "Run"), 1, 0);
    Phrase tally = phrase_of("  %d of %d %s in %s", progress->spent, progress->budget,
                             budget_unit(app_study(app)), duration_numeral(progress->seconds).text);
    if (progress->failed)
        phrase_add(&tally, ", %d failed", progress->failed);
    Canvas row = cut_top(&inside, 1);
    draw_text(cut_right(&row, text_width(tally.text)), 0, 0, STYLE(INK_TEXT), tally.text);
    draw_meter(row, (double)progress->spent / max_int(progress->budget, 1), INK_ACCENT);
    panel_badge(panel, STYLE(state->failure.status ? INK_BAD : INK_DIM),
                state->failure.status ? "gave up"
                : state->over         ? "over"
                : app->playing        ? "running"
                                      : "paused");
    if (state->failure.status)
        draw_text(cut_bottom(&inside, 1), 0, 0, STYLE(INK_BAD), state->failure.message);
    for (int i = state->warning_count - 1; i >= 0 && inside.height > 1; i--)
        draw_text(cut_bottom(&inside, 1), 0, 0, STYLE(INK_WARN), state->warnings[i]);
    draw_workers(app, state, inside);
}

enum { COLUMN_TRIAL, COLUMN_STATE, COLUMN_RESULT, COLUMNS };

static void fill(const void *context, int row, int column, Item *item) {
    const App *app = context;
    const Study *study = app_study(app);
    const Trial *trial = &study->trials[row];
    item->right = column != COLUMN_STATE;
    if (column == COLUMN_TRIAL)
        item_set(item, INK_DIM, "%d", trial->id);
    else if (column == COLUMN_STATE)
        item_set(item, status_ink(trial->status), "%s",
                 !app->past && live_running(app->live, trial->id)
                     ? "running"
                     : trial_status_name(trial->status));
    else
        item_set(item, INK_TEXT, "%s",
                 value_numeral(trial_result(&study->setup, trial, app->outcome, NULL)).text);
}

static void draw_output(const App *app, Watch *watch, Canvas canvas) {
    const LogTail *output = &watch->output;
    Canvas page = watch->page = canvas_inset(
        output->trial ? panel_draw(canvas, INK_BRIGHT, "Output of trial %d", output->trial)
                      : panel_draw(canvas, INK_BRIGHT, "Output"),
        1, 0);
    watch->back = clamp_int(watch->back, 0, output->count - page.height);
    int first = max_int(output->count - page.height - watch->back, 0);
    for (int y = 0; y < min_int(page.height, output->count); y++)
        draw_text(page, -watch->shift, y, STYLE(INK_TEXT), output->lines[first + y]);
    if (!output->count)
        draw_notice(page, output->path || live_running(app->live, app->trial)
                              ? "The command has printed nothing."
                              : "Only a trial that a command ran has output.");
    if (watch->back)
        panel_caption(canvas, STYLE(INK_WARN), "more below · End follows");
    if (!first && output->count >= MOST_LINES)
        panel_badge(canvas, STYLE(INK_WARN), "'cairn log' has the earlier lines");
}

static void draw(App *app, void *state, Canvas canvas) {
    Watch *watch = state;
    if (app->live)
        draw_live(app, &canvas);
    Canvas side = cut_left(&canvas, min_int(canvas.width / 3 + 2, 40));
    if (side.height >= 28)
        draw_progress(app, cut_bottom(&side, 12));
    listing_draw(&watch->trials, panel_draw(side, INK_BRIGHT, "Trials"),
                 &(ListingSource){app_study(app)->count, COLUMNS, fill, app, .no_heading = true});
    draw_output(app, watch, canvas);
}

static void select_row(App *app) {
    Listing *trials = &((Watch *)view_state(app))->trials;
    if (listing_key(trials, &app->key) && trials->rows)
        app->trial = app_study(app)->trials[trials->selected].id;
}

static void scroll(App *app) {
    Watch *watch = view_state(app);
    int stride = key_stride(&app->key, max_int(watch->page.height - 1, 1));
    watch->back = clamp_int(watch->back - stride, 0, watch->output.count);
    if (!stride)
        watch->shift = clamp_int(
            watch->shift + (key_is(&app->key, "Left") ? -1 : 1) * SHIFT_COLUMNS, 0, LONGEST_LINE);
}

static bool suits(const App *app) {
    return app->live || runs_exist(app->session);
}

static const KeyAction ACTIONS[] = {
    {"select", "Up Down", "select a trial, and show its output", select_row, NULL, 0, "trial"},
    {"scroll", "PageUp PageDown Home End WheelUp WheelDown Left Right", "scroll the output", scroll,
     NULL, 0, "scroll"},
    {0},
};

const View RUN_VIEW = {
    "Run",
    "What each worker is doing, and what the selected trial's command printed. p pauses and "
    "resumes: trials that are under way go on. Space starts one more. Quitting stops the trials "
    "and keeps what they have reported, and the next run carries on.",
    suits,
    sizeof(Watch),
    update,
    draw,
    select_row,
    release,
    ACTIONS,
};
