/* A chart, stated once in the data's own units. The terminal (ui/tui/widgets/plot.h), SVG (svg.h)
 * and CSV (csv.h) all follow from it, and each draws fills first, then rules, lines, points and
 * labels, whatever the order in which they were stated. Within each, the last lies on top.
 *
 * A chart copies the numbers and texts that it is given, and its axes' names and labels. What is
 * not finite is left out, and breaks a line. */
#pragma once

#include "ui/present/chart/heatmap.h"

/* How a series looks, and what it is called. */
typedef struct {
    const char *name;  /* in the CSV, and as a tip in SVG. Without one it is only decoration */
    Ink ink;           /* over a map, a marker takes black or white instead, whichever shows */
    uint32_t marker;   /* of points, such as L'●'; 0 for the smallest dot */
    const char *label; /* written at the end of a line or a rule, or beside the last point */
    bool strong;       /* thicker; in a terminal, it takes its cells from other lines */
    Wash wash;         /* of a fill; WASH_NONE leaves it to the kind of series */
    bool measured;     /* points that are results: beyond a bound, they are marked as that */
    bool flush;        /* a text starts at its place */
    bool flush_right;  /* or ends there */
    bool no_key;       /* a picture's key leaves it out, as its place says what it is */
} Pen;

#define PEN(...) ((Pen){__VA_ARGS__})

typedef enum {
    SERIES_MAP,
    SERIES_BAND,    /* x, and y from low to high */
    SERIES_AREA,    /* x, y: filled from the floor, under a line; or bars, on cells */
    SERIES_DENSITY, /* x from low to high, and the mass there as y */
    SERIES_SPANS,   /* y, and x from low to high */
    SERIES_RULE,    /* x or y */
    SERIES_CURSOR,  /* x, and perhaps y */
    SERIES_LINE,
    SERIES_STEPS,
    SERIES_POINTS,
    SERIES_KIND_COUNT,
} SeriesKind;

/* From the bottom layer to the top one. */
extern const SeriesKind SERIES_LAYERS[SERIES_KIND_COUNT];

/* What a kind of series does not use is NAN. */
typedef struct {
    double x, y, low, high;
    int trial; /* its number, or 0 */
} ChartPoint;

/* A bar distribution. The part between `low` and `high` is green up to `share` of its height, so
 * the green area is `share` times the mass there. */
typedef struct {
    const double *borders, *mass; /* [count + 1], ascending; and [count] */
    int count;
    double low, high, share;
} Density;

typedef struct {
    SeriesKind kind;
    Pen pen;
    ChartPoint *points;
    int count;
    Heatmap map;
    Density green; /* only its range and share */
    double height; /* of an area that is not on the y axis: the share of the plot that 1 fills */
} ChartSeries;

typedef enum { ALONG_X = 1, ALONG_Y = 2 } Along;

typedef struct {
    Axis x, y;
    Axis bounds_x, bounds_y; /* beyond which a result is out of specification */
    /* Of a ternary chart, the parts at its lower right and at its top. Otherwise they have no name.
     */
    Axis right_part, top_part;
    ChartSeries *series;
    int count;
    void **copies;
    int copy_count;
} Chart;

/* Name both axes: an SVG labels them, and a CSV has no other units. An unnamed one has no ticks. */
Chart *chart_new(Axis x, Axis y);
/* A triangle of mixtures, from (0, 0) and (1, 0) up to (0.5, 1), with its corners labelled. Each
 * part's axis runs from its amount on the far side to its amount at its own corner. */
Chart *chart_ternary(Axis left, Axis right, Axis top);
/* A ternary chart's y axis starts this far below the triangle, to leave room for the labels. */
static const double TERNARY_FOOT = 0.125;
/* NULL is allowed. */
void chart_free(Chart *chart);

void chart_line(Chart *chart, Pen pen, const double *x, const double *y, int count);
void chart_segment(Chart *chart, Pen pen, double x0, double y0, double x1, double y1);
/* Holds each y until the next x. */
void chart_steps(Chart *chart, Pen pen, const double *x, const double *y, int count);
/* A wash between two lines, over ascending x. */
void chart_band(Chart *chart, Pen pen, const double *x, const double *low, const double *high,
                int count);
/* An amount, over ascending x: a line above a wash, or on an axis of cells a bar for each. */
void chart_area(Chart *chart, Pen pen, const double *x, const double *y, int count);
/* The same for a density that peaks at 1, in the lowest fifth of the plot. */
void chart_marginal(Chart *chart, Pen pen, const double *x, const double *y, int count);
/* Scaled to fill the height, whatever the y axis. Where a part is green, the mass beyond the x axis
 * goes to the end columns, so that all of it is in sight. */
void chart_density(Chart *chart, Pen pen, const Density *density);
/* A horizontal bar. With a marker, it is a row of that in a terminal, and thin in SVG. */
void chart_span(Chart *chart, Pen pen, double y, double from, double to);
/* The first has a colour bar. Another, without hatching, covers it where it has values. */
void chart_map(Chart *chart, const Heatmap *map);
/* Points with equal pens make one series. One that is off the scale is marked at the edge. */
void chart_point(Chart *chart, Pen pen, double x, double y, int trial);
/* Only the pen's label, centred on that place as far as the plot allows. */
void chart_text(Chart *chart, Pen pen, double x, double y);
/* A dotted line across the plot, at a value on that axis. */
void chart_rule(Chart *chart, Pen pen, Along along, double value);
/* Rules at an outcome's target, or both ends of its range, and at its bounds. */
void chart_specification(Chart *chart, const Outcome *outcome, Along along);
/* A hairline at x, or cross-hairs unless y is NAN. */
void chart_cursor(Chart *chart, double x, double y);

/* Gives the charts one y axis that spans them all, and their maps one colour scale. */
void charts_share_y(Chart *const *charts, int count);
void charts_share_colours(Chart *const *charts, int count);

/* For those who draw a chart. */

static inline bool chart_is_ternary(const Chart *chart) {
    return chart->top_part.name;
}

/* NULL if it has none. */
const Heatmap *chart_heatmap(const Chart *chart);

/* A place as shares of the axes, with what is to be drawn there. */
typedef struct {
    double across, up;
    uint32_t marker;
    Ink ink;
} Placed;

/* A point that is off the scale becomes △ ▽ ◁ or ▷ at the edge, and a result beyond a bound a red
 * ⊘. False if it has no place. */
bool chart_place(const Chart *chart, const Pen *pen, ChartPoint point, Placed *placed);
/* The share of the plot's height at one of a line's or an area's points; NAN in a gap. */
double chart_height(const Chart *chart, const ChartSeries *series, int index);
/* A density in `count` equal columns, as shares of the tallest: each one's height, and its green's.
 */
void chart_columns(const Chart *chart, const ChartSeries *series, int count, double *heights,
                   double *greens);
/* Cuts the segment between two places, {across, up}, to the plot. False if none of it is left. */
bool chart_clip(double from[2], double to[2]);
