/* The screen as cells. Everything is drawn through a Canvas, which clips it, and text is made
 * printable on the way in, so no control character ever reaches a cell. */
#pragma once

#include "ui/present/chart/chart.h"
#include "ui/present/printable.h"
#include "ui/present/wording.h"
#include "ui/tui/theme.h"

#include <stddef.h>

enum { CELL_CODES = 3 };

typedef struct {
    /* A character and its combining marks. All 0 in the right half of a wide one. */
    uint32_t codes[CELL_CODES];
    Style style;
} Cell;

typedef struct {
    int x, y, width, height;
} Rect;

/* Clicking here is the same as pressing a key. */
typedef struct {
    Rect rect;
    char key[16];
} Hotspot;

/* Besides its cells, a grid keeps what was put on it, from which a picture can be made. */

typedef struct {
    Rect rect;
    Phrase title;
    Ink ink, lit; /* of its title; and of its border, if that is singled out */
} PanelRecord;

typedef struct {
    Chart *chart;
    Rect whole, area; /* with and without its labels */
    int labels;
} PlotRecord;

typedef struct {
    Rect rect;
    char *series, *item, *value;
} ValueRecord;

typedef struct Grid Grid;

struct Grid {
    int width, height;
    Cell *cells; /* [height][width] */
    Hotspot *hotspots;
    PanelRecord *panels;
    PlotRecord *plots;
    ValueRecord *values; /* only while `recording` */
    int hotspot_count, panel_count, plot_count, value_count;
    bool recording; /* it is for a file, not the screen */
    /* While a panel is maximised, the view draws on a hidden grid, and that panel alone is sent to
     * this part of the one that is shown. */
    struct {
        Grid *grid;
        Rect rect;
        int panel; /* its index in `panels` */
    } shown;
};

/* A part of a grid, always wholly inside it. Positions passed with one count from its corner. */
typedef struct {
    Grid *grid;
    int x, y, width, height;
} Canvas;

/* Blanks the grid at this size and returns all of it. A zeroed Grid is empty. */
Canvas grid_reset(Grid *grid, int width, int height);
void grid_free(Grid *grid);
/* The rows as lines of text, as the terminal would show them. The caller frees it. */
char *grid_text(const Grid *grid);
/* The key that a click at this place stands for, or NULL. */
const char *grid_hotspot(const Grid *grid, int x, int y);

/* The panel that holds this place, or NULL. */
const PanelRecord *grid_panel_at(const Grid *grid, int x, int y);

Canvas canvas_of(Grid *grid, Rect rect);
Rect canvas_rect(Canvas canvas);
Canvas canvas_part(Canvas canvas, int x, int y, int width, int height);
Canvas canvas_inset(Canvas canvas, int columns, int rows);
Canvas canvas_centre(Canvas canvas, int width, int height);
/* Each takes a strip off one side of `canvas` and returns it. */
Canvas cut_top(Canvas *canvas, int rows);
Canvas cut_bottom(Canvas *canvas, int rows);
Canvas cut_left(Canvas *canvas, int columns);
Canvas cut_right(Canvas *canvas, int columns);
/* Takes the first of `parts` equal columns. */
Canvas cut_share(Canvas *canvas, int parts);
/* Whether it holds this place on the screen. One that is hidden holds none. */
bool canvas_holds(Canvas canvas, int x, int y);
/* NULL outside the canvas. */
Cell *canvas_cell(Canvas canvas, int x, int y);
/* `keys` may list several, apart by spaces; the first is used. */
void canvas_hotspot(Canvas canvas, const char *keys);

/* Gives a CSV a number that is shown as text there. `item` says what it is of, or is NULL. */
void canvas_value(Canvas canvas, const char *series, const char *item, double value);
void canvas_text_value(Canvas canvas, const char *series, const char *item, const char *text);

void draw_fill(Canvas canvas, uint32_t code, Style style);
/* One narrow character of our own. */
void draw_glyph(Canvas canvas, int x, int y, uint32_t code, Style style);
/* Each returns the column after the text, which ends in … where it is cut short. */
int draw_text(Canvas canvas, int x, int y, Style style, const char *text);
#define draw_format(canvas, x, y, style, ...) \
    draw_text(canvas, x, y, style, phrase_of(__VA_ARGS__).text)
/* Against the right edge. Returns the column where it starts. */
int draw_right(Canvas canvas, int y, Style style, const char *text);
void draw_centred(Canvas canvas, int y, Style style, const char *text);
/* Breaks lines between words. Returns the row after the text, even past the canvas's end. */
int draw_wrapped(Canvas canvas, int y, Style style, const char *text);
