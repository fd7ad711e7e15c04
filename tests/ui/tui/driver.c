#include "tests/ui/tui/driver.h"

#include "models/support/stats.h"
#include "ui/tui/demos.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/live.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

App *screen_open(Session *session) {
    setenv("XDG_STATE_HOME", temp_path("state"), 1);
    cr_assert_eq(chdir(temp_path("")), 0);
    theme_set(256, true);
    App *app = app_new();
    app_open(app, session);
    app_update(app);
    return app;
}

App *screen_demo(const char *name) {
    App *app = screen_open(NULL);
    Setup setup = {0};
    Error error;
    cr_assert(demo_setup(name, 1, &setup, &error) && open_demo(app, name, &setup, &error), "%s",
              error.message);
    return app;
}

static Session *run_session;

void screen_run(App *app, RunOptions options) {
    Error error;
    run_session = session_open(session_path(app->session), &error);
    cr_assert(run_session && live_start(app, run_session, options, &error), "%s", error.message);
}

static void ignore(const char *warning) {
    (void)warning;
}

void screen_close(App *app) {
    Live *live = app->live;
    app_free(app);
    if (live)
        live_finish(live, &(RunProgress){0}, ignore, &(Error){0});
    session_close(run_session);
}

static void type(App *app, const char *text, const char *end) {
    while (text < end) {
        uint32_t code;
        int width;
        size_t length = text_decode(text, &code, &width);
        Key key = key_named(*text == ' ' ? "Space" : "");
        if (*text != ' ')
            memcpy(key.name, text, length);
        app_key(app, &key);
        text += length;
    }
}

void screen_keys(App *app, const char *keys) {
    for (; *keys; keys += strspn(keys, " ")) {
        if (*keys == '\'') {
            const char *end = strchr(keys + 1, '\'');
            type(app, keys + 1, end);
            keys = end + 1;
        } else {
            Key key = key_named(keys);
            app_key(app, &key);
            keys += strcspn(keys, " ");
        }
    }
}

void screen_settle(App *app) {
    for (app_update(app); jobs_state(app->jobs).kind; app_update(app))
        poll(&(struct pollfd){jobs_descriptor(app->jobs), POLLIN}, 1, -1);
}

const char *screen_text(App *app, int width, int height) {
    screen_settle(app);
    app_draw(app, width, height);
    return until_end(grid_text(&app->grid));
}

const char *screen_expect(App *app, const char *keys, const char *text) {
    screen_keys(app, keys);
    const char *screen = screen_text(app, 160, 48);
    assert_contains(screen, text);
    return screen;
}

const char *screen_await(App *app, const char *keys, const char *text) {
    double end = seconds_now() + 200;
    screen_keys(app, keys);
    while (!strstr(screen_text(app, 160, 48), text) && seconds_now() < end) {
        poll(NULL, 0, 50);
        live_serve(app);
    }
    return screen_expect(app, "", text);
}
