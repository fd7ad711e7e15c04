#include "core/surrogate/warp.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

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

static double scaled(const Warp *warp, double value) {
    return clamp((warp->sign * value / 2 - warp->origin) / warp->unit, -1e300, 1e300);
}

static double fence(const Warp *warp, double u) {
    double inside = clamp(u, warp->floor, warp->ceiling);
    /* The logarithm of a logarithm: even 1e300 must stay within a few ranges of the others. */
    return inside + 0.25 * copysign(log1p(log1p(4 * fabs(u - inside))), u - inside);
}

/* The fence and the bend, and their inverse, within the range of the values. */
static double squeeze(const Warp *warp, double u) {
    u = fence(warp, u);
    return warp->softness ? warp->pivot - warp->softness * log1p((warp->pivot - u) / warp->softness)
                          : u;
}

static double unsqueeze(const Warp *warp, double u) {
    if (warp->softness)
        u = warp->pivot - warp->softness * expm1((warp->pivot - u) / warp->softness);
    double inside = clamp(u, warp->floor, warp->ceiling);
    u = inside + 0.25 * copysign(expm1(expm1(4 * fabs(u - inside))), u - inside);
    return clamp(u, warp->ends[0].scaled, warp->ends[1].scaled);
}

double warp_apply(const Warp *warp, double value) {
    if (isinf(value))
        return warp->sign * value;
    double u = scaled(warp, value), inside = clamp(u, warp->ends[0].scaled, warp->ends[1].scaled);
    return (squeeze(warp, inside) + (u - inside) / warp->ends[u > inside].slope - warp->mean) /
           warp->deviation;
}

double warp_invert(const Warp *warp, double seen) {
    double u = seen * warp->deviation + warp->mean;
    double inside = clamp(u, warp->ends[0].squeezed, warp->ends[1].squeezed);
    u = unsqueeze(warp, inside) + (u - inside) * warp->ends[u > inside].slope;
    return clamp(2 * warp->sign * (warp->origin + warp->unit * u), -DBL_MAX, DBL_MAX);
}

double warp_log_slope(const Warp *warp, double value) {
    double t =
        warp->softness ? (warp->pivot - fence(warp, scaled(warp, value))) / warp->softness : 0;
    return -log1p(t) - log(warp->deviation);
}

/* Past the values the map goes straight on, and at most twice as steeply as it rises on average.
 * Following an exponential there would promise absurd values. */
static void bend_between_ends(Warp *warp, double bend) {
    WarpEnd *ends = warp->ends;
    double bottom = fence(warp, ends[0].scaled), top = fence(warp, ends[1].scaled);
    if (bend) {
        warp->pivot = bend > 0 ? top : bottom;
        warp->softness = copysign((top - bottom) / expm1(fabs(bend)), bend);
    }
    for (int i = 0; i < 2; i++)
        ends[i].squeezed = squeeze(warp, ends[i].scaled);
    double rise = ends[1].squeezed - ends[0].squeezed,
           average = (ends[1].scaled - ends[0].scaled) / rise;
    for (int i = 0; i < 2; i++) {
        double step = (i ? -1e-4 : 1e-4) * rise;
        ends[i].slope =
            fmin((unsqueeze(warp, ends[i].squeezed + step) - ends[i].scaled) / step, 2 * average);
    }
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
    warp.ends[0].scaled = scaled(&warp, 2 * sign * low);
    warp.ends[1].scaled = scaled(&warp, 2 * sign * sorted[count - 1]);
    bend_between_ends(&warp, bend);
    for (int i = 0; i < count; i++)
        sorted[i] = warp_apply(&warp, 2 * sign * sorted[i]);
    warp.mean = mean_of(sorted, count);
    warp.deviation = deviation_of(sorted, count);
    free(sorted);
    return warp;
}
