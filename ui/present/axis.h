/* Scales, and the round numbers that label them. */
#pragma once

#include "core/study/setup.h"

typedef struct {
    double low, high;
    bool log;
    bool whole; /* label whole numbers only */
    /* NULL, or the parameter whose choices lie at 0, 1, 2... in cells of equal size. Borrowed. */
    const Param *choices;
    const char *name; /* for a picture that shows it; borrowed, or NULL */
    /* Above 0, the scale is asinh: even within this distance of `origin`, and logarithmic beyond.
     */
    double knee, origin;
    /* NULL, or the texts of cells at 0, 1, 2... that are no parameter's choices. Borrowed. */
    const char *const *labels;
} Axis;

/* Holds nothing until axis_include() widens it. It ignores what it cannot show, such as NAN. */
Axis axis_empty(bool log);
void axis_include(Axis *axis, double value);
/* With a margin of this share at each end, and never of no length. */
Axis axis_padded(Axis axis, double share);

/* Spans an outcome's finite values with a margin, without those so bad that they would flatten the
 * rest. Unless more is better, it is logarithmic where they cover several decades. */
Axis axis_of_outcome(const Outcome *outcome, const double *values, int count);
/* The values that are asked for: within its bounds and any target range. An end may be infinite. */
Axis axis_of_wanted(const Outcome *outcome);
/* Without the values that the outcome cannot physically have. */
Axis axis_limited(Axis axis, const Outcome *outcome);
/* Whether values that fall from `usual` towards `least` need a log axis to be told apart. */
bool spans_decades(double least, double usual);

/* A parameter's own axis: cells if it is a category or has few values. */
Axis axis_of_param(const Param *param);
/* Cells with these texts, the first at the low end. */
Axis axis_of_labels(const char *const *labels, int count);
/* Whether it is made of cells, for choices or for labels. */
bool axis_has_cells(const Axis *axis);
/* The text of the cell at this place. */
const char *axis_cell_text(const Axis *axis, double place, Numeral *numeral);
/* "log" or "asinh"; NULL if it is linear. */
const char *axis_scale_name(const Axis *axis);
/* Between a parameter's value and its place on that axis. NAN for a level that is not on it. */
double axis_place(const Axis *axis, double value);
double axis_setting(const Axis *axis, double place);

/* From 0 at `low` to 1 at `high`, unclipped. */
double axis_share(const Axis *axis, double value);
double axis_value(const Axis *axis, double share);

enum { MAX_TICKS = 48 };

typedef struct {
    int count;
    double values[MAX_TICKS];
    char labels[MAX_TICKS][64];
} Ticks;

/* At most about `wanted` of them, ascending. */
void axis_ticks(const Axis *axis, int wanted, Ticks *ticks);
/* A value with just enough digits to tell apart values that differ by `detail`. */
Numeral number_within(double value, double detail);
/* With at least three digits, and enough to place it well within a range as wide as `scale`. */
Numeral number_on_scale(double value, double scale);
