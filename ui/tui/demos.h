/* The built-in problems, as `cairn demo` and the start screen offer them. */
#pragma once

#include "ui/tui/app.h"

typedef struct {
    const char *name, *about;
} Demo;

int demo_count(void);
Demo demo_at(int index);

/* Fills an empty setup with the demo of that name. The message lists the names. */
bool demo_setup(const char *name, uint64_t seed, Setup *setup, Error *error);
/* Opens a study of `setup`, and frees the setup. A NULL path keeps it in memory. */
bool open_new_study(App *app, const char *path, Setup *setup, Error *error);
/* The same in memory, for the setup of the demo of that name. A race starts at once. */
bool open_demo(App *app, const char *name, Setup *setup, Error *error);
/* For a study whose user has named none. */
uint64_t fresh_seed(void);
