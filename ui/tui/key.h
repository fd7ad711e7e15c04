/* What the user did, in our own terms. */
#pragma once

#include <stdbool.h>

typedef enum { KEY_PRESSED, KEY_PASTED, KEY_CLICKED, KEY_DRAGGED } KeyKind;

typedef struct {
    KeyKind kind;
    /* "n", "é", "Space", "Enter", "Escape", "Up", "S-Left", "C-r", "PageUp", "WheelUp"; or "". */
    char name[16];
    const char *text; /* what was pasted; lent for the call */
    int x, y;         /* the mouse's place on the grid */
} Key;

/* The first, if `name` lists several. */
Key key_named(const char *name);
/* Whether it is one of `names`, which are apart by spaces. */
bool key_is(const Key *key, const char *names);
/* What it types or pastes, or NULL. */
const char *key_text(const Key *key);
/* How far it moves a selection in a list that shows `page` rows; 0 if it does not. */
int key_stride(const Key *key, int page);
