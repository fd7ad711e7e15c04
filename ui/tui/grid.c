#include "ui/tui/grid.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

static void forget_records(Grid *grid) {
    for (int i = 0; i < grid->plot_count; i++)
        chart_free(grid->plots[i].chart);
    for (int i = 0; i < grid->value_count; i++) {
        free(grid->values[i].series);
        free(grid->values[i].item);
        free(grid->values[i].value);
    }
    free(grid->hotspots);
    free(grid->panels);
    free(grid->plots);
    free(grid->values);
}

Canvas grid_reset(Grid *grid, int width, int height) {
    forget_records(grid);
    *grid = (Grid){.width = width,
                   .height = height,
                   .cells = reallocate(grid->cells, (size_t)width * height, sizeof *grid->cells)};
    for (int i = 0; i < width * height; i++)
        grid->cells[i] = (Cell){{' '}, {INK_TEXT, INK_PAPER}};
    return (Canvas){grid, 0, 0, width, height};
}

void grid_free(Grid *grid) {
    forget_records(grid);
    free(grid->cells);
    *grid = (Grid){0};
}

char *grid_text(const Grid *grid) {
    char *text = allocate((size_t)grid->height * (grid->width * CELL_CODES * 4 + 1) + 1, 1);
    char *end = text;
    for (int i = 0; i < grid->width * grid->height; i++) {
        const uint32_t *codes = grid->cells[i].codes;
        if (!theme_unicode())
            *end++ = codes[0] ? ascii_for(codes[0]) : ' ';
        for (int k = 0; theme_unicode() && k < CELL_CODES && codes[k]; k++)
            end += u8_uctomb((uint8_t *)end, codes[k], 4);
        if ((i + 1) % grid->width == 0)
            *end++ = '\n';
    }
    return text;
}

static bool rect_holds(Rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

const char *grid_hotspot(const Grid *grid, int x, int y) {
    for (int i = grid->hotspot_count - 1; i >= 0; i--)
        if (rect_holds(grid->hotspots[i].rect, x, y))
            return grid->hotspots[i].key;
    return NULL;
}

const PanelRecord *grid_panel_at(const Grid *grid, int x, int y) {
    for (int i = grid->panel_count - 1; i >= 0; i--)
        if (rect_holds(grid->panels[i].rect, x, y))
            return &grid->panels[i];
    return NULL;
}

Canvas canvas_of(Grid *grid, Rect rect) {
    return (Canvas){
        .grid = grid, .x = rect.x, .y = rect.y, .width = rect.width, .height = rect.height};
}

Rect canvas_rect(Canvas canvas) {
    return (Rect){.x = canvas.x, .y = canvas.y, .width = canvas.width, .height = canvas.height};
}

Canvas canvas_part(Canvas canvas, int x, int y, int width, int height) {
    int left = clamp_int(x, 0, canvas.width), top = clamp_int(y, 0, canvas.height);
    return (Canvas){canvas.grid, canvas.x + left, canvas.y + top,
                    clamp_int(x + width, left, canvas.width) - left,
                    clamp_int(y + height, top, canvas.height) - top};
}

Canvas canvas_inset(Canvas canvas, int columns, int rows) {
    return canvas_part(canvas, columns, rows, canvas.width - 2 * columns, canvas.height - 2 * rows);
}

Canvas canvas_centre(Canvas canvas, int width, int height) {
    return canvas_part(canvas, max_int(0, (canvas.width - width) / 2),
                       max_int(0, (canvas.height - height) / 2), width, height);
}

Canvas cut_top(Canvas *canvas, int rows) {
    Canvas strip = canvas_part(*canvas, 0, 0, canvas->width, rows);
    *canvas = canvas_part(*canvas, 0, strip.height, canvas->width, canvas->height);
    return strip;
}

Canvas cut_left(Canvas *canvas, int columns) {
    Canvas strip = canvas_part(*canvas, 0, 0, columns, canvas->height);
    *canvas = canvas_part(*canvas, strip.width, 0, canvas->width, canvas->height);
    return strip;
}

Canvas cut_bottom(Canvas *canvas, int rows) {
    Canvas strip = *canvas;
    *canvas = cut_top(&strip, canvas->height - rows);
    return strip;
}

Canvas cut_right(Canvas *canvas, int columns) {
    Canvas strip = *canvas;
    *canvas = cut_left(&strip, canvas->width - columns);
    return strip;
}

Canvas cut_share(Canvas *canvas, int parts) {
    return cut_left(canvas, canvas->width / max_int(parts, 1));
}

bool canvas_holds(Canvas canvas, int x, int y) {
    return rect_holds(canvas_rect(canvas), x, y) && !canvas.grid->shown.grid;
}

Cell *canvas_cell(Canvas canvas, int x, int y) {
    if (x < 0 || x >= canvas.width || y < 0 || y >= canvas.height)
        return NULL;
    return &canvas.grid->cells[(canvas.y + y) * canvas.grid->width + canvas.x + x];
}

void canvas_hotspot(Canvas canvas, const char *keys) {
    Hotspot spot = {.rect = canvas_rect(canvas)};
    snprintf(spot.key, sizeof spot.key, "%.*s", (int)strcspn(keys, " "), keys);
    APPEND(canvas.grid->hotspots, canvas.grid->hotspot_count, spot);
}

void canvas_text_value(Canvas canvas, const char *series, const char *item, const char *text) {
    if (canvas.grid->recording && *text)
        APPEND(canvas.grid->values, canvas.grid->value_count,
               (ValueRecord){.rect = canvas_rect(canvas),
                             .series = duplicate_text(series),
                             .item = duplicate_text(item),
                             .value = duplicate_text(text)});
}

void canvas_value(Canvas canvas, const char *series, const char *item, double value) {
    if (canvas.grid->recording && isfinite(value))
        canvas_text_value(canvas, series, item, number_exact(value).text);
}

void draw_glyph(Canvas canvas, int x, int y, uint32_t code, Style style) {
    Cell *cell = canvas_cell(canvas, x, y);
    if (!cell)
        return;
    /* Half of a wide character cannot stay. */
    if (!cell->codes[0])
        cell[-1] = (Cell){{' '}, cell[-1].style};
    if (canvas.x + x + 1 < canvas.grid->width && !cell[1].codes[0])
        cell[1].codes[0] = ' ';
    if (!style.paper) {
        style.paper = cell->style.paper;
        style.flags |= cell->style.flags & LIT;
    }
    style.ink = style.ink ? style.ink : INK_TEXT;
    *cell = (Cell){{code}, style};
}

void draw_fill(Canvas canvas, uint32_t code, Style style) {
    for (int y = 0; y < canvas.height; y++)
        for (int x = 0; x < canvas.width; x++)
            draw_glyph(canvas, x, y, code, style);
}

static void add_mark(Cell *cell, uint32_t mark) {
    for (int i = 1; cell && i < CELL_CODES; i++)
        if (!cell->codes[i]) {
            cell->codes[i] = mark;
            return;
        }
}

static int draw_span(Canvas canvas, int x, int y, Style style, const char *text, const char *end) {
    Cell *last = NULL;
    while (text < end) {
        uint32_t code;
        int width;
        text += text_decode(text, &code, &width);
        if (width == 0) {
            add_mark(last, code);
            continue;
        }
        if (x + width > canvas.width) {
            if (last)
                draw_glyph(canvas, canvas.width - 1, y, L'…', style);
            return canvas.width;
        }
        if (width == 2)
            draw_glyph(canvas, x + 1, y, ' ', style);
        draw_glyph(canvas, x, y, code, style);
        last = canvas_cell(canvas, x, y);
        if (last && width == 2)
            last[1].codes[0] = 0;
        x += width;
    }
    return x;
}

int draw_text(Canvas canvas, int x, int y, Style style, const char *text) {
    return draw_span(canvas, x, y, style, text, text + strlen(text));
}

int draw_right(Canvas canvas, int y, Style style, const char *text) {
    int x = max_int(0, canvas.width - text_width(text));
    draw_text(canvas, x, y, style, text);
    return x;
}

void draw_centred(Canvas canvas, int y, Style style, const char *text) {
    draw_text(canvas, max_int(0, (canvas.width - text_width(text)) / 2), y, style, text);
}

/* The end of the first line of `text` when it is broken to fit; at least one character on. */
static const char *line_end(const char *text, int room) {
    const char *at = text, *gap = NULL;
    for (int used = 0, width; *at && *at != '\n';) {
        uint32_t code;
        size_t length = text_decode(at, &code, &width);
        gap = code == ' ' ? at : gap;
        if ((used += width) > room && at > text)
            return gap ? gap : at;
        at += length;
    }
    return at;
}

int draw_wrapped(Canvas canvas, int y, Style style, const char *text) {
    while (*text) {
        const char *end = line_end(text, canvas.width);
        draw_span(canvas, 0, y++, style, text, end);
        text = end + (*end && strchr(" \t\r\n", *end));
    }
    return y;
}
