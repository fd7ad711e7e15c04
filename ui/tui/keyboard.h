/* Bytes from the terminal as keys, clicks and pastes. The only file that knows libtermkey. */
#pragma once

#include "ui/tui/key.h"

#include <stddef.h>

typedef struct Keyboard Keyboard;

/* `deliver` is called with each key. `term` is a name such as "xterm". */
Keyboard *keyboard_new(const char *term, void (*deliver)(void *context, const Key *key),
                       void *context);
void keyboard_free(Keyboard *keyboard);
void keyboard_feed(Keyboard *keyboard, const char *bytes, size_t count);
/* When, by seconds_now(), to call keyboard_flush() if nothing more has come: a lone Escape looks
 * like the start of a sequence. Infinite if nothing is waiting. */
double keyboard_deadline(const Keyboard *keyboard);
void keyboard_flush(Keyboard *keyboard);
