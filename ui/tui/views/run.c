/* The Run view: a run's budget and workers, and what each trial's command printed. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/folder.h"
#include "sessions/run/log.h"
#include "ui/present/run_words.h"
#include "ui/present/spending_chart.h"
#include "ui/tui/live.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/trial_list.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>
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
    TrialList trials;
    RunOverview overview; /* with epochs, of the study at `revision` */
    int revision;
    ParallelCache parallel;
    LogTail output;
    int back, shift; /* lines scrolled up from the end, and columns to the right */
    Canvas page;     /* as last drawn */
    double read_at;
} RunView;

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
    RunView *view = app_state(app, &RUN_VIEW);
    view->back = ((LogTail *)data)->trial == view->output.trial ? view->back : 0;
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
    static const TrialColumnKind KINDS[] = {SHOW_NUMBER,   SHOW_STATUS,  SHOW_EPOCHS_RUN,
                                            SHOW_OUTCOMES, SHOW_SECONDS, SHOW_PARAMS,
                                            SHOW_FLAGS,    SHOW_END};
    RunView *view = state;
    trial_list_update(app, &view->trials, KINDS, LIST_BY_NUMBER);
    if (app_study(app)->setup.epochs &&
        (view->revision != app->revision || view->overview.outcome != app->outcome)) {
        run_overview_free(&view->overview);
        view->overview = run_overview(app_study(app), app->outcome);
        view->revision = app->revision;
    }
    bool same = view->output.trial == app->trial;
    if (jobs_running(app->jobs, &READING) || (same && view->back) ||
        (same && live_running(app->live, app->trial) &&
         seconds_now() < view->read_at + REREAD_SECONDS))
        return;
    struct stat status;
    LogTail output = {.trial = app->trial,
                      .size = -1,
                      .path = trial_log_find(app->session, app->trial, &(Error){0})};
    if (output.path && !stat(output.path, &status))
        output.size = status.st_size;
    if (same && output.size == view->output.size) {
        free(output.path);
        return;
    }
    view->read_at = seconds_now();
    jobs_start(app->jobs, &READING, &output, &view->output);
}

static void release(void *state) {
    trial_list_free(&((RunView *)state)->trials);
    free(((RunView *)state)->parallel.lines.items);
    run_overview_free(&((RunView *)state)->overview);
    release_output(&((RunView *)state)->output);
}

static int digits_of(int number) {
    return text_width(number_exact(number).text);
}

static void draw_worker(const App *app, const RunningTrial *running, Canvas row) {
    const Study *study = app_study(app);
    const Trial *trial = study_find(study, running->trial);
    int meter = row.width > 90 ? 10 : 5;
    draw_format(cut_left(&row, 8 + digits_of(study->count)), 0, 0, STYLE(INK_WARN, 0, BOLD),
                "trial %d", running->trial);
    draw_text(cut_left(&row, 8), 0, 0, STYLE(INK_TEXT), duration_numeral(running->seconds).text);
    if (running->job)
        draw_format(cut_left(&row, 14), 0, 0, STYLE(INK_DIM), "job %ld", running->job);
    if (trial && study->setup.epochs) {
        int epoch = running->to_epoch ? running->epoch : trial->epochs_run;
        int last = running->to_epoch ? running->to_epoch : trial->to_epoch;
        draw_meter(canvas_part(cut_left(&row, meter + 1), 0, 0, meter, 1), (double)epoch / last,
                   INK_WARN);
        draw_format(cut_left(&row, 12 + 2 * digits_of(study->setup.epochs)), 0, 0, STYLE(INK_TEXT),
                    "epoch %d of %d", epoch, last);
    }
    char *settings = trial ? point_write(&study->setup.space, trial->point) : NULL;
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
        draw_format(cut_left(&row, 9 + digits_of(state->workers)), 0, 0, STYLE(INK_FAINT),
                    "worker %d", running ? running->worker : i);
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
    Canvas inside = canvas_inset(panel_draw(&panel, INK_STRONG, "Run"), 1, 0);
    Phrase spent = phrase_of("  %s in %s", spent_phrase(app_study(app), progress, " of ").text,
                             duration_numeral(progress->seconds).text);
    if (progress->time)
        phrase_add(&spent, " of %s", duration_numeral(progress->time).text);
    if (progress->failed)
        phrase_add(&spent, ", %d failed", progress->failed);
    Canvas row = cut_top(&inside, 1);
    draw_text(cut_right(&row, text_width(spent.text)), 0, 0, STYLE(INK_TEXT), spent.text);
    draw_meter(row, run_share_done(progress), INK_ACCENT);
    panel_badge(panel, STYLE(state->failure.status ? INK_BAD : INK_DIM),
                state->failure.status ? "gave up"
                : state->over         ? "over"
                : app->playing        ? "running"
                                      : "paused");
    if (progress->whole_runs)
        panel_caption(panel, STYLE(INK_DIM),
                      "the command cannot be paused, so poor runs are stopped");
    if (state->failure.status)
        draw_text(cut_bottom(&inside, 1), 0, 0, STYLE(INK_BAD), error_phrase(&state->failure).text);
    for (int i = state->warning_count - 1; i >= 0 && inside.height > 1; i--)
        draw_text(cut_bottom(&inside, 1), 0, 0, STYLE(INK_WARN), state->warnings[i]);
    draw_workers(app, state, inside);
}

static void draw_output(const App *app, RunView *view, Canvas canvas) {
    const LogTail *output = &view->output;
    Canvas page = view->page = canvas_inset(
        output->trial ? panel_draw(&canvas, INK_STRONG, "Output of trial %d", output->trial)
                      : panel_draw(&canvas, INK_STRONG, "Output"),
        1, 0);
    view->back = clamp_int(view->back, 0, output->count - page.height);
    int first = max_int(output->count - page.height - view->back, 0);
    for (int y = 0; y < min_int(page.height, output->count); y++)
        draw_text(page, -view->shift, y, STYLE(INK_TEXT), output->lines[first + y]);
    if (!output->count)
        draw_notice(page, output->path || live_running(app->live, app->trial)
                              ? "The command has printed nothing."
                              : "Only a trial that a command ran has output.");
    for (int i = 0; canvas.grid->recording && i < output->count; i++)
        canvas_text_value(page, "output", number_exact(i + 1).text, output->lines[i]);
    if (view->back)
        panel_caption(canvas, STYLE(INK_WARN), "more below · End follows");
    if (!first && output->count >= MOST_LINES)
        panel_badge(canvas, STYLE(INK_WARN), "'cairn log' has the earlier lines");
}

static void draw_spending(const App *app, Axis values, Canvas canvas) {
    const Study *study = app_study(app);
    Chart *chart = app->outcome ? NULL : spending_chart(study, values);
    if (!chart) {
        draw_progress(app, canvas);
        return;
    }
    plot_chart(panel_draw(&canvas, INK_GOOD, "Best so far"), chart, LABEL_BOTH);
    caption_epochs_spent(canvas);
}

/* The best so far is on the curves' scale. */
static void draw_curves(const App *app, const RunView *view, Canvas progress, Canvas canvas) {
    const Study *study = app_study(app);
    Canvas inside =
        panel_draw(&canvas, INK_STRONG, "%s by epoch", study->setup.outcomes[app->outcome].name);
    CurvesLook look = curves_look(inside);
    look.selected = app_trial(app);
    Chart *chart = curves_chart(study, &view->overview, &look);
    if (chart) {
        draw_spending(app, plot_chart(inside, chart, LABEL_BOTH).y, progress);
    } else {
        draw_notice(inside, "The curves appear as the command reports its epochs.");
        draw_progress(app, progress);
    }
}

/* The trials and their output come first. A tall window has the results beneath them, in the rows
 * that the trials do not yet need. */
static void draw(App *app, void *state, Canvas canvas) {
    enum { ROWS_FOR_CHARTS = 26, WIDE = 120, FIXED_COLUMNS = 36, EACH_COLUMN = 11 };
    RunView *view = state;
    if (app->live)
        draw_live(app, &canvas);
    int rows = clamp_int(app_study(app)->count + 3, canvas.height * 2 / 5, canvas.height * 11 / 20);
    Canvas charts =
        cut_bottom(&canvas, canvas.height >= ROWS_FOR_CHARTS ? canvas.height - rows : 0);
    const Setup *setup = &app_study(app)->setup;
    int split =
        clamp_int(FIXED_COLUMNS + EACH_COLUMN * (setup->space.count + setup->outcome_count),
                  canvas.width * 9 / 20, canvas.width * (canvas.width >= WIDE ? 12 : 9) / 20);
    Canvas side = cut_left(&canvas, split);
    trial_list_draw(&view->trials, panel_draw(&side, INK_STRONG, "Trials"), true);
    draw_output(app, view, canvas);
    if (!charts.height)
        return;
    Canvas right = cut_right(&charts, charts.width - split);
    if (setup->epochs) {
        draw_curves(app, view, right, charts);
    } else {
        draw_parallel(app, &view->parallel, charts, NULL, NULL);
        draw_progress(app, right);
    }
}

static void select_row(App *app) {
    trial_list_key(app, &((RunView *)view_state(app))->trials);
}

static void scroll(App *app) {
    RunView *view = view_state(app);
    int stride = key_stride(&app->key, max_int(view->page.height - 1, 1));
    view->back = clamp_int(view->back - stride, 0, view->output.count);
    if (!stride)
        view->shift = clamp_int(view->shift + (key_is(&app->key, "Left") ? -1 : 1) * SHIFT_COLUMNS,
                                0, LONGEST_LINE);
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
    .name = "Run",
    .about = "What each worker is doing, and what the selected trial's command printed. p pauses "
             "and resumes: trials that are under way go on. Space starts one more. Quitting stops "
             "the trials and keeps what they have reported, and the next run carries on.",
    .suits = suits,
    .state_size = sizeof(RunView),
    .update = update,
    .draw = draw,
    .mouse = select_row,
    .release = release,
    .actions = ACTIONS,
};
