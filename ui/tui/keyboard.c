#include "ui/tui/keyboard.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termkey.h>

enum { PASTE_BEGIN = 200, PASTE_END = 201, MAX_PASTE = 1 << 16 };
static const double ESCAPE_SECONDS = 0.05, PASTE_SECONDS = 2;

struct Keyboard {
    TermKey *termkey;
    void (*deliver)(void *, const Key *);
    void *context;
    double deadline;
    bool pasting;
    char paste[MAX_PASTE];
    size_t pasted;
};

/* xterm's entry gives the start of an SGR mouse report, which libtermkey would then read as the
 * older kind. Without the entry, it tells them apart by itself. */
static const char *without_mouse(const char *name, const char *value, void *unused) {
    (void)unused;
    return strcmp(name, "key_mouse") != 0 ? value : NULL;
}

Keyboard *keyboard_new(const char *term, void (*deliver)(void *, const Key *), void *context) {
    Keyboard *keyboard = allocate(1, sizeof *keyboard);
    keyboard->termkey = termkey_new_abstract(term, TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_NOTERMIOS |
                                                       TERMKEY_FLAG_NOSTART);
    termkey_hook_terminfo_getstr(keyboard->termkey, without_mouse, NULL);
    termkey_start(keyboard->termkey);
    keyboard->deliver = deliver;
    keyboard->context = context;
    keyboard->deadline = INFINITY;
    return keyboard;
}

void keyboard_free(Keyboard *keyboard) {
    termkey_destroy(keyboard->termkey);
    free(keyboard);
}

/* Our names are libtermkey's, but for keys that terminals send in two ways. */
static const char *symbol_name(TermKey *termkey, TermKeySym symbol) {
    return symbol == TERMKEY_SYM_DEL       ? "Backspace"
           : symbol == TERMKEY_SYM_KPENTER ? "Enter"
           : symbol == TERMKEY_SYM_FIND    ? "Home"
           : symbol == TERMKEY_SYM_SELECT  ? "End"
                                           : termkey_get_keyname(termkey, symbol);
}

/* NULL for a key that we do not know. */
static const char *plain_name(TermKey *termkey, const TermKeyKey *key) {
    if (key->type == TERMKEY_TYPE_KEYSYM)
        return symbol_name(termkey, key->code.sym);
    if (key->type != TERMKEY_TYPE_UNICODE)
        return NULL;
    if (key->modifiers & TERMKEY_KEYMOD_CTRL && strchr("jh", (int)key->code.codepoint))
        return key->code.codepoint == 'j' ? "Enter" : "Backspace";
    return key->code.codepoint == ' ' ? "Space" : key->utf8;
}

static void deliver_press(Keyboard *keyboard, const TermKeyKey *raw) {
    const char *name = plain_name(keyboard->termkey, raw);
    if (!name)
        return;
    Key key = key_named("Escape");
    /* Alt is bound to nothing, so this was Escape and a key, typed quickly. */
    if (raw->modifiers & TERMKEY_KEYMOD_ALT)
        keyboard->deliver(keyboard->context, &key);
    bool control = raw->modifiers & TERMKEY_KEYMOD_CTRL &&
                   (raw->type == TERMKEY_TYPE_KEYSYM || name == raw->utf8);
    bool shift = raw->modifiers & TERMKEY_KEYMOD_SHIFT && raw->type == TERMKEY_TYPE_KEYSYM;
    snprintf(key.name, sizeof key.name, "%s%s", control ? "C-" : shift ? "S-" : "", name);
    keyboard->deliver(keyboard->context, &key);
}

static void deliver_mouse(Keyboard *keyboard, const TermKeyKey *raw) {
    enum { LEFT = 1, WHEEL_UP = 4, WHEEL_DOWN = 5 };
    TermKeyMouseEvent event;
    int button, row, column;
    termkey_interpret_mouse(keyboard->termkey, raw, &event, &button, &row, &column);
    Key key = {event == TERMKEY_MOUSE_DRAG ? KEY_DRAGGED : KEY_CLICKED};
    if (button == WHEEL_UP || button == WHEEL_DOWN)
        key = key_named(button == WHEEL_UP ? "WheelUp" : "WheelDown");
    else if (button != LEFT)
        return;
    key.x = column - 1;
    key.y = row - 1;
    if (event == TERMKEY_MOUSE_PRESS || event == TERMKEY_MOUSE_DRAG)
        keyboard->deliver(keyboard->context, &key);
}

static void end_paste(Keyboard *keyboard) {
    keyboard->paste[keyboard->pasted] = 0;
    keyboard->pasting = false;
    keyboard->pasted = 0;
    keyboard->deliver(keyboard->context, &(Key){KEY_PASTED, .text = keyboard->paste});
}

/* Line ends and tabs become spaces: pasted text must never act as keys. */
static void add_to_paste(Keyboard *keyboard, const TermKeyKey *raw) {
    const char *text = raw->type == TERMKEY_TYPE_UNICODE && !raw->modifiers ? raw->utf8 : " ";
    size_t length = strlen(text);
    if (keyboard->pasted + length < MAX_PASTE) {
        memcpy(keyboard->paste + keyboard->pasted, text, length + 1);
        keyboard->pasted += length;
    }
}

static void take(Keyboard *keyboard, const TermKeyKey *raw) {
    if (raw->type == TERMKEY_TYPE_UNKNOWN_CSI) {
        long arguments[17] = {0};
        size_t count = COUNT_OF(arguments) - 1;
        unsigned long command = 0;
        termkey_interpret_csi(keyboard->termkey, raw, arguments, &count, &command);
        if (command == '~' && arguments[0] == PASTE_BEGIN)
            keyboard->pasting = true;
        else if (command == '~' && arguments[0] == PASTE_END)
            end_paste(keyboard);
    } else if (keyboard->pasting) {
        add_to_paste(keyboard, raw);
    } else if (raw->type == TERMKEY_TYPE_MOUSE) {
        deliver_mouse(keyboard, raw);
    } else {
        deliver_press(keyboard, raw);
    }
}

void keyboard_feed(Keyboard *keyboard, const char *bytes, size_t count) {
    while (count) {
        size_t taken = termkey_push_bytes(keyboard->termkey, bytes, count);
        if (taken > count) { /* Full of a sequence that never ends. */
            keyboard_flush(keyboard);
            continue;
        }
        bytes += taken;
        count -= taken;
        TermKeyKey raw;
        TermKeyResult result;
        while ((result = termkey_getkey(keyboard->termkey, &raw)) == TERMKEY_RES_KEY)
            take(keyboard, &raw);
        double wait = result == TERMKEY_RES_AGAIN ? ESCAPE_SECONDS : INFINITY;
        keyboard->deadline = seconds_now() + (keyboard->pasting ? PASTE_SECONDS : wait);
    }
}

double keyboard_deadline(const Keyboard *keyboard) {
    return keyboard->deadline;
}

void keyboard_flush(Keyboard *keyboard) {
    TermKeyKey raw;
    while (termkey_getkey_force(keyboard->termkey, &raw) == TERMKEY_RES_KEY)
        take(keyboard, &raw);
    if (keyboard->pasting)
        end_paste(keyboard);
    keyboard->deadline = INFINITY;
}
