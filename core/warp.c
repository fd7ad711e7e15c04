#include "core/warp.h"

#include "models/base/memory.h"
#include "models/base/stats.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A value is suspect if it leads the next best by this many times the range of all the others. */
static const double SUSPECT_LEAD = 8;

/* Halved, so that no difference of two overflows. */
static double *sorted_halves(const double *values, int count, double sign) {
    double *sorted = allocate(count, sizeof *sorted);
    for (int i = 0; i < count; i++)
        sorted[i] = sign * values[i] / 2;
    sort_ascending(sorted, count);
    return sorted;
}

static bool has_suspect(const double *sorted, int count) {
    double range = count < 5 ? 0 : sorted[count - 2] - sorted[0];
    return range > 0 && (sorted[count - 1] - sorted[count - 2]) / SUSPECT_LEAD > range;
}

Extremes find_extremes(const double *values, int count, double sign) {
    double *sorted = sorted_halves(values, count, sign);
    Extremes extremes = {-INFINITY, has_suspect(sorted, count) ? 2 * sorted[count - 1] : INFINITY};
    /* A penalty is far below the rest and far larger in size, and is either one stand-in value or
     * rare. An honest objective that spans many decades leaves no such gap. */
    for (int i = 1; i < count; i++) {
        double bad = sorted[i - 1], low = sorted[i], high = sorted[count - 1];
        bool apart = high > low && (low - bad) / 100 > high - low &&
                     fabs(bad) / 20 > fmax(fabs(low), fabs(high));
        if (apart && (bad == sorted[0] || 4 * i <= count))
            extremes.penalty = 2 * bad;
    }
    free(sorted);
    return extremes;
}

static double fence(const Warp *warp, double value) {
    double half = warp->sign * value / 2;
    double u = clamp((half - warp->origin) / warp->unit, -1e300, 1e300);
    double inside = clamp(u, warp->floor, warp->ceiling);
    /* The logarithm of a logarithm: even 1e300 must stay within a few ranges of the others. */
    return inside + 0.25 * copysign(log1p(log1p(4 * fabs(u - inside))), u - inside);
}

/* Linear beyond the pivot, so that the bend is defined everywhere and its inverse stays tame. */
static double bend_value(const Warp *warp, double u) {
    double t = warp->softness ? (warp->pivot - u) / warp->softness : 0;
    return t > 0 ? warp->pivot - warp->softness * log1p(t) : u;
}

double warp_apply(const Warp *warp, double value) {
    if (isinf(value))
        return warp->sign * value;
    return (bend_value(warp, fence(warp, value)) - warp->mean) / warp->deviation;
}

double warp_log_slope(const Warp *warp, double value) {
    double t = warp->softness ? (warp->pivot - fence(warp, value)) / warp->softness : 0;
    return -log1p(fmax(t, 0)) - log(warp->deviation);
}

double warp_invert(const Warp *warp, double seen) {
    double u = seen * warp->deviation + warp->mean;
    double t = warp->softness ? (warp->pivot - u) / warp->softness : 0;
    if (t > 0) {
        /* Past the data the curve goes straight on; an exponential would promise absurd values. */
        double end = log1p(warp->reach / fabs(warp->softness)), bent = fmin(t, end);
        u = warp->pivot - warp->softness * (expm1(bent) + exp(end) * (t - bent));
    }
    double inside = clamp(u, warp->floor, warp->ceiling), beyond = 4 * fabs(u - inside);
    u = inside +
        0.25 * copysign(expm1(expm1(fmin(beyond, 1))) + fmax(beyond - 1, 0) * exp(M_E), u - inside);
    return clamp(2 * warp->sign * (warp->origin + warp->unit * u), -DBL_MAX, DBL_MAX);
}

Warp warp_fit(const double *values, int count, double sign, double bend) {
    double *sorted = sorted_halves(values, count, sign);
    double low = sorted[0], high = sorted[count - 1];
    bool suspect = has_suspect(sorted, count);
    if (suspect)
        high = sorted[count - 2] + SUSPECT_LEAD * (sorted[count - 2] - low);
    /* A few values far below the rest would flatten everything else. */
    double lowish = sorted[count < 5 ? 0 : 1 + (count - 5) / 12];
    double limit = high > lowish ? lowish - 2 * (high - lowish) : low;
    Warp warp = {.sign = sign,
                 .origin = high,
                 .unit = high - fmax(low, limit),
                 .floor = limit > low ? -1 : -INFINITY,
                 .ceiling = suspect ? 0 : INFINITY,
                 .deviation = 1};
    double bottom = fence(&warp, 2 * sign * low), top = fence(&warp, 2 * sign * sorted[count - 1]);
    warp.reach = top - bottom;
    if (bend) {
        warp.pivot = bend > 0 ? top : bottom;
        warp.softness = copysign(warp.reach / expm1(fabs(bend)), bend);
    }
    for (int i = 0; i < count; i++)
        sorted[i] = warp_apply(&warp, 2 * sign * sorted[i]);
    warp.mean = mean_of(sorted, count);
    warp.deviation = deviation_of(sorted, count);
    free(sorted);
    return warp;
}
