#include "ui/tui/widgets/plot.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { BRAILLE = 0x2800, DOTS_ACROSS = 2, DOTS_DOWN = 4 };

/* Which of `count` equal parts a share lies in; -1 if none. */
static int part_of(double share, int count) {
    return share > -1e-9 && share < 1 + 1e-9 ? min_int((int)(share * count), count - 1) : -1;
}

static int column_of(const Plot *plot, double x) {
    return part_of(axis_share(&plot->x, x), plot->area.width);
}

static int row_of(const Plot *plot, double y) {
    return part_of(1 - axis_share(&plot->y, y), plot->area.height);
}

static int widest_label(const Ticks *ticks) {
    int width = 0;
    for (int i = 0; i < ticks->count; i++)
        width = max_int(width, text_width(ticks->labels[i]));
    return width;
}

/* Whether the ticks would look as evenly spaced as they are. Rounding to rows makes gaps differ by
 * one, which shows only in short ones. */
static bool looks_even(const Plot *plot, const Ticks *ticks) {
    enum { ROOMY_GAP = 3 };
    for (int i = 0; i + 2 < ticks->count && !plot->y.choices; i++) {
        double a = ticks->values[i], b = ticks->values[i + 1], c = ticks->values[i + 2];
        int lower = row_of(plot, a) - row_of(plot, b), upper = row_of(plot, b) - row_of(plot, c);
        double skew =
            axis_share(&plot->y, a) + axis_share(&plot->y, c) - 2 * axis_share(&plot->y, b);
        if (lower != upper && min_int(lower, upper) < ROOMY_GAP && fabs(skew) < 1e-6)
            return false;
    }
    return true;
}

static void label_y(Plot *plot) {
    Ticks ticks;
    int height = plot->area.height;
    int wanted = plot->y.choices ? height : (height + 2) / 3;
    do
        axis_ticks(&plot->y, wanted, &ticks);
    while (!looks_even(plot, &ticks) && --wanted > 0);
    /* Failing that, the two ends alone. */
    int stride = looks_even(plot, &ticks) ? 1 : ticks.count - 1;

    Canvas margin =
        cut_left(&plot->area, min_int(widest_label(&ticks) + 1, plot->area.width / 3 + 1));
    cut_right(&margin, 1);
    for (int i = 0, last = -1; i < ticks.count; i += stride) {
        int row = row_of(plot, ticks.values[i]);
        if (row != last)
            draw_right(margin, last = row, STYLE(INK_FAINT), ticks.labels[i]);
    }
}

static void label_x(const Plot *plot, Canvas row) {
    Ticks ticks;
    int width = plot->area.width, indent = plot->area.x - row.x;
    axis_ticks(&plot->x, plot->x.choices ? width / 4 : (width + 4) / 7, &ticks);
    if (!plot->x.choices && widest_label(&ticks) > 4)
        axis_ticks(&plot->x, width / (widest_label(&ticks) + 4), &ticks);
    int room = plot->x.choices && ticks.count > 0 ? width / ticks.count - 1 : width;
    for (int i = 0, free_from = 0; i < ticks.count; i++) {
        int length = min_int(text_width(ticks.labels[i]), room);
        int x = indent + column_of(plot, ticks.values[i]) - length / 2;
        x = clamp_int(x, 0, row.width - length);
        if (x < free_from)
            continue;
        draw_text(canvas_part(row, x, 0, length, 1), 0, 0, STYLE(INK_FAINT), ticks.labels[i]);
        free_from = x + length + 1;
    }
}

Plot plot_axes(Canvas canvas, Axis x, Axis y, int labels) {
    Canvas row = cut_bottom(&canvas, labels & LABEL_X && canvas.height > 1);
    Plot plot = {.area = canvas, .x = x, .y = y};
    if (labels & LABEL_Y)
        label_y(&plot);
    label_x(&plot, row);
    return plot;
}

bool plot_locate(const Plot *plot, int column, int row, double *x, double *y) {
    if (!canvas_holds(plot->area, column, row))
        return false;
    *x = axis_value(&plot->x, (column - plot->area.x + 0.5) / plot->area.width);
    *y = axis_value(&plot->y, 1 - (row - plot->area.y + 0.5) / plot->area.height);
    return true;
}

bool plot_cell(const Plot *plot, double x, double y, int *column, int *row) {
    *column = column_of(plot, x);
    *row = row_of(plot, y);
    return *column >= 0 && *row >= 0;
}

/* Whether it is a block that fills at least half of its cell. */
static bool is_block(uint32_t code) {
    return code >= L'▄' && code <= L'█';
}

/* `across` and `up` are shares of the plot. */
static void put_dot(const Plot *plot, double across, double up, Ink ink) {
    static const uint8_t BITS[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    int x = part_of(across, DOTS_ACROSS * plot->area.width);
    int y = part_of(1 - up, DOTS_DOWN * plot->area.height);
    if (x < 0 || y < 0)
        return;
    const Cell *cell = canvas_cell(plot->area, x / DOTS_ACROSS, y / DOTS_DOWN);
    uint32_t dots = cell->codes[0] >> 8 == BRAILLE >> 8 ? cell->codes[0] : BRAILLE;
    Ink paper = is_block(cell->codes[0]) ? cell->style.ink : INK_NONE;
    draw_glyph(plot->area, x / DOTS_ACROSS, y / DOTS_DOWN,
               dots | BITS[y % DOTS_DOWN][x % DOTS_ACROSS], STYLE(ink, paper));
}

void plot_point(const Plot *plot, double x, double y, Ink ink) {
    put_dot(plot, axis_share(&plot->x, x), axis_share(&plot->y, y), ink);
}

/* Narrows [*from, *to] to where start + t * change lies in [0, 1]. */
static void clip(double start, double change, double *from, double *to) {
    if (change == 0)
        return;
    double enter = -start / change, leave = (1 - start) / change;
    *from = fmax(*from, fmin(enter, leave));
    *to = fmin(*to, fmax(enter, leave));
}

void plot_segment(const Plot *plot, double x0, double y0, double x1, double y1, Ink ink) {
    double x = axis_share(&plot->x, x0), across = axis_share(&plot->x, x1) - x;
    double y = axis_share(&plot->y, y0), up = axis_share(&plot->y, y1) - y;
    double from = 0, to = 1;
    clip(x, across, &from, &to);
    clip(y, up, &from, &to);
    if (!isfinite(across) || !isfinite(up) || from > to)
        return;
    int steps = 2 + (int)fmax(fabs(across * (to - from)) * DOTS_ACROSS * plot->area.width,
                              fabs(up * (to - from)) * DOTS_DOWN * plot->area.height);
    for (int i = 0; i <= steps; i++) {
        double t = from + (to - from) * i / steps;
        put_dot(plot, x + t * across, y + t * up, ink);
    }
}

void plot_curve(const Plot *plot, const double *x, const double *y, int count, Ink ink) {
    for (int i = 0; i < count; i++) {
        int next = i + 1 < count && isfinite(y[i + 1]) ? i + 1 : i;
        plot_segment(plot, x[i], y[i], x[next], y[next], ink);
    }
}

void plot_steps(const Plot *plot, const double *x, const double *y, int count, Ink ink) {
    for (int i = 0; i < count; i++) {
        int next = min_int(i + 1, count - 1);
        plot_segment(plot, x[i], y[i], x[next], y[i], ink);
        plot_segment(plot, x[next], y[i], x[next], y[next], ink);
    }
}

/* `low` and `high` are in rows from the bottom. */
static void shade_column(const Plot *plot, int column, double low, double high, Ink ink) {
    for (int up = 0; up < plot->area.height; up++) {
        int row = plot->area.height - 1 - up;
        int from = (int)lround(8 * clamp(low - up, 0, 1));
        int to = (int)lround(8 * clamp(high - up, 0, 1));
        Ink beneath = canvas_cell(plot->area, column, row)->style.paper;
        if (to <= from)
            continue;
        if (theme_colours() < 256) {
            if (to - from >= 4)
                draw_glyph(plot->area, column, row, theme_unicode() ? L'░' : '-', STYLE(ink));
        } else if (from == 0 && to < 8 && theme_unicode()) {
            draw_glyph(plot->area, column, row, L'▀' + to, STYLE(ink));
        } else if (from > 0 && to == 8 && theme_unicode()) {
            /* Unicode has only lower eighths, so this is the gap below, in the paper's colour. */
            draw_glyph(plot->area, column, row, L'▀' + from, STYLE(beneath, ink));
        } else if (to - from >= 4) {
            draw_glyph(plot->area, column, row, ' ', STYLE(0, ink));
        }
    }
}

void plot_band(const Plot *plot, const double *x, const double *low, const double *high, int count,
               Ink ink) {
    for (int column = 0, i = 0; column < plot->area.width && count > 1; column++) {
        double at = axis_value(&plot->x, (column + 0.5) / plot->area.width);
        while (i + 2 < count && x[i + 1] < at)
            i++;
        double t = (at - x[i]) / (x[i + 1] - x[i]);
        double from = axis_share(&plot->y, (1 - t) * low[i] + t * low[i + 1]);
        double to = axis_share(&plot->y, (1 - t) * high[i] + t * high[i + 1]);
        if (t >= 0 && t <= 1 && !isnan(from) && !isnan(to))
            shade_column(plot, column, from * plot->area.height, to * plot->area.height, ink);
    }
}

void plot_mark(const Plot *plot, double x, double y, uint32_t glyph, Style style) {
    int column, row;
    if (!plot_cell(plot, x, y, &column, &row))
        return;
    if (!style.ink) {
        Ink paper = canvas_cell(plot->area, column, row)->style.paper;
        style.ink = ink_is_light(paper) ? INK_BLACK : INK_BRIGHT;
    }
    draw_glyph(plot->area, column, row, glyph, style);
}

static void draw_rule(Canvas line, uint32_t glyph, Ink ink) {
    for (int y = 0; y < line.height; y++)
        for (int x = 0; x < line.width; x++)
            if (canvas_cell(line, x, y)->codes[0] == ' ')
                draw_glyph(line, x, y, glyph, STYLE(ink));
}

void plot_vertical(const Plot *plot, double x, Ink ink) {
    draw_rule(canvas_part(plot->area, column_of(plot, x), 0, 1, plot->area.height), L'┊', ink);
}

void plot_horizontal(const Plot *plot, double y, Ink ink) {
    draw_rule(canvas_part(plot->area, 0, row_of(plot, y), plot->area.width, 1), L'·', ink);
}

/* A column's height in eighths of a row. */
static int eighths_of(const Plot *plot, double share) {
    return share > 0 ? (int)lround(fmin(share, 1) * 8 * plot->area.height) : 0;
}

/* The cell of a column that is `up` rows from the bottom. */
static void draw_block(const Plot *plot, int column, int up, int eighths, Style style) {
    draw_glyph(plot->area, column, plot->area.height - 1 - up, L'▀' + min_int(eighths, 8), style);
}

void plot_specification(const Plot *plot, const Outcome *outcome, int along) {
    void (*rule)(const Plot *, double, Ink) = along == LABEL_X ? plot_vertical : plot_horizontal;
    rule(plot, outcome->low, INK_BAD);
    rule(plot, outcome->high, INK_BAD);
    if (outcome->goal == GOAL_TARGET)
        rule(plot, outcome->target, INK_BLUE);
    if (outcome->goal == GOAL_TARGET && outcome->has_range)
        rule(plot, outcome->target_end, INK_BLUE);
}

Axis axis_limited(Axis axis, const Outcome *outcome) {
    Axis cut = axis;
    cut.low = fmax(axis.low, outcome->least);
    cut.high = fmin(axis.high, outcome->most);
    return outcome->has_limits && cut.low < cut.high ? cut : axis;
}

void plot_area(const Plot *plot, const double *y, int count, Ramp ramp) {
    int width = plot->area.width;
    for (int column = 0; column < width; column++) {
        int first = column * count / width, next = (column + 1) * count / width;
        /* The highest sample in the column, so that a narrow peak shows. */
        double highest = y[first];
        for (int i = first + 1; i < next; i++)
            highest = fmax(highest, y[i]);
        bool gap = plot->x.choices && first != next && width >= 3 * count;
        int eighths = gap ? 0 : eighths_of(plot, axis_share(&plot->y, highest));
        for (int up = 0; eighths > 0; up++, eighths -= 8)
            draw_block(plot, column, up, eighths,
                       STYLE(ramp_ink(ramp, 0.2 + 0.65 * (up + 0.5) / plot->area.height)));
    }
}

static double mass_between(const Density *density, double from, double to) {
    double total = 0;
    for (int i = 0; i < density->count && from < to; i++) {
        double low = density->borders[i], high = density->borders[i + 1];
        double overlap = fmin(to, high) - fmax(from, low);
        if (low >= from && low < to && high <= to) /* Also a bar of no width. */
            total += density->mass[i];
        else if (overlap > 0)
            total += density->mass[i] * overlap / (high - low);
    }
    return total;
}

/* A cell has two colours, so one that holds the top of both the green and the rest takes whichever
 * picture is nearer. Without colour, what is not green is a lighter shade. */
static void draw_stack(const Plot *plot, int column, int total, int green, Ink ink, bool shaded) {
    for (int up = 0; total > 0; up++, total -= 8, green -= 8) {
        int filled = min_int(total, 8);
        if (green > 0 && green < filled && 2 * filled > 8 + green && theme_colours() == 256)
            draw_block(plot, column, up, green, STYLE(INK_GOOD, ink));
        else if (shaded && !theme_colours() && 2 * green < filled)
            draw_glyph(plot->area, column, plot->area.height - 1 - up, filled < 4 ? '_' : L'▒',
                       STYLE(ink));
        else
            draw_block(plot, column, up, filled, STYLE(2 * green >= filled ? INK_GOOD : ink));
    }
}

void plot_density(const Plot *plot, const Density *density, Ink ink) {
    int width = plot->area.width;
    double *heights = allocate(width, 2 * sizeof *heights), *greens = heights + width, tallest = 0;
    for (int i = 0; i < width; i++) {
        bool tails = density->share > 0;
        double from = i || !tails ? axis_value(&plot->x, (double)i / width) : -INFINITY;
        double to = i + 1 < width || !tails ? axis_value(&plot->x, (i + 1.0) / width) : INFINITY;
        heights[i] = mass_between(density, from, to);
        greens[i] = density->share *
                    mass_between(density, fmax(from, density->low), fmin(to, density->high));
        tallest = fmax(tallest, heights[i]);
    }
    double scale = (1 - 0.3 / plot->area.height) / tallest;
    for (int i = 0; i < width; i++)
        draw_stack(plot, i, eighths_of(plot, heights[i] * scale),
                   eighths_of(plot, greens[i] * scale), ink, density->share > 0);
    free(heights);
}
