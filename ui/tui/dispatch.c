#include "ui/tui/dispatch.h"

#include "models/support/memory.h"
#include "ui/tui/actions/actions.h"

#include <stdlib.h>
#include <string.h>

/* Before this, Escape was typed ahead like any other key; after it, it is meant for the job. */
static const double NOTICED_SECONDS = 1;

/* Likewise for q, which then leaves without the suggestion. */
static const double QUIT_SECONDS = 0.25;

const ActionGroup SHARED_ACTIONS[] = {
    {"Optimise", STEP_ACTIONS},
    {"The selected trial", TRIAL_ACTIONS},
    {"History", HISTORY_ACTIONS},
    {"The study", SETUP_ACTIONS},
    {"Files", FILE_ACTIONS},
    {"Anywhere", GENERAL_ACTIONS},
    {0},
};

int dispatch_groups(const App *app, ActionGroup groups[MAX_GROUPS]) {
    int count = 0;
    if (app->view->actions)
        groups[count++] = (ActionGroup){app->view->name, app->view->actions};
    for (const ActionGroup *group = SHARED_ACTIONS; group->title; group++)
        if (app->session || group->actions == GENERAL_ACTIONS)
            groups[count++] = *group;
    return count;
}

static const KeyAction *action_for(const App *app, const Key *key) {
    ActionGroup groups[MAX_GROUPS];
    int count = dispatch_groups(app, groups);
    for (int i = 0; i < count; i++)
        for (const KeyAction *action = groups[i].actions; action->name; action++)
            if (key_is(key, action->keys))
                return action;
    return NULL;
}

bool dispatch_shadowed(const App *app, const KeyAction *action) {
    Key key = key_named(action->keys);
    return key.name[0] && action_for(app, &key) != action;
}

const char *dispatch_refusal(App *app, const KeyAction *action) {
    const char *refusal = action->flags & CHANGES ? unless_changeable(app) : NULL;
    if (!refusal && action->unavailable)
        refusal = action->unavailable(app);
    return refusal;
}

void dispatch_action(App *app, const KeyAction *action) {
    const char *refusal = dispatch_refusal(app, action);
    if (refusal)
        app_say(app, INK_WARN, "%s", refusal);
    else
        action->run(app);
}

/* A message of several lines is a panel of remarks. Any key closes it, and only these do no more.
 */
static bool read_remarks(App *app, const Key *key) {
    char *second =
        app->message_ink == INK_ACCENT && !app->dialog.data ? strchr(app->message, '\n') : NULL;
    if (!second || !key_is(key, "Enter Escape Down WheelDown"))
        return false;
    if (key_is(key, "Enter Escape"))
        app->message[0] = 0;
    else if (strchr(second + 1, '\n'))
        memmove(app->message, second + 1, strlen(second));
    return true;
}

static void act(App *app, const Key *key) {
    if (read_remarks(app, key))
        return;
    const KeyAction *action = action_for(app, key);
    app->key = *key;
    app->key.text = NULL;
    app->message[0] = 0;
    /* A view's actions rely on its state fitting the study, which the last key may have changed. */
    if (app->view->update)
        app->view->update(app, app_state(app, app->view));
    if (app->dialog.data && key_is(key, "Escape"))
        app_set_dialog(app, (Dialog){0});
    else if (app->dialog.data)
        app->dialog.key(app, app->dialog.data, key);
    else if (action)
        dispatch_action(app, action);
    else if (key->kind == KEY_PASTED)
        app_say(app, INK_WARN, "pasted text needs somewhere to go: open a form first");
    else if (key->kind != KEY_PRESSED && app->view->mouse)
        app->view->mouse(app);
    if (app->view != app->maximised_view)
        app_maximise(app, 0);
    app_follow(app);
}

static bool must_wait(const App *app, const Key *key) {
    const KeyAction *action = app->dialog.data ? NULL : action_for(app, key);
    /* On the start screen, every key is meant for the study that is being made. */
    bool waits = !app->session || (action && action->flags & (CHANGES | WAITS));
    return waits && jobs_state(app->jobs).holds_keys;
}

void app_key(App *app, const Key *key) {
    const char *clicked =
        key->kind == KEY_CLICKED ? grid_hotspot(&app->grid, key->x, key->y) : NULL;
    Key meant = clicked ? key_named(clicked) : *key;
    meant.x = key->x;
    meant.y = key->y;
    if (app->quit)
        return;
    if (key_is(&meant, "Escape") && jobs_state(app->jobs).seconds > NOTICED_SECONDS)
        app_discard_keys(app);
    JobsState jobs = jobs_state(app->jobs);
    if (key_is(&meant, "q") && !app->held_count && !app->dialog.data && jobs.holds_keys &&
        jobs.kind->on_request && jobs.seconds > QUIT_SECONDS)
        jobs_cancel(app->jobs, jobs.kind);
    if (app->held_count || must_wait(app, &meant)) {
        meant.text = duplicate_text(meant.text);
        APPEND(app->held, app->held_count, meant);
    } else {
        act(app, &meant);
    }
}

static void act_on_held_keys(App *app) {
    while (app->held_count && !app->quit && !must_wait(app, &app->held[0])) {
        Key key = app->held[0];
        memmove(app->held, app->held + 1, --app->held_count * sizeof key);
        act(app, &key);
        free((char *)key.text);
    }
}

void app_update(App *app) {
    jobs_collect(app->jobs, app);
    act_on_held_keys(app);
    app_follow(app);
    if (app->session && !app_model(app))
        model_start_fitting(app->jobs, app->session, app_study(app), app->revision, &app->model);
    if (app->session)
        cold_start_update(app->jobs, app_study(app), &app->cold);
    if (app->view->update)
        app->view->update(app, app_state(app, app->view));
    if (!app->headless)
        headroom_update(app->jobs, app_model(app), &app->headroom);
    play_on(app);
}
