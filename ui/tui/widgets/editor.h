/* One line of text being typed. */
#pragma once

#include "ui/tui/grid.h"
#include "ui/tui/key.h"

typedef struct {
    char *text;    /* owned; never NULL once set */
    size_t caret;  /* in bytes */
    bool selected; /* the text was offered, and typing replaces it */
} Editor;

void editor_set(Editor *editor, const char *text);
void editor_free(Editor *editor);
/* False if the key does not edit. */
bool editor_key(Editor *editor, const Key *key);
/* `placeholder` shows while it is empty. */
void editor_draw(const Editor *editor, Canvas canvas, bool focused, const char *placeholder);
