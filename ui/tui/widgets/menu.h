/* A dialog that picks one of a list, narrowed by what is typed. */
#pragma once

#include "ui/tui/app.h"

typedef struct {
    const char *name;
    const char *detail; /* may be NULL, as may `key` */
    const char *key;
    bool faint;
    const void *value; /* for `choose`, as is `number` */
    int number;
} MenuItem;

typedef struct Menu Menu;

/* Shows an empty menu, which the app owns. It has closed by the time `choose` is called, and the
 * item has then lost its texts. */
Menu *menu_open(App *app, const char *title, void (*choose)(App *app, const MenuItem *item));
/* Copies the item's texts. */
void menu_add(Menu *menu, MenuItem item);
