/* Boxes with titles, and the small things that go in them. */
#pragma once

#include "ui/tui/grid.h"

/* Draws a rounded box and returns its inside. `ink` colours the title. */
Canvas panel_titled(Canvas canvas, Ink ink, const char *title);
#define panel_draw(canvas, ink, ...) panel_titled(canvas, ink, phrase_of(__VA_ARGS__).text)
/* Colours the border of the panel drawn on `canvas`, to single it out. */
void panel_light(Canvas canvas, Ink ink);
/* Text at the right end of a panel's top or bottom border, if there is room for it. */
void panel_badge(Canvas canvas, Style style, const char *text);
void panel_caption(Canvas canvas, Style style, const char *text);
/* A panel in the middle of `screen`, over what is there, with room for this much inside it. */
Canvas panel_float(Canvas screen, int width, int height, const char *title);

/* A few dim words in the middle of an otherwise empty space. */
void draw_notice(Canvas canvas, const char *text);
/* A bar along the canvas's first row, filled to `share`. */
void draw_meter(Canvas canvas, double share, Ink ink);
/* "n next", clickable. `keys` is as in a KeyAction. Returns the column after it. */
int draw_hint(Canvas canvas, int x, int y, const char *keys, const char *label);
int hint_width(const char *keys, const char *label);

/* The first of `keys` as it is shown, such as "esc" or "^r". */
typedef struct {
    char text[24];
} KeyLabel;

KeyLabel key_label(const char *keys);
