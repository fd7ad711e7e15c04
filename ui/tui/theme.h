/* Colours, as indices into the fixed 256-colour palette, and what the terminal can show of them. */
#pragma once

#include "core/study/study.h"

#include <stdint.h>

/* No ink is the usual text colour or, as a background, whatever lies beneath. */
typedef uint8_t Ink;

enum {
    INK_NONE = 0,
    INK_PAPER = 233,
    INK_RAISED = 235, /* the background of bars and dialogs */
    INK_SHADE = 236,  /* a region of a plot */
    INK_CHOSEN = 238, /* the background of a selection */
    INK_BORDER = 239,
    INK_FAINT = 243,
    INK_DIM = 248,
    INK_TEXT = 252,
    INK_BRIGHT = 231,
    INK_BLACK = 16,
    INK_ACCENT = 80,
    INK_BAND = 23,
    INK_BARS = 31,
    INK_GOOD = 114,
    INK_WARN = 221,
    INK_BAD = 203,
    INK_BLUE = 39,
    INK_VIOLET = 177,
    INK_ORANGE = 214,
};

/* LIT marks a selection: where backgrounds cannot be shown, it is reversed instead. */
enum { BOLD = 1, UNDERLINED = 2, LIT = 4 };

typedef struct {
    Ink ink, paper;
    uint8_t flags;
} Style;

#define STYLE(...) ((Style){__VA_ARGS__})

typedef enum { RAMP_VALUE, RAMP_GREY, RAMP_BLUE, RAMP_VIOLET, RAMP_FIRE } Ramp;

/* `colours` is 256, 8 or 0. */
void theme_set(int colours, bool unicode);
int theme_colours(void);
bool theme_unicode(void);

Ink status_ink(TrialStatus status);
Ink acquisition_ink(Acquisition acquisition);
/* `share` is from 0 to 1. */
Ink ramp_ink(Ramp ramp, double share);
bool ink_is_light(Ink ink);
/* The nearest of the eight basic colours, or -1 for a grey. */
int ink_basic(Ink ink);
/* What stands for a character where only ASCII can be shown. */
char ascii_for(uint32_t code);
