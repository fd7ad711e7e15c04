/* The screen without a terminal: keys in, text out. Files are made in the temporary folder. */
#pragma once

#include "sessions/run/run.h"
#include "tests/support/support.h"
#include "ui/tui/app.h"

/* Takes over `session`; NULL is the start screen. The caller frees the app. */
App *screen_open(Session *session);
App *screen_demo(const char *name);
/* Starts a live run of the app's study, which must be in a file. */
void screen_run(App *app, RunOptions options);
/* Frees the app, and ends its run if it has one. */
void screen_close(App *app);
/* Keys by our names, apart by spaces, with no wait between them. A word in 'quotes' is typed. */
void screen_keys(App *app, const char *keys);
/* Waits until every job and held key has been dealt with. */
void screen_settle(App *app);
/* The screen at this size, once settled. */
const char *screen_text(App *app, int width, int height);
/* Presses keys, and asserts that the settled 160x48 screen holds `text`. Gives that screen. */
const char *screen_expect(App *app, const char *keys, const char *text);
/* Likewise, but serves a live run until the text is there. */
const char *screen_await(App *app, const char *keys, const char *text);
