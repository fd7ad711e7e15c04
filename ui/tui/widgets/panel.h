/* Boxes with titles, and the small things that go in them. */
#pragma once

#include "ui/tui/grid.h"

/* Draws a rounded box and returns its inside. `ink` colours the title: INK_STRONG, unless the panel
 * is all about one thing that has a colour. If the user has maximised this panel, `*canvas` becomes
 * the whole view, so take sizes from it only afterwards. */
Canvas panel_titled(Canvas *canvas, Ink ink, const char *title);
#define panel_draw(canvas, ink, ...) panel_titled(canvas, ink, phrase_of(__VA_ARGS__).text)
/* A box that is no part of the view, and cannot be maximised. */
Canvas panel_box(Canvas canvas, Ink ink, const char *title);
/* While a panel is maximised, a row beneath it, for what the hidden panels would have said; and
 * otherwise nothing. Ask before drawing any panel. */
Canvas panel_spare_row(Canvas view);
/* Colours the border of the panel drawn on `canvas`, to single it out. */
void panel_light(Canvas canvas, Ink ink);
/* Text at the right end of a panel's top or bottom border, if there is room for it. */
void panel_badge(Canvas canvas, Style style, const char *text);
void panel_caption(Canvas canvas, Style style, const char *text);
/* A key's hint in either place, which pictures leave out. */
void panel_hint(Canvas canvas, bool at_foot, const char *keys, const char *label);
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
