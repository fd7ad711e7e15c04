/* The built-in problems, as `cairn demo` and the start screen offer them. */
#pragma once

#include "ui/tui/app.h"

typedef struct {
    const char *name, *about;
} Demo;

int demo_count(void);
Demo demo_at(int index);
/* The name of the problem that a demo shows. */
const char *demo_problem(const char *name);
/* So many of the first show every kind of demo. */
int demo_highlights(void);

/* Fills an empty setup with the demo of that name. The message lists the names. */
bool demo_setup(const char *name, uint64_t seed, Setup *setup, Error *error);
/* As app_open(), and says how to begin. */
void show_new_study(App *app, Session *session);
/* Shows a new study of a built-in problem or a formula, with no file, and frees the setup. Without
 * noise, its results are known to be exact. */
bool open_in_memory(App *app, Setup *setup, Error *error);
/* The same, for the setup of the demo of that name. A race starts at once. */
bool open_demo(App *app, const char *name, Setup *setup, Error *error);
