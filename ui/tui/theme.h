/* What the terminal can show, and the nearest that it has to each ink. */
#pragma once

#include "ui/present/colour.h"

/* LIT marks a selection: where backgrounds cannot be shown, it is reversed instead. */
enum { BOLD = 1, UNDERLINED = 2, LIT = 4 };

typedef struct {
    Ink ink, paper;
    uint8_t flags;
} Style;

#define STYLE(...) ((Style){__VA_ARGS__})

enum { TRUE_COLOURS = 1 << 24 };

/* `colours` is TRUE_COLOURS, 256, 16, 8 or 0. */
void theme_set(int colours, bool unicode);
void theme_choose(Theme theme);
Theme theme_chosen(void);
int theme_colours(void);
/* With fewer than 256 colours, the terminal keeps its own background, and fills are glyphs. */
bool theme_has_backgrounds(void);
bool theme_unicode(void);

/* In the fixed part of the 256-colour palette. */
int ink_indexed(Theme theme, Ink ink);
Colour indexed_colour(int index);
/* One of the first `colours`, 8 or 16, which the terminal defines; or -1 for its text colour. */
int ink_basic(Theme theme, Ink ink, int colours);
/* What stands for a character where only ASCII can be shown. */
char ascii_for(uint32_t code);
