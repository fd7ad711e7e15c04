#include "ui/present/chart/csv.h"

#include "models/support/memory.h"
#include "sessions/table/export/sink.h"

#include <math.h>
#include <stdlib.h>

void csv_heading(FILE *out) {
    static const char *const NAMES[] = {"panel",  "series", "item", "x_name", "x",
                                        "y_name", "y",      "low",  "high",   "value"};
    Sink sink = {.csv = out};
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        sink_text(&sink, NAMES[i], CELL_HEADER);
    sink_end_row(&sink);
}

static void put_number(Sink *sink, double value) {
    sink_number(sink, isfinite(value) ? value : NAN, CELL_PLAIN);
}

/* `spanned` is whether low and high lie along this axis. A cell is written as its text. */
static void put_place(Sink *sink, const Axis *axis, double place, bool spanned) {
    sink_text(sink, isnan(place) && !spanned ? NULL : axis->name, CELL_PLAIN);
    if (isnan(place) || !axis_has_cells(axis))
        put_number(sink, place);
    else if (axis->choices && axis->choices->kind != PARAM_CATEGORY)
        put_number(sink, axis_setting(axis, place));
    else
        sink_text(sink, axis_cell_text(axis, place, &(Numeral){0}), CELL_PLAIN);
}

static void put_row(FILE *out, const char *panel, const Chart *chart, const ChartSeries *series,
                    ChartPoint point, double value) {
    Sink sink = {.csv = out};
    bool band = series->kind == SERIES_BAND;
    sink_text(&sink, panel, CELL_PLAIN);
    sink_text(&sink, series->pen.name, CELL_PLAIN);
    put_number(&sink, point.trial ? (double)point.trial : NAN);
    if (chart_is_ternary(chart)) {
        const Axis *right = &chart->right_part, *top = &chart->top_part;
        put_place(&sink, right, axis_value(right, point.x - point.y / 2), false);
        put_place(&sink, top, axis_value(top, point.y), false);
    } else {
        put_place(&sink, &chart->x, point.x, !band && !isnan(point.low));
        put_place(&sink, &chart->y, point.y, band);
    }
    put_number(&sink, point.low);
    put_number(&sink, point.high);
    put_number(&sink, value);
    sink_end_row(&sink);
}

static void put_series(FILE *out, const char *panel, const Chart *chart,
                       const ChartSeries *series) {
    const Heatmap *map = &series->map;
    for (int i = 0; i < map->rows * map->columns; i++)
        if (!isnan(map->values[i]))
            put_row(out, panel, chart, series,
                    (ChartPoint){.x = heatmap_sample(&chart->x, i % map->columns, map->columns),
                                 .y = heatmap_sample(&chart->y, i / map->columns, map->rows),
                                 .low = NAN,
                                 .high = NAN},
                    map->values[i]);
    for (int i = 0; i < series->count; i++) {
        ChartPoint point = series->points[i];
        double value = NAN;
        if (series->kind == SERIES_DENSITY || series->height > 0) { /* It is not on the y axis. */
            value = point.y;
            point.y = NAN;
        }
        if (isfinite(point.y) || isfinite(point.low) || isfinite(value) ||
            series->kind == SERIES_RULE || series->kind == SERIES_CURSOR)
            put_row(out, panel, chart, series, point, value);
    }
}

void csv_chart(FILE *out, const char *panel, const Chart *chart) {
    for (int i = 0; i < chart->count; i++)
        if (chart->series[i].pen.name)
            put_series(out, panel, chart, &chart->series[i]);
}

/* A negative number is no formula, and so needs no guard. */
static void put_text_or_number(Sink *sink, const char *text) {
    char *end = NULL;
    double number = text && *text == '-' ? strtod(text, &end) : NAN;
    if (end && !*end && isfinite(number))
        put_number(sink, number);
    else
        sink_text(sink, text, CELL_PLAIN);
}

void csv_value(FILE *out, const char *panel, const char *series, const char *item,
               const char *value) {
    enum { PLACE_COLUMNS = 6 };
    Sink sink = {.csv = out};
    sink_text(&sink, panel, CELL_PLAIN);
    sink_text(&sink, series, CELL_PLAIN);
    put_text_or_number(&sink, item);
    for (int i = 0; i < PLACE_COLUMNS; i++)
        put_number(&sink, NAN);
    put_text_or_number(&sink, value);
    sink_end_row(&sink);
}
