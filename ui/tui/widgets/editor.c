#include "ui/tui/widgets/editor.h"

#include "models/support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unigbrk.h>

enum { MAX_LINE = 1 << 17 };

void editor_set(Editor *editor, const char *text) {
    char *copy = duplicate_text(text ? text : "");
    free(editor->text);
    *editor = (Editor){.text = copy, .caret = strlen(copy), .selected = *copy != 0};
}

void editor_free(Editor *editor) {
    free(editor->text);
    *editor = (Editor){0};
}

/* These move by a character as it is seen, with its combining marks. */
static size_t after(const char *text, size_t at) {
    const uint8_t *start = (const uint8_t *)text + at;
    enum { LONGEST = 256 };
    return *start ? at + (u8_grapheme_next(start, start + strnlen(text + at, LONGEST)) - start)
                  : at;
}

/* Not u8_grapheme_prev(), which crashes at the start of a text in libunistring 1.0. */
static size_t before(const char *text, size_t at) {
    size_t last = 0;
    for (size_t next; (next = after(text, last)) < at;)
        last = next;
    return last;
}

static size_t word_before(const char *text, size_t at) {
    while (at > 0 && text[at - 1] == ' ')
        at--;
    while (at > 0 && text[at - 1] != ' ')
        at--;
    return at;
}

static void replace(Editor *editor, size_t from, size_t to, const char *with) {
    size_t length = strlen(editor->text);
    if (editor->selected) {
        from = 0;
        to = length;
    }
    if (*with && length + strlen(with) > MAX_LINE)
        return;
    char *text = format_text("%.*s%s%s", (int)from, editor->text, with, editor->text + to);
    free(editor->text);
    editor->text = text;
    editor->caret = from + strlen(with);
}

bool editor_key(Editor *editor, const Key *key) {
    const char *text = editor->text, *typed = key_text(key);
    size_t caret = editor->caret;
    if (typed) {
        replace(editor, caret, caret, typed);
    } else if (key_is(key, "Backspace")) {
        editor->selected = false;
        replace(editor, before(text, caret), caret, "");
    } else if (key_is(key, "Delete C-d")) {
        replace(editor, caret, after(text, caret), "");
    } else if (key_is(key, "C-u C-w")) {
        replace(editor, key_is(key, "C-u") ? 0 : word_before(text, caret), caret, "");
    } else if (key_is(key, "C-k")) {
        replace(editor, caret, strlen(text), "");
    } else if (key_is(key, "Left Right")) {
        editor->caret = (key_is(key, "Left") ? before : after)(text, caret);
    } else if (key_is(key, "Home C-a End C-e")) {
        editor->caret = key_is(key, "Home C-a") ? 0 : strlen(text);
    } else {
        return false;
    }
    editor->selected = false;
    return true;
}

void editor_draw(const Editor *editor, Canvas canvas, bool focused, const char *placeholder) {
    draw_fill(canvas, ' ', STYLE(0, focused ? INK_FIELD : INK_SHADE));
    if (!*editor->text && placeholder)
        draw_text(canvas, 0, 0, STYLE(INK_FAINT), placeholder);
    int caret = text_width(editor->text) - text_width(editor->text + editor->caret);
    int start = focused && caret > canvas.width - 2 ? canvas.width - 2 - caret : 0;
    bool selected = focused && editor->selected;
    draw_text(canvas, start, 0,
              STYLE(INK_STRONG, selected ? INK_CHOSEN : 0, selected ? UNDERLINED : 0),
              editor->text);
    Cell *cell = canvas_cell(canvas, start + caret, 0);
    if (focused && cell)
        cell->style = STYLE(INK_PAPER, INK_ACCENT, LIT);
}
