/* Undo, and looking or going back through the history. */
#include "ui/tui/actions/actions.h"

void undo_last(App *app) {
    Error error;
    set_playing(app, false);
    app_report(app, action_undo(app->session, &error), &error);
}

static void redo(App *app) {
    Error error;
    app_report(app, action_redo(app->session, &error), &error);
}

/* Moments at which the picture was different and that led to the study of today. */
static bool is_landmark(const Action *action) {
    return action->live && action->kind != ACTION_NOTE && !action_flips(action);
}

static int landmark_from(const App *app, int position, int direction) {
    do
        position += direction;
    while (position >= 1 && position <= session_position(app->session) &&
           !is_landmark(session_action(app->session, position)));
    return position;
}

static void scrub(App *app) {
    int last = session_position(app->session), latest = landmark_from(app, last + 1, -1);
    int direction = key_is(&app->key, "[ {") ? -1 : 1,
        position = app->past ? app->position : latest;
    for (int steps = key_is(&app->key, "{ }") ? 10 : 1; steps > 0 && position <= last; steps--)
        position = landmark_from(app, position, direction);
    app_travel(app, position >= latest ? 0 : position < 1 ? 1 : position);
}

static const char *unless_past(const App *app) {
    return app->past ? NULL : "first go back with [ to the moment that you want";
}

void rewind_study(App *app, int position) {
    Error error;
    app_travel(app, 0);
    app_report(app, action_rewind(app->session, position, &error), &error);
}

static void rewind_here(App *app) {
    rewind_study(app, app->position);
}

static const char *unless_detached(const App *app) {
    if (!app->detached)
        return "what is shown is what the file holds";
    return app->live ? "a run is attached to this screen: q leaves" : NULL;
}

static void reload(App *app) {
    Error error;
    if (app_reload(app, &error))
        app_say(app, INK_GOOD, "opened the file as it is now");
    else
        app_report(app, false, &error);
}

const KeyAction HISTORY_ACTIONS[] = {
    {"redo", "U C-r", "take back the last undo", redo, NULL, CHANGES},
    {"scrub", "[ ] { }", "see the study a step earlier or later; { } go ten", scrub, NULL, WAITS,
     "scrub"},
    {"rewind", "R", "make the past moment that is shown the present", rewind_here, unless_past,
     WAITS, "rewind to here"},
    {"reload", "O", "open the file as it is now, after another program replaced it", reload,
     unless_detached, WAITS, "reload"},
    {0},
};
