#include "ui/tui/widgets/plot.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/chart/labels.h"
#include "ui/tui/widgets/heatmap.h"
#include "ui/tui/widgets/paint.h"

#include <math.h>
#include <stdlib.h>

enum { ALIGNED_MARGIN = 7, LEAST_NOTED_WIDTH = 24 };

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
    for (int i = 0; i + 2 < ticks->count && !axis_has_cells(&plot->y); i++) {
        double a = ticks->values[i], b = ticks->values[i + 1], c = ticks->values[i + 2];
        int lower = row_of(plot, a) - row_of(plot, b), upper = row_of(plot, b) - row_of(plot, c);
        double skew =
            axis_share(&plot->y, a) + axis_share(&plot->y, c) - 2 * axis_share(&plot->y, b);
        if (lower != upper && min_int(lower, upper) < ROOMY_GAP && fabs(skew) < 1e-6)
            return false;
    }
    return true;
}

static void y_ticks(const Plot *plot, Ticks *ticks) {
    int height = plot->area.height;
    int wanted = axis_has_cells(&plot->y) ? height : (height + 2) / 3;
    do
        axis_ticks(&plot->y, wanted, ticks);
    while (!looks_even(plot, ticks) && --wanted > 0);
}

/* A tick on the row of a rule would be read as the rule's value, so it gives way to that. */
static void label_rules(const Plot *plot, Canvas margin) {
    const Chart *chart = plot->chart;
    for (const ChartSeries *rule = chart->series; rule < chart->series + chart->count; rule++) {
        int row = rule->kind == SERIES_RULE ? row_of(plot, rule->points->y) : -1;
        if (row < 0 || axis_has_cells(&plot->y))
            continue;
        Numeral value = number_rounded(rule->points->y, 3);
        draw_fill(canvas_part(margin, 0, row, margin.width, 1), ' ', STYLE(INK_FAINT));
        if (text_width(value.text) <= margin.width)
            draw_right(margin, row, STYLE(rule->pen.ink), value.text);
    }
}

static void label_y(const Plot *plot, Canvas margin) {
    Ticks ticks;
    y_ticks(plot, &ticks);
    /* If they cannot look even, the two ends alone. */
    int stride = looks_even(plot, &ticks) ? 1 : ticks.count - 1;
    for (int i = 0, last = -1; i < ticks.count; i += stride) {
        int row = row_of(plot, ticks.values[i]);
        if (row != last)
            draw_right(margin, last = row, STYLE(plot->y.labels ? INK_DIM : INK_FAINT),
                       ticks.labels[i]);
    }
    label_rules(plot, margin);
}

/* `row` starts `indent` columns before the plot. */
static void label_x(const Plot *plot, Canvas row, int indent) {
    Ticks ticks;
    int width = plot->area.width;
    bool cells = axis_has_cells(&plot->x);
    axis_ticks(&plot->x, cells ? width / 4 : (width + 4) / 7, &ticks);
    if (!cells && widest_label(&ticks) > 4)
        axis_ticks(&plot->x, width / (widest_label(&ticks) + 4), &ticks);
    /* Two steps apart is better than a gap in the row. */
    int stride = !cells && ticks.count > 2 &&
                         column_of(plot, ticks.values[ticks.count - 1]) -
                                 column_of(plot, ticks.values[ticks.count - 2]) <=
                             widest_label(&ticks) + 1
                     ? 2
                     : 1;
    int room = cells && ticks.count > 0 ? width / ticks.count - 1 : width;
    for (int i = 0, free_from = 0; i < ticks.count; i += stride) {
        int length = min_int(text_width(ticks.labels[i]), room);
        int centred = indent + column_of(plot, ticks.values[i]) - length / 2;
        int x = clamp_int(centred, 0, row.width - length);
        if (x < free_from || centred - x > length / 2)
            continue;
        draw_text(canvas_part(row, x, 0, length, 1), 0, 0, STYLE(INK_FAINT), ticks.labels[i]);
        free_from = x + length + 1;
    }
}

/* "log↑" or "log→", or "" if the axis is linear. */
static Phrase scale_note(const Axis *axis, const char *arrow) {
    return axis_scale_name(axis) ? phrase_of("%s%s", axis_scale_name(axis), arrow) : (Phrase){0};
}

static void label_axes(const Plot *plot, Canvas whole, int labels) {
    Canvas row = cut_bottom(&whole, whole.height - plot->area.height);
    Canvas margin = canvas_part(whole, 0, 0, plot->area.x - whole.x - 1, whole.height);
    Phrase up = scale_note(&plot->y, "↑"),
           across = labels & LABEL_X ? scale_note(&plot->x, "→") : (Phrase){0};
    if (labels & LABEL_Y)
        label_y(plot, margin);
    if (row.width < LEAST_NOTED_WIDTH) { /* The ticks need all of the row. */
        bool alike = *up.text && plot->x.log && plot->y.log;
        draw_right(plot->area, 0, STYLE(INK_DIM),
                   phrase_of("%s%s", up.text, alike ? "→" : across.text).text);
        up = across = (Phrase){0};
    }
    if (*up.text && row.height)
        draw_text(cut_left(&row, text_width(up.text) + 1), 0, 0, STYLE(INK_DIM), up.text);
    else if (*up.text)
        draw_text(plot->area, 0, 0, STYLE(INK_DIM), up.text);
    if (*across.text)
        draw_right(cut_right(&row, text_width(across.text) + 1), 0, STYLE(INK_DIM), across.text);
    label_x(plot, row, plot->area.x - row.x);
}

Plot plot_chart(Canvas canvas, Chart *chart, int labels) {
    enum { ROOMY_WIDTH = 60, STRIP_HEIGHT = 3 };
    Plot plot = {.area = canvas, .x = chart->x, .y = chart->y, .chart = chart};
    if (chart_is_ternary(chart))
        labels = 0;
    if (chart->y.name && canvas.width >= ROOMY_WIDTH && canvas.height > STRIP_HEIGHT)
        labels |= LABEL_Y; /* It may have been maximised. */
    cut_bottom(&plot.area, labels & LABEL_X && canvas.height > 1);
    cut_right(&plot.area, min_int(chart_label_margin(chart), canvas.width / 3));
    /* A level that got two rows where others got one would look singled out. */
    int levels = axis_has_cells(&chart->y) ? (int)lround(chart->y.high - chart->y.low) : 0;
    if (levels && plot.area.height / levels == 1)
        cut_bottom(&plot.area, plot.area.height - levels);
    Ticks ticks = {0};
    if (labels & LABEL_Y)
        y_ticks(&plot, &ticks);
    if (labels & LABEL_ALIGNED)
        cut_left(&plot.area, ALIGNED_MARGIN);
    else if (labels & LABEL_Y)
        cut_left(&plot.area,
                 min_int(widest_label(&ticks) + 1, canvas.width / (chart->y.labels ? 2 : 3) + 1));
    if (chart_is_ternary(chart)) /* Roughly equilateral, as a cell is twice as high as wide. */
        plot.area = canvas_centre(plot.area, max_int(plot.area.height * 5 / 2, LEAST_NOTED_WIDTH),
                                  plot.area.height);
    APPEND(canvas.grid->plots, canvas.grid->plot_count,
           (PlotRecord){.chart = chart,
                        .whole = canvas_rect(canvas),
                        .area = canvas_rect(plot.area),
                        .labels = labels});
    return plot;
}

Plot plot_axes(Canvas canvas, Axis x, Axis y, int labels) {
    return plot_chart(canvas, chart_new(x, y), labels);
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

static bool is_text(const Cell *cells, int x, int width) {
    return cells[x].codes[0] != ' ' ||
           (x > 0 && x + 1 < width && cells[x - 1].codes[0] != ' ' && cells[x + 1].codes[0] != ' ');
}

static void paint_plot(Grid *grid, const PlotRecord *record) {
    const Chart *chart = record->chart;
    Canvas whole = canvas_of(grid, record->whole);
    if (!whole.width || !whole.height)
        return;
    Cell *before = allocate((size_t)whole.width * whole.height, sizeof *before);
    for (int i = 0; i < whole.width * whole.height; i++)
        before[i] = *canvas_cell(whole, i % whole.width, i / whole.width);
    Plot plot = {.area = canvas_of(grid, record->area),
                 .x = chart->x,
                 .y = chart->y,
                 .chart = record->chart};
    paint_chart(chart, plot.area, whole);
    label_axes(&plot, whole, record->labels);
    for (int y = 0; y < whole.height; y++)
        for (int x = 0; x < whole.width; x++) {
            const Cell *row = before + y * whole.width;
            if (!is_text(row, x, whole.width))
                continue;
            if (row[x].codes[0]) /* This clears any wide character that it cuts in half. */
                draw_glyph(whole, x, y, ' ', row[x].style);
            *canvas_cell(whole, x, y) = row[x];
        }
    free(before);
    const Heatmap *map = chart_heatmap(chart);
    const PanelRecord *panel = grid_panel_at(grid, whole.x, whole.y);
    if (map && !map->no_colour_bar && panel)
        heatmap_legend(canvas_of(grid, panel->rect), map);
}

void plots_paint(Grid *grid) {
    for (int i = 0; i < grid->plot_count; i++)
        paint_plot(grid, &grid->plots[i]);
}
