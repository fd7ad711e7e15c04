#include "ui/tui/app.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/leases.h"
#include "ui/present/wording.h"
#include "ui/tui/awaited.h"
#include "ui/tui/recent.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

App *app_new(void) {
    App *app = allocate(1, sizeof *app);
    app->jobs = jobs_new();
    app->view = &START_VIEW;
    return app;
}

static void forget_context(App *app) {
    if (app->in_context)
        study_free(app->in_context);
    if (app->context)
        list_free(app->context, app->context_count);
    app->in_context = NULL;
    app->context = NULL;
    app->context_count = 0;
}

static void close_study(App *app) {
    jobs_cancel_all(app->jobs);
    for (int i = 0; i <= MAX_VIEWS; i++) {
        if (!app->states[i])
            continue;
        const View *view = i == MAX_VIEWS ? &START_VIEW : VIEWS[i];
        if (view->release)
            view->release(app->states[i]);
        free(app->states[i]);
        app->states[i] = NULL;
    }
    if (app->session && !app->headless)
        recent_remember(app->session);
    model_release(app->model);
    cold_start_release(&app->cold);
    headroom_release(&app->headroom);
    if (app->past)
        study_free(app->past);
    forget_context(app);
    free(app->running);
    app->running = NULL;
    app->running_count = 0;
    session_close(app->session);
}

void app_discard_keys(App *app) {
    for (int i = 0; i < app->held_count; i++)
        free((char *)app->held[i].text);
    free(app->held);
    app->held = NULL;
    app->held_count = 0;
}

void app_free(App *app) {
    app_set_dialog(app, (Dialog){0});
    close_study(app);
    jobs_free(app->jobs);
    app_discard_keys(app);
    grid_free(&app->grid);
    grid_free(&app->hidden);
    free(app);
}

/* Libraries must not be torn down beneath a job that is still using them. */
static void exit_at_once(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status);
}

void app_leave(App *app) {
    if (jobs_abandon(app->jobs)) {
        close_study(app);
        on_exit(exit_at_once, NULL);
    } else {
        app_free(app);
    }
}

void app_open(App *app, Session *session) {
    close_study(app);
    *app = (App){.session = session,
                 .jobs = app->jobs,
                 .view = &START_VIEW,
                 .dialog = app->dialog,
                 .grid = app->grid,
                 .hidden = app->hidden,
                 .headless = app->headless,
                 .held = app->held,
                 .held_count = app->held_count,
                 .from_start = app->from_start};
    if (!session)
        return;
    const View *tabs[MAX_VIEWS] = {0};
    app_tabs(app, tabs);
    app->view = tabs[0];
    app_follow(app);
    if (!app->headless)
        recent_remember(session);
}

bool app_reload(App *app, Error *error) {
    Session *session = session_open(session_path(app->session), error);
    if (!session)
        return false;
    const View *view = app->view;
    app_open(app, session);
    if (!view->suits || view->suits(app))
        app->view = view;
    return true;
}

static const Study *saved_study(const App *app) {
    return app->past ? app->past : session_study(app->session);
}

static void show_position(App *app, int position) {
    app->position = position;
    app->revision++;
    if (app->in_context)
        study_free(app->in_context);
    /* A level that was undone, or is still to come, gives way to the latest trial's. */
    Words words = {(const char *const *)app->context, app->context_count};
    app->in_context = words.count && !entry_has_new_levels(&saved_study(app)->setup.space, words)
                          ? entry_study_at(saved_study(app), words, &(Error){0})
                          : NULL;
}

bool app_set_context(App *app, Words words, Error *error) {
    app_follow(app);
    Study *study = NULL;
    if (words.count && !(study = entry_study_at(saved_study(app), words, error)))
        return false;
    app->revision += study || app->in_context;
    forget_context(app);
    app->in_context = study;
    for (int i = 0; i < words.count; i++)
        APPEND(app->context, app->context_count, duplicate_text(words.items[i]));
    return true;
}

const Study *app_study(const App *app) {
    return app->in_context ?: saved_study(app);
}

SharedModel *app_model(const App *app) {
    return app->model && app->model->revision == app->revision ? app->model : NULL;
}

const Trial *app_trial(const App *app) {
    return study_find(app_study(app), app->trial);
}

const Trial *pending_trial(const App *app) {
    const Study *study = app_study(app);
    const Trial *selected = app_trial(app);
    if (selected && selected->status == TRIAL_PENDING)
        return selected;
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_PENDING)
            return &study->trials[i];
    return NULL;
}

void app_follow(App *app) {
    if (!app->session)
        return;
    if (!app->past && app->position != session_position(app->session))
        show_position(app, session_position(app->session));
    const Study *study = app_study(app);
    app->outcome = min_int(app->outcome, study->setup.outcome_count - 1);
    if (!app_trial(app)) {
        const Trial *pending = pending_trial(app)
                                   ?: study->stint_count ? NULL
                                                         : first_awaiting(study);
        app->trial = pending              ? pending->id
                     : study->stint_count ? study->stints[study->stint_count - 1].trial
                     : study->count       ? study->trials[study->count - 1].id
                                          : 0;
    }
}

void app_travel(App *app, int position) {
    Error error;
    Study *past = NULL;
    if (position > 0 && position < session_position(app->session) &&
        !(past = session_study_at(app->session, position, &error))) {
        app_report(app, false, &error);
        return;
    }
    if (app->past)
        study_free(app->past);
    app->past = past;
    position = past ? position : session_position(app->session);
    if (position != app->position)
        show_position(app, position);
    app->trial = 0;
    app_follow(app);
}

int app_tabs(const App *app, const View *tabs[MAX_VIEWS]) {
    int count = 0;
    for (int i = 0; app->session && VIEWS[i]; i++)
        if (!VIEWS[i]->suits || VIEWS[i]->suits(app))
            tabs[count++] = VIEWS[i];
    return count;
}

void *app_state(App *app, const View *view) {
    int index = 0;
    while (VIEWS[index] && VIEWS[index] != view)
        index++;
    void **state = &app->states[VIEWS[index] ? index : MAX_VIEWS];
    if (!*state)
        *state = allocate(1, view->state_size);
    return *state;
}

void *view_state(const App *app) {
    return app_state((App *)app, app->view);
}

void app_say(App *app, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->message, sizeof app->message, format, arguments);
    va_end(arguments);
    app->message_ink = ink;
}

static void say_detached(App *app, const Error *error) {
    app_say(app, INK_BAD, "%s. s saves what is shown as a new file%s", error->message,
            app->live ? "" : "; O opens the file as it is now");
}

bool app_report(App *app, bool done, const Error *error) {
    int position = app->session ? session_position(app->session) : 0;
    if (!done && app->detached)
        say_detached(app, error);
    else if (!done)
        app_say(app, INK_BAD, "%s", error_phrase(error).text);
    else if (position > app->position)
        app_say(app, INK_GOOD, "%s", session_action(app->session, position)->summary);
    else
        app_say(app, INK_DIM, "nothing changed");
    app_follow(app);
    return done;
}

void app_maximise(App *app, int panel) {
    app->maximised = panel;
    app->maximised_view = app->view;
}

void app_set_dialog(App *app, Dialog dialog) {
    if (app->dialog.data)
        app->dialog.release(app->dialog.data);
    app->dialog = dialog;
}

bool app_should_quit(App *app) {
    if (app->quit && !app->signal && app->detached && !app->warned_of_loss) {
        app->quit = false;
        app->warned_of_loss = true;
        app_set_dialog(app, (Dialog){0});
        app_discard_keys(app);
        app_say(app, INK_WARN, "what is shown is not in the file: s saves it, q leaves anyway");
    }
    return app->quit;
}

/* Takes over the list, and returns whether it is news: a run takes a trial, or dies, without a step
 * in the history. */
static bool note_running(App *app, int *trials, int count) {
    bool news =
        count >= 0 && (count != app->running_count ||
                       (count && memcmp(trials, app->running, count * sizeof *trials) != 0));
    free(news ? app->running : trials);
    if (news) {
        app->running = trials;
        app->running_count = count;
    }
    return news;
}

bool app_refresh(App *app) {
    bool changed = false;
    Error error;
    bool was_detached = app->detached;
    int *running = NULL, count = 0;
    app->detached =
        app->session && !leases_refresh(app->session, &changed, &running, &count, &error);
    bool news = note_running(app, running, count);
    if (app->detached) {
        /* It stays in view, unless something else has just been said. */
        bool due = !was_detached || !*app->message;
        if (due)
            say_detached(app, &error);
        app->playing = app->playing && app->live;
        return due;
    }
    app->warned_of_loss = false;
    if (was_detached)
        app_say(app, INK_GOOD, "the file is back");
    const Action *last =
        changed ? session_action(app->session, session_position(app->session)) : NULL;
    /* What a run reports does not push a warning or a refusal aside. */
    if (last && !(app->live && last->run))
        app_say(app, INK_TEXT, "from elsewhere: %s", last->summary);
    else if (last && !app->past &&
             (!*app->message || (app->message_ink != INK_WARN && app->message_ink != INK_BAD)))
        app_say(app, INK_GOOD, "%s", last->summary);
    app_follow(app);
    return news || changed || was_detached;
}
