#include "ui/present/maps/cut.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>

enum { CORNERS = 3 };

int context_count(const Space *space) {
    int count = 0;
    for (int i = 0; i < space->count; i++)
        count += space->params[i].context;
    return count;
}

double squared_gap(const Space *space, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double gap = param->kind == PARAM_CATEGORY
                         ? 0.5 * (a[i] != b[i])
                         : param_to_unit(param, a[i]) - param_to_unit(param, b[i]);
        sum += isnan(gap) ? 0 : square(gap);
    }
    return sum;
}

bool cut_has_axis(const SliceSpec *cut, int param) {
    return param == cut->across || param == cut->up || (cut->ternary && param == cut->third);
}

bool cut_same_axes(const SliceSpec *a, const SliceSpec *b) {
    return a->across == b->across && a->up == b->up && a->ternary == b->ternary &&
           (!a->ternary || a->third == b->third);
}

static bool same_number(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

bool cut_equal(const SliceSpec *a, const SliceSpec *b, int width) {
    for (int i = 0; i < width; i++)
        if (cut_has_axis(a, i) ? a->zoom && !same_number(a->centre[i], b->centre[i])
                               : !same_number(a->through[i], b->through[i]))
            return false;
    return cut_same_axes(a, b) && a->zoom == b->zoom && a->samples == b->samples &&
           a->outcome == b->outcome && a->truth == b->truth && a->in_use == b->in_use &&
           a->scored == b->scored;
}

/* Almost no point of a slice meets a+b+c==100, so the held parameters change to make the sum. */
static bool balance(const SliceSpec *cut, const Space *space, Constraints *constraints,
                    double *point) {
    double fixed[MAX_PARAMS];
    for (int i = 0; i < space->count; i++) {
        bool context = space->params[i].context;
        if (space->params[i].kind != PARAM_CATEGORY && !isnan(point[i]) && !context)
            point[i] = param_snap(&space->params[i], point[i]);
        /* With nothing held, the second axis changes instead, by less than a sample. */
        fixed[i] =
            context || i == cut->across || (i == cut->up && space->count > 2) ? point[i] : NAN;
    }
    if (!constraints_repair(constraints, fixed, point))
        return false;
    const Param *up = cut->up >= 0 ? &space->params[cut->up] : NULL;
    return !up || !isnan(fixed[cut->up]) || isnan(point[cut->up]) ||
           fabs(param_to_unit(up, point[cut->up]) - param_to_unit(up, cut->through[cut->up])) <
               1.0 / PLANE_SAMPLES;
}

bool cut_point(const SliceSpec *cut, const Setup *setup, Constraints *constraints, double *point) {
    const Space *space = &setup->space;
    memcpy(point, cut->through, space->count * sizeof *point);
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
    if (!constraints || constraints_hold(constraints, point))
        return true;
    return !cut->ternary && constraints_have_equation(constraints) &&
           balance(cut, space, constraints, point);
}

/* The centre keeps its place on the screen, so the view never passes the end of a range. */
static double zoomed(const SliceSpec *cut, double centre, double place) {
    return centre + ldexp(place - centre, -cut->zoom);
}

Axis cut_axis(const SliceSpec *cut, const Space *space, int param) {
    const Axis whole = axis_of_param(&space->params[param]);
    Axis axis = whole;
    double centre = clamp(axis_share(&whole, cut->centre[param]), 0, 1);
    if (cut->zoom && !axis_has_cells(&whole) && !isnan(centre)) {
        axis.low = axis_value(&whole, zoomed(cut, centre, 0));
        axis.high = axis_value(&whole, zoomed(cut, centre, 1));
    }
    return axis;
}

/* From the lower left corner, anticlockwise. */
static int corner(const SliceSpec *cut, int index) {
    return (int[]){cut->third, cut->across, cut->up}[index];
}

/* Each corner's share of what the three have beyond their least. Returns that amount. */
static double find_shares(const SliceSpec *cut, const Space *space, const double *point,
                          double shares[CORNERS]) {
    double spare = 0;
    for (int k = 0; k < CORNERS; k++)
        spare += shares[k] = fmax(point[corner(cut, k)] - space->params[corner(cut, k)].low, 0);
    for (int k = 0; k < CORNERS; k++)
        shares[k] = spare > 0 ? shares[k] / spare : 1.0 / CORNERS;
    return spare;
}

/* The share that a corner's part has on the far side of the zoomed triangle. */
static double least_share(const SliceSpec *cut, const Space *space, int index) {
    double centre[CORNERS];
    find_shares(cut, space, cut->centre, centre);
    return cut->zoom ? zoomed(cut, centre[index], 0) : 0;
}

static Axis part_axis(const SliceSpec *cut, const Space *space, int index) {
    const Param *param = &space->params[corner(cut, index)];
    double spare = find_shares(cut, space, cut->through, (double[CORNERS]){0});
    double low = param->low + spare * least_share(cut, space, index);
    return (Axis){.low = low, .high = low + ldexp(spare, -cut->zoom), .name = param->name};
}

Chart *cut_chart(const SliceSpec *cut, const Space *space, Axis values) {
    if (cut->ternary)
        return chart_ternary(part_axis(cut, space, 0), part_axis(cut, space, 1),
                             part_axis(cut, space, 2));
    return chart_new(cut_axis(cut, space, cut->across),
                     cut->up < 0 ? values : cut_axis(cut, space, cut->up));
}

static double place_along(const Param *param, double value) {
    Axis axis = axis_of_param(param);
    return axis_place(&axis, value);
}

void cut_locate(const SliceSpec *cut, const Space *space, const double *point, double *x,
                double *y) {
    if (!cut->ternary) {
        *x = place_along(&space->params[cut->across], point[cut->across]);
        *y = cut->up < 0 ? NAN : place_along(&space->params[cut->up], point[cut->up]);
        return;
    }
    double shares[CORNERS];
    find_shares(cut, space, point, shares);
    *y = ldexp(shares[2] - least_share(cut, space, 2), cut->zoom);
    *x = ldexp(shares[1] - least_share(cut, space, 1), cut->zoom) + *y / 2;
}

static const double EDGE = 1e-9;

static bool in_triangle(double x, double y) {
    return y > -EDGE && x - y / 2 > -EDGE && x + y / 2 < 1 + EDGE;
}

static bool shows_along(const SliceSpec *cut, const Space *space, int param, double place) {
    Axis axis = cut_axis(cut, space, param);
    return !(fabs(axis_share(&axis, place) - 0.5) > 0.5 + EDGE);
}

bool cut_shows(const SliceSpec *cut, const Space *space, const double *point) {
    double x, y;
    if (!cut->zoom)
        return true;
    cut_locate(cut, space, point, &x, &y);
    return cut->ternary ? in_triangle(x, y)
                        : shows_along(cut, space, cut->across, x) &&
                              (cut->up < 0 || shows_along(cut, space, cut->up, y));
}

bool cut_mix(const SliceSpec *cut, const Space *space, double x, double y, double grain,
             double *point) {
    double top = clamp(y, 0, 1), right = clamp(x - top / 2, 0, 1 - top), rest = 0;
    double shares[CORNERS] = {1 - right - top, right, top}, amounts[CORNERS];
    int largest = 0; /* It takes up the others' rounding. */
    for (int k = 0; k < CORNERS; k++) {
        const Param *param = &space->params[corner(cut, k)];
        Axis axis = part_axis(cut, space, k);
        double step = param->step ?: grain * (axis.high - axis.low);
        step = param->step || !step ? step : pow(10, floor(log10(step)));
        double exact = axis_value(&axis, shares[k]);
        amounts[k] = step ? param->low + step * round((exact - param->low) / step) : exact;
        rest += exact - amounts[k];
        largest = shares[k] > shares[largest] ? k : largest;
    }
    amounts[largest] += rest;
    bool within = in_triangle(x, y);
    for (int k = 0; k < CORNERS; k++) {
        const Param *param = &space->params[corner(cut, k)];
        within &= fabs(param_to_unit(param, amounts[k]) - 0.5) < 0.5 + EDGE;
        point[corner(cut, k)] = round_digits(amounts[k], 12);
    }
    return within;
}
