/* Does everything that cairn does on several threads, for ThreadSanitizer to watch. It is a plain
 * program because Criterion cannot start under that. */
#include "core/model/model.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "models/support/workers.h"
#include "ui/tui/demos.h"
#include "ui/tui/dispatch.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, TASKS = 64, POINTS = 600 };

static void must(bool ok, const char *what) {
    if (!ok) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void together(void *(*run)(void *), void *shared) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        must(thread_start(&threads[i], run, shared), "starting a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void count_cell(void *row, int index) {
    ((int *)row)[index]++;
}

static void count_row(void *cells, int index) {
    parallel_for(TASKS, count_cell, (int *)cells + index * TASKS);
}

static void *nest_tasks(void *unused) {
    int cells[TASKS * TASKS] = {0};
    for (int round = 0; round < 20; round++)
        parallel_for(TASKS, count_row, cells);
    for (int i = 0; i < COUNT_OF(cells); i++)
        must(cells[i] == 20, "each task runs once");
    return unused;
}

static Session *demo_after(const char *name, int batch) {
    Setup setup = {0};
    Error error;
    must(demo_setup(name, 1, &setup, &error), error.message);
    Session *session = session_create(NULL, &setup, NULL, 0, &error);
    setup_free(&setup);
    Asked asked;
    must(session && action_ask(session, 0, &(Request){.count = batch}, &asked, &error),
         error.message);
    for (int i = 0; i < asked.count; i++)
        must(action_measure(session, asked.ids[i], &error), error.message);
    return session;
}

static void *read_model(void *model) {
    double points[POINTS * MAX_PARAMS] = {0}, means[POINTS];
    Prediction prediction;
    Proposals proposals;
    Error error;
    model_means(model, 0, points, POINTS, means);
    must(model_best(model, 0, points, &prediction), "a best point");
    must(model_predict(model, 0, 0, points, &prediction), "a prediction");
    must(model_suggest(model, &(Request){.count = 2}, &proposals, &error), error.message);
    proposals_free(&proposals);
    if (model_snapshot(model))
        snapshot_predict(model_snapshot(model), 0, points, POINTS, (Posterior[POINTS]){0});
    return NULL;
}

static void *read_thaw_snapshot(void *snapshot) {
    ThawForecast forecast;
    Proposals proposals;
    Error error;
    thaw_snapshot_forecast(snapshot, 1, NULL, &forecast);
    must(thaw_snapshot_suggest(snapshot, &proposals, &error), error.message);
    proposals_free(&proposals);
    return NULL;
}

static void share_model(const Study *study) {
    Model *model = model_fit(study);
    together(read_model, model);
    model_free(model);
}

static void share_freeze_thaw(const Study *study) {
    share_model(study);
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &(Error){0});
    must(snapshot, "a freeze-thaw snapshot");
    together(read_thaw_snapshot, snapshot);
    thaw_snapshot_free(snapshot);
}

static void press(App *app, const char *name) {
    Key key = key_named(name);
    app_key(app, &key);
    app_update(app);
    app_draw(app, 100, 30);
}

/* Draws all the while, as the spinner makes the real screen do. */
static void settle(App *app) {
    while (jobs_state(app->jobs).kind) {
        poll(&(struct pollfd){jobs_descriptor(app->jobs), POLLIN}, 1, 200);
        app_update(app);
        app_draw(app, 100, 30);
    }
}

/* On each tab a step and an undo overtake the jobs under way. Takes over `session`. */
static void use_screen(Session *session) {
    App *app = app_new();
    app_open(app, session);
    const View *tabs[MAX_VIEWS];
    for (int tab = 0, count = app_tabs(app, tabs); tab < count; tab++) {
        int position = session_position(session);
        app->view = tabs[tab];
        press(app, "Right");
        press(app, "n");
        press(app, "u");
        settle(app);
        must(session_position(session) > position, "the keys change the study");
    }
    press(app, "n");
    app_free(app);
}

int main(int argc, char **argv) {
    (void)argc;
    workers_start(argv);
    workers_set(THREADS);
    theme_set(256, true);
    together(nest_tasks, NULL);

    Session *plain = demo_after("branin", 12);
    share_model(session_study(plain));
    use_screen(plain);

    Session *curves = demo_after("curves-easy", 12);
    share_freeze_thaw(session_study(curves));
    use_screen(curves);
    puts("The threads ran without a race.");
    return 0;
}
