/* The screen's delays, written to /dev/null, on a study in a file. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "ui/tui/app.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/terminal.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 160, HEIGHT = 48, REPEATS = 9 };
enum { FIRST_FRAME, PANELS, CHOICES, CURSOR, TAB, MEASURES };

typedef struct {
    double wall, cpu, own; /* `own` is the CPU time of the thread that reads keys */
} Moment;

typedef struct {
    double wall[MEASURES][REPEATS], cpu[MEASURES][REPEATS];
} Timings;

static Moment now(void) {
    struct timespec own;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return (Moment){seconds_now(), bench_cpu_seconds(),
                    (double)own.tv_sec + 1e-9 * (double)own.tv_nsec};
}

/* A key's frame does not wait for the work that the key starts in the background. */
static void record(Timings *timings, int measure, int repeat, Moment start) {
    Moment end = now();
    timings->wall[measure][repeat] = 1e3 * (end.wall - start.wall);
    timings->cpu[measure][repeat] =
        1e3 * (measure == CURSOR ? end.own - start.own : end.cpu - start.cpu);
}

static void show(App *app) {
    app_update(app);
    app_draw(app, WIDTH, HEIGHT);
    terminal_show(&app->grid);
}

static void press(App *app, const char *name) {
    Key key = key_named(name);
    app_key(app, &key);
    show(app);
}

/* In a large study that is a rough map, which is refined before the choices are marked. */
static bool is_redrawn(App *app) {
    const Slice *slice = surfaces_of(app)->slice;
    return slice && slice->model == app_model(app);
}

static void await(App *app, bool only_panels) {
    while (jobs_state(app->jobs).kind && !(only_panels && is_redrawn(app))) {
        poll(&(struct pollfd){jobs_descriptor(app->jobs), POLLIN}, 1, -1);
        show(app);
    }
}

/* One run in ten is trained to the end, and the others for a few epochs. */
static void train(const Setup *setup, Trial *trial, Random *random) {
    double level = 3.4 - fabs(problem_find("hartmann6")->value(trial->point, 6));
    trial->epochs_run = trial->epochs_spent = trial->id % 10 ? 1 + trial->id % 4 : setup->epochs;
    trial->status = trial->id % 10 ? TRIAL_FROZEN : TRIAL_DONE;
    for (int epoch = 1; epoch <= trial->epochs_run; epoch++)
        trial_set_epoch(trial, epoch, level + 2.0 / epoch + 0.05 * random_uniform(random));
}

static void make_study(const char *path, int count, int epochs) {
    Setup setup = {0};
    problem_setup(problem_find("hartmann6"), &setup);
    if (epochs) {
        free(setup.problem);
        setup.problem = NULL;
        setup.epochs = epochs;
        setup.outcomes[0].goal = GOAL_MINIMIZE;
    }
    Study *study = study_new(&setup);
    Random random = random_seeded(1, 0);
    for (int id = 1; id <= count; id++) {
        double point[6];
        for (int i = 0; i < COUNT_OF(point); i++)
            point[i] = random_uniform(&random);
        Trial *trial = study_add(study, id, point);
        trial->status = TRIAL_DONE;
        if (epochs)
            train(&study->setup, trial, &random);
        else
            trial->values[0] = problem_measure(&study->setup, trial);
    }
    session_close(session_create(path, &study->setup, study->trials, count, &(Error){0}));
    study_free(study);
}

/* It opens on the profiles, and the slice is the next page. */
static void time_once(const char *path, bool slice, Timings *timings, int repeat) {
    Moment start = now();
    App *app = app_new();
    app_open(app, session_open(path, &(Error){0}));
    terminal_forget();
    show(app);
    record(timings, FIRST_FRAME, repeat, start);
    if (slice)
        press(app, "v");
    await(app, false);
    press(app, "n");
    await(app, false);
    press(app, "Enter");
    press(app, "0");

    start = now();
    press(app, "Enter");
    await(app, true);
    record(timings, PANELS, repeat, start);
    await(app, false);
    record(timings, CHOICES, repeat, start);

    const char *keys[MEASURES] = {[CURSOR] = "Right", [TAB] = "2"};
    for (int measure = CURSOR; measure <= TAB; measure++) {
        start = now();
        press(app, keys[measure]);
        record(timings, measure, repeat, start);
    }
    app_free(app);
}

static void time_study(const char *folder, int trials, bool slice) {
    static const char *const NAMES[MEASURES] = {
        "open to first frame", "result to all panels redrawn",
        "  and to every rule's choice marked", "cursor key to frame", "show the table of trials"};
    char *path = format_text("%s/%d.cairn", folder, trials);
    make_study(path, trials, 0);
    Timings timings;
    int repeats = trials > 1000 ? 3 : REPEATS;
    for (int repeat = 0; repeat < repeats; repeat++)
        time_once(path, slice, &timings, repeat);
    for (int i = slice ? PANELS : 0; i < (slice ? TAB : MEASURES); i++)
        printf("%-36s %7d %10.1f %10.1f\n",
               phrase_of("%s%s", slice && i != CHOICES ? "slice: " : "", NAMES[i]).text, trials,
               bench_median(timings.wall[i], repeats), bench_median(timings.cpu[i], repeats));
    unlink(path);
    free(path);
}

/* Each key is timed to its own frame, which is all that could hold up the next key. */
static void time_keys(const char *folder, int trials, int epochs, const char *const (*keys)[2]) {
    char *path = format_text("%s/keys.cairn", folder);
    make_study(path, trials, epochs);
    App *app = app_new();
    app_open(app, session_open(path, &(Error){0}));
    show(app);
    for (; **keys; keys++) {
        Timings timings;
        for (int repeat = 0; repeat < 3; repeat++) {
            await(app, false);
            Moment start = now();
            press(app, (*keys)[0]);
            record(&timings, 0, repeat, start);
        }
        printf("%-36s %7d %10.1f %10.1f\n", (*keys)[1], trials, bench_median(timings.wall[0], 3),
               bench_median(timings.cpu[0], 3));
    }
    app_free(app);
    unlink(path);
    free(path);
}

/* The runs have 1,000 and 10,000 values in all. */
static void time_other_views(const char *folder) {
    static const char *const CURVES[][2] = {{"Down", "curves: select a run"},
                                            {"Right", "curves: look at a candidate"},
                                            {"n", "curves: ask"},
                                            {"[", "curves: scrub back"},
                                            {"3", "curves: show the decisions"},
                                            {0}};
    static const char *const INSIGHT[][2] = {
        {"3", "insight: show it"}, {"-", "insight: select a trial"}, {0}};
    for (int scale = 1; scale <= 10; scale += 9)
        time_keys(folder, 137 * scale, 50, CURVES);
    time_keys(folder, 50, 0, INSIGHT);
    time_keys(folder, 10000, 0, INSIGHT);
}

BENCHMARK(screen, "delays on a 160x48 screen, in 6 dimensions") {
    char folder[] = "/tmp/cairn-bench-XXXXXX";
    FILE *nowhere = fopen("/dev/null", "we");
    Error error = {.message = "cannot make a temporary folder"};
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("COLORTERM", "truecolor", 1);
    unsetenv("NO_COLOR");
    /* With nowhere to keep it, the list of recent studies is left alone. */
    setenv("XDG_STATE_HOME", "/dev/null", 1);
    if (!nowhere || !mkdtemp(folder) || !terminal_open(nowhere, &error)) {
        puts(error.message);
        return;
    }
    printf("%-36s %7s %10s %10s   (medians; %d threads)\n", "", "trials", "wall ms", "CPU ms",
           workers_count());
    const int sizes[] = {50, 500, 10000};
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++)
        time_study(folder, sizes[i / 2], i % 2);
    time_other_views(folder);
    terminal_close();
    fclose(nowhere);
    rmdir(folder);
}
