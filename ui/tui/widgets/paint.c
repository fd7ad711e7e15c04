#include "ui/tui/widgets/paint.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/chart/labels.h"
#include "ui/tui/widgets/heatmap.h"

#include <math.h>
#include <stdlib.h>

enum { BRAILLE = 0x2800, DOTS_ACROSS = 2, DOTS_DOWN = 4 };

typedef struct {
    const Chart *chart;
    Canvas area;
    bool mapped; /* the backgrounds are a map's */
} Painter;

int part_of(double share, int count) {
    return share > -1e-9 && share < 1 + 1e-9 ? min_int((int)(share * count + 1e-9), count - 1) : -1;
}

static int column_at(const Painter *painter, double x) {
    return part_of(axis_share(&painter->chart->x, x), painter->area.width);
}

/* A ternary plot's base may cut through a cell, so what lies on it goes in the first whole one. */
static int row_of_share(const Painter *painter, double up) {
    double lowest = axis_share(&painter->chart->y, 0) + 0.75 / painter->area.height;
    return part_of(1 - (chart_is_ternary(painter->chart) && up < lowest ? lowest : up),
                   painter->area.height);
}

static int row_at(const Painter *painter, double y) {
    return row_of_share(painter, axis_share(&painter->chart->y, y));
}

static bool is_dots(uint32_t code) {
    return code >> 8 == BRAILLE >> 8;
}

static bool is_block(uint32_t code) {
    return code >= L'▁' && code <= L'█';
}

/* The background for a glyph in this cell: the colour that most of it has, or at the edge of a wash
 * a paler one, which keeps that edge smooth. */
static Ink ground_of(const Cell *cell) {
    Style style = cell->style;
    int eighths =
        is_block(cell->codes[0]) && theme_has_backgrounds() ? (int)cell->codes[0] - L'▀' : 0;
    Ink wash = style.ink == INK_PAPER     ? style.paper
               : style.paper == INK_PAPER ? style.ink
                                          : INK_NONE;
    if (eighths >= 2 && eighths <= 6 && wash == ink_washed(wash, WASH_PALE))
        return ink_washed(wash, WASH_EDGE);
    if (eighths >= 2 && eighths <= 6 && wash == ink_washed(wash, WASH_MEDIUM))
        return ink_washed(wash, WASH_PALE);
    return eighths >= 4 ? style.ink : style.paper;
}

/* Over a map, an ink gives way to black or white, whichever shows. */
static Ink ink_over(const Painter *painter, Ink ground, Ink ink) {
    return painter->mapped && ink_pure(ground) >= INK_ROLE_COUNT
               ? ink_against(theme_chosen(), ground)
               : ink;
}

static void put_glyph(const Painter *painter, int column, int row, uint32_t code, Style style) {
    const Cell *cell = canvas_cell(painter->area, column, row);
    if (!cell)
        return;
    style.paper = ground_of(cell);
    style.ink = ink_over(painter, style.paper, style.ink);
    draw_glyph(painter->area, column, row, code, style);
}

/* `across` and `up` are shares of the plot. */
static void put_dot(const Painter *painter, double across, double up, const Pen *pen) {
    static const uint8_t BITS[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    int x = part_of(across, DOTS_ACROSS * painter->area.width);
    int y = part_of(1 - up, DOTS_DOWN * painter->area.height);
    if (x < 0 || y < 0)
        return;
    const Cell *cell = canvas_cell(painter->area, x / DOTS_ACROSS, y / DOTS_DOWN);
    /* A cell has one colour, so other lines would pass for this one. */
    bool joins = is_dots(cell->codes[0]) && (!pen->strong || cell->style.flags & BOLD) &&
                 (!pen->strong || painter->mapped || cell->style.ink == pen->ink);
    put_glyph(painter, x / DOTS_ACROSS, y / DOTS_DOWN,
              (joins ? cell->codes[0] : BRAILLE) | BITS[y % DOTS_DOWN][x % DOTS_ACROSS],
              STYLE(pen->ink, 0, pen->strong ? BOLD : 0));
}

/* One dot for each step along its longer side, which keeps it one dot thick. */
static void put_segment(const Painter *painter, double from[2], double to[2], const Pen *pen) {
    if (!chart_clip(from, to))
        return;
    int sizes[] = {DOTS_ACROSS * painter->area.width, DOTS_DOWN * painter->area.height};
    int x = part_of(from[0], sizes[0]), across = part_of(to[0], sizes[0]) - x;
    int y = part_of(1 - from[1], sizes[1]), down = part_of(1 - to[1], sizes[1]) - y;
    int steps = max_int(max_int(abs(across), abs(down)), 1);
    for (int i = 0; i <= steps && x >= 0 && y >= 0; i++)
        put_dot(painter, (x + 0.5 + (double)across * i / steps) / sizes[0],
                1 - (y + 0.5 + (double)down * i / steps) / sizes[1], pen);
}

static bool has_markers(const Chart *chart) {
    for (const ChartSeries *series = chart->series; series < chart->series + chart->count; series++)
        if (series->kind == SERIES_POINTS && series->pen.marker && series->count > 1)
            return true;
    return false;
}

static void paint_line(const Painter *painter, const ChartSeries *series) {
    const Chart *chart = painter->chart;
    double x0 = NAN, y0 = NAN;
    /* A marker fills its cell, and would seem to lie beyond finer steps that only reach it. */
    int rows = series->kind == SERIES_STEPS && has_markers(chart) ? painter->area.height : 0;
    for (int i = 0; i < series->count; i++) {
        double x1 = axis_share(&chart->x, series->points[i].x), y1 = chart_height(chart, series, i);
        if (rows && part_of(1 - y1, rows) >= 0)
            y1 = 1 - (part_of(1 - y1, rows) + 0.5) / rows;
        if (!isfinite(x0 + y0)) {
            x0 = x1;
            y0 = y1;
        }
        if (series->kind == SERIES_STEPS) {
            put_segment(painter, (double[]){x0, y0}, (double[]){x1, y0}, &series->pen);
            x0 = x1;
        }
        put_segment(painter, (double[]){x0, y0}, (double[]){x1, y1}, &series->pen);
        x0 = x1;
        y0 = y1;
    }
}

/* `low` and `high` are shares of the height. */
static void shade_column(const Painter *painter, int column, double low, double high, Ink ink) {
    Canvas area = painter->area;
    for (int up = 0; up < area.height; up++) {
        int row = area.height - 1 - up;
        int from = (int)lround(8 * clamp(low * area.height - up, 0, 1));
        int to = (int)lround(8 * clamp(high * area.height - up, 0, 1));
        Ink beneath = ground_of(canvas_cell(area, column, row));
        if (to <= from)
            continue;
        if (!theme_has_backgrounds()) {
            if (to - from >= 4)
                draw_glyph(area, column, row, theme_unicode() ? L'░' : '-', STYLE(ink));
        } else if (from == 0 && to < 8 && theme_unicode()) {
            draw_glyph(area, column, row, L'▀' + to, STYLE(ink, beneath));
        } else if (from > 0 && to == 8 && theme_unicode()) {
            /* Unicode has only lower eighths, so this is the gap below, in the paper's colour. */
            draw_glyph(area, column, row, L'▀' + from, STYLE(beneath, ink));
        } else if (to - from >= 4) {
            draw_glyph(area, column, row, ' ', STYLE(0, ink));
        }
    }
}

static void paint_band(const Painter *painter, const ChartSeries *series) {
    const Chart *chart = painter->chart;
    const ChartPoint *points = series->points;
    for (int column = 0, i = 0; column < painter->area.width && series->count > 1; column++) {
        double at = axis_value(&chart->x, (column + 0.5) / painter->area.width);
        while (i + 2 < series->count && points[i + 1].x < at)
            i++;
        double t = (at - points[i].x) / (points[i + 1].x - points[i].x), low = 0, high;
        if (series->kind == SERIES_AREA) {
            high =
                (1 - t) * chart_height(chart, series, i) + t * chart_height(chart, series, i + 1);
        } else {
            low = axis_share(&chart->y, (1 - t) * points[i].low + t * points[i + 1].low);
            high = axis_share(&chart->y, (1 - t) * points[i].high + t * points[i + 1].high);
        }
        if (t >= 0 && t <= 1 && !isnan(low) && !isnan(high))
            shade_column(painter, column, low, high, ink_washed(series->pen.ink, series->pen.wash));
    }
}

/* A column's height in eighths of a row. */
static int eighths_of(const Painter *painter, double share) {
    return share > 0 ? (int)lround(fmin(share, 1) * 8 * painter->area.height) : 0;
}

/* The cell of a column that is `up` rows from the bottom. */
static void put_block(const Painter *painter, int column, int up, int eighths, Style style) {
    draw_glyph(painter->area, column, painter->area.height - 1 - up, L'▀' + min_int(eighths, 8),
               style);
}

/* Of bars that share a column the highest shows, so that a narrow peak is not lost. */
static void paint_bars(const Painter *painter, const ChartSeries *series) {
    const Axis *x = &painter->chart->x;
    int width = painter->area.width, *eighths = allocate(width, sizeof *eighths);
    for (int i = 0; i < series->count; i++) {
        int first = column_at(painter, series->points[i].x - 0.5);
        int end = (int)(clamp(axis_share(x, series->points[i].x + 0.5), 0, 1) * width + 1e-9);
        end = max_int(end - (end - first >= 3), first + 1);
        for (int column = first; first >= 0 && column < end; column++)
            eighths[column] = max_int(eighths[column],
                                      eighths_of(painter, chart_height(painter->chart, series, i)));
    }
    for (int column = 0; column < width; column++)
        for (int up = 0; eighths[column] > 8 * up; up++)
            put_block(painter, column, up, eighths[column] - 8 * up,
                      STYLE(ink_washed(series->pen.ink, series->pen.wash)));
    free(eighths);
}

static void paint_area(const Painter *painter, const ChartSeries *series) {
    if (axis_has_cells(&painter->chart->x)) {
        paint_bars(painter, series);
        return;
    }
    if (series->height > 0 || theme_has_backgrounds())
        paint_band(painter, series);
    if (!series->height)
        paint_line(painter, series);
}

/* A cell has two colours, so one that holds the top of both the green and the rest takes whichever
 * picture is nearer. Without colour, what is not green is a lighter shade. */
static void put_stack(const Painter *painter, int column, int total, int green, Ink ink,
                      bool shaded) {
    for (int up = 0; total > 0; up++, total -= 8, green -= 8) {
        int filled = min_int(total, 8);
        if (green > 0 && green < filled && 2 * filled > 8 + green && theme_has_backgrounds())
            put_block(painter, column, up, green, STYLE(INK_GOOD, ink));
        else if (shaded && !theme_colours() && 2 * green < filled)
            draw_glyph(painter->area, column, painter->area.height - 1 - up,
                       filled < 4 ? '_' : L'▒', STYLE(ink));
        else
            put_block(painter, column, up, filled, STYLE(2 * green >= filled ? INK_GOOD : ink));
    }
}

static void paint_density(const Painter *painter, const ChartSeries *series) {
    int width = painter->area.width;
    double *heights = allocate(width, 2 * sizeof *heights), *greens = heights + width;
    double scale = 1 - 0.3 / painter->area.height;
    chart_columns(painter->chart, series, width, heights, greens);
    for (int i = 0; i < width; i++)
        put_stack(painter, i, eighths_of(painter, heights[i] * scale),
                  eighths_of(painter, greens[i] * scale),
                  ink_washed(series->pen.ink, series->pen.wash), series->green.share > 0);
    free(heights);
}

static void paint_spans(const Painter *painter, const ChartSeries *series) {
    const Axis *x = &painter->chart->x;
    int width = painter->area.width;
    uint32_t code = series->pen.marker ?: theme_unicode() ? L'▆' : '#';
    for (const ChartPoint *span = series->points; span < series->points + series->count; span++) {
        double low = axis_share(x, span->low), high = axis_share(x, span->high);
        int row = row_at(painter, span->y), first = part_of(clamp(low, 0, 1), width);
        if (row >= 0 && low <= 1 && high >= 0)
            draw_fill(canvas_part(painter->area, first, row,
                                  max_int((int)(fmin(high, 1) * width) - first, 1), 1),
                      code, STYLE(ink_washed(series->pen.ink, series->pen.wash)));
    }
}

/* Behind lines and bars, and over washes and maps. */
static void put_rule(const Painter *painter, int column, int row, uint32_t code, Ink ink) {
    for (int y = 0; y < painter->area.height; y++)
        for (int x = 0; x < painter->area.width; x++) {
            const Cell *cell = x == column || y == row ? canvas_cell(painter->area, x, y) : NULL;
            bool bar = cell && is_block(cell->codes[0]) &&
                       (cell->style.ink == INK_GOOD ||
                        cell->style.ink == ink_washed(cell->style.ink, WASH_DEEP));
            if (cell && !bar && !is_dots(cell->codes[0]))
                put_glyph(painter, x, y, code, STYLE(ink));
        }
}

static void paint_rule(const Painter *painter, const ChartSeries *series) {
    ChartPoint at = series->points[0];
    put_rule(painter, column_at(painter, at.x), row_at(painter, at.y), isnan(at.y) ? L'┊' : L'┈',
             series->pen.ink);
}

/* Whole hairs would hide too much of a small map, so there they only reach in from its edges. */
static void paint_cursor(const Painter *painter, const ChartSeries *series) {
    ChartPoint at = series->points[0];
    int column = column_at(painter, at.x), row = row_at(painter, at.y);
    if (isnan(at.y)) {
        put_rule(painter, column, -1, L'│', INK_FAINT);
    } else if (column >= 0 && row >= 0 && !chart_is_ternary(painter->chart)) {
        put_glyph(painter, column, 0, L'╵', STYLE(INK_DIM));
        put_glyph(painter, column, painter->area.height - 1, L'╷', STYLE(INK_DIM));
        put_glyph(painter, 0, row, L'─', STYLE(INK_DIM));
        put_glyph(painter, painter->area.width - 1, row, L'─', STYLE(INK_DIM));
    }
}

/* Over everything, but a mark that says much shows through it. */
static void light_cursor(const Painter *painter, ChartPoint at) {
    int column = column_at(painter, at.x), row = row_at(painter, at.y);
    const Cell *cell = canvas_cell(painter->area, column, row);
    if (!cell)
        return;
    uint32_t code = cell->codes[0];
    Ink paper = ink_against(theme_chosen(), ground_of(cell));
    draw_glyph(painter->area, column, row,
               code == L'◆' || code == L'★' || code == L'○' || code == L'●' ? code : '+',
               STYLE(paper == INK_BLACK ? INK_WHITE : INK_BLACK, paper, BOLD | LIT));
}

/* A mere dot would break or recolour a strong line, and raise the edge of a fill. */
static bool gives_way(const Painter *painter, Placed placed) {
    const Cell *cell = canvas_cell(painter->area, part_of(placed.across, painter->area.width),
                                   row_of_share(painter, placed.up));
    return cell && (!placed.marker || placed.marker == L'·') &&
           (placed.ink == INK_FAINT || placed.ink == INK_DIM) &&
           ((is_dots(cell->codes[0]) && cell->style.flags & BOLD) ||
            (is_block(cell->codes[0]) &&
             cell->style.ink == ink_washed(cell->style.ink, WASH_DEEP)));
}

static void paint_points(const Painter *painter, const ChartSeries *series) {
    for (int i = 0; i < series->count && series->pen.marker != ' '; i++) {
        Placed placed;
        if (!chart_place(painter->chart, &series->pen, series->points[i], &placed) ||
            gives_way(painter, placed))
            continue;
        if (placed.marker)
            put_glyph(painter, part_of(placed.across, painter->area.width),
                      row_of_share(painter, placed.up), placed.marker,
                      STYLE(placed.ink, 0, series->pen.strong ? BOLD : 0));
        else
            put_dot(painter, placed.across, placed.up, &PEN(.ink = placed.ink));
    }
}

static void paint_map(const Painter *painter, const ChartSeries *series) {
    heatmap_draw(painter->area, painter->chart, &series->map);
}

/* A label may run on over a bar of its own colour, or from the dark of a map into the bright. */
static void keep_legible(Style *style) {
    Theme theme = theme_chosen();
    if ((style->paper != INK_PAPER || style->ink == INK_BLACK || style->ink == INK_WHITE) &&
        colour_contrast(ink_colour(theme, style->ink), ink_colour(theme, style->paper)) < 2.5)
        style->ink = ink_against(theme, style->paper);
}

/* `room` is the plot and the margin to its right. */
static void paint_labels(const Painter *painter, Canvas room) {
    int count;
    ChartLabel *labels = chart_labels(painter->chart,
                                      (LabelRoom){.width = painter->area.width,
                                                  .height = room.height,
                                                  .margin = room.width - painter->area.width,
                                                  .letter = 1,
                                                  .line = 1,
                                                  .in_cells = true},
                                      &count);
    for (const ChartLabel *label = labels; label < labels + count; label++) {
        Canvas place = canvas_part(room, (int)label->x, (int)label->y, (int)label->width, 1);
        if (!place.width || !place.height)
            continue;
        for (int x = 0; x < place.width; x++)
            draw_glyph(place, x, 0, ' ', STYLE(0, ground_of(canvas_cell(place, x, 0))));
        Ink ink = ink_over(painter, canvas_cell(place, 0, 0)->style.paper, label->pen->ink);
        draw_text(place, 0, 0, STYLE(ink, 0, label->pen->strong ? BOLD : 0), label->pen->label);
        for (int x = 0; x < place.width && theme_has_backgrounds(); x++)
            keep_legible(&canvas_cell(place, x, 0)->style);
    }
    free(labels);
}

void paint_chart(const Chart *chart, Canvas area, Canvas whole) {
    static void (*const PAINT[SERIES_KIND_COUNT])(const Painter *, const ChartSeries *) = {
        [SERIES_MAP] = paint_map,         [SERIES_BAND] = paint_band,   [SERIES_AREA] = paint_area,
        [SERIES_DENSITY] = paint_density, [SERIES_SPANS] = paint_spans, [SERIES_RULE] = paint_rule,
        [SERIES_CURSOR] = paint_cursor,   [SERIES_LINE] = paint_line,   [SERIES_STEPS] = paint_line,
        [SERIES_POINTS] = paint_points};
    Painter painter = {
        .chart = chart, .area = area, .mapped = chart_heatmap(chart) && theme_has_backgrounds()};
    if (!area.width || !area.height)
        return;
    for (int layer = 0; layer < SERIES_KIND_COUNT; layer++)
        for (int i = 0; i < chart->count; i++)
            if (chart->series[i].kind == SERIES_LAYERS[layer])
                PAINT[chart->series[i].kind](&painter, &chart->series[i]);
    paint_labels(&painter, canvas_part(whole, area.x - whole.x, 0, whole.width, area.height));
    for (int i = 0; i < chart->count; i++)
        if (chart->series[i].kind == SERIES_CURSOR)
            light_cursor(&painter, chart->series[i].points[0]);
}
