#include "core/surrogate/warp.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A value is suspect if it leads the next best by this many times the range of all the others. */
static const double SUSPECT_LEAD = 8;

double *sorted_halves(const double *values, int count, double sign) {
    double *sorted = allocate(count, sizeof *sorted);
    for (int i = 0; i < count; i++)
        sorted[i] = sign * values[i] / 2;
    sort_ascending(sorted, count);
    return sorted;
}

double find_suspect(const double *values, int count, double sign) {
    double worst = INFINITY, second = -INFINITY, best = -INFINITY;
    for (int i = 0; i < count; i++) {
        double half = sign * values[i] / 2;
        worst = fmin(worst, half);
        second = fmax(second, fmin(best, half));
        best = fmax(best, half);
    }
    bool leads = count >= 5 && second > worst && (best - second) / SUSPECT_LEAD > second - worst;
    return leads ? 2 * sign * best : NAN;
}

bool lies_apart(double bad, double low, double high) {
    return (low - bad) / 100 > high - low && fabs(bad) / 20 > fmax(fabs(low), fabs(high));
}

static double scaled(const Warp *warp, double value) {
    return clamp((warp->sign * value / 2 - warp->origin) / warp->unit, -1e300, 1e300);
}

static double fence(const Warp *warp, double u) {
    double inside = clamp(u, warp->floor, warp->ceiling);
    /* A logarithm for the first decades, and then the logarithm of that: even 1e300 must stay
     * within a few ranges of the others. */
    return inside + copysign(log1p(log1p(4 * fabs(u - inside)) / 4), u - inside);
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
    u = inside + copysign(expm1(4 * expm1(fabs(u - inside))) / 4, u - inside);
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

bool warp_is_wild(const Warp *warp, double value) {
    return scaled(warp, value) < -30;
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

/* The worst value that is not one of a few stragglers, nor of a group that lies apart. */
static double bulk_start(const double *values, int count, double sign) {
    double *sorted = sorted_halves(values, count, sign), high = sorted[count - 1];
    double start = sorted[count < 5 ? 0 : 1 + (count - 5) / 12];
    for (int i = 1; i < count; i++)
        if (sorted[i] < high && lies_apart(sorted[i - 1], sorted[i], high) &&
            (sorted[i - 1] == sorted[0] || 2 * i <= count))
            start = fmax(start, sorted[i]);
    free(sorted);
    return start;
}

Warp warp_fit(const double *values, int count, Preference preference, double bend) {
    double sign = preference.sign, *sorted = sorted_halves(values, count, sign);
    double low = sorted[0], top = sorted[count - 1];
    /* A few values far from the bulk would flatten it, so fences stand at a distance from it. */
    double start = bulk_start(values, count, sign),
           end = sorted[count - 1 - !isnan(find_suspect(sorted, count, 1))];
    if (preference.two_sided)
        end = -bulk_start(values, count, -sign);
    /* Well beyond a threshold too, or a value that breaks it could pass for noise. */
    for (int i = 0; i < preference.threshold_count; i++) {
        double threshold = sign * preference.thresholds[i] / 2;
        if (threshold > low && threshold < start)
            start = fmax(low, threshold - 3 * (end - threshold));
        else if (threshold < top && threshold > end)
            end = fmin(top, threshold + 3 * (threshold - start));
    }
    double margin = preference.two_sided ? 2 * (end - start) : SUSPECT_LEAD * (end - low);
    double high = margin > 0 ? fmin(top, end + margin) : top;
    double limit = high > start ? start - 2 * (high - start) : low;
    Warp warp = {.sign = sign,
                 .origin = high,
                 .unit = high - fmax(low, limit),
                 .floor = limit > low ? -1 : -INFINITY,
                 .ceiling = high < top ? 0 : INFINITY,
                 .bend = bend,
                 .deviation = 1};
    warp.ends[0].scaled = scaled(&warp, 2 * sign * low);
    warp.ends[1].scaled = scaled(&warp, 2 * sign * top);
    bend_between_ends(&warp, bend);
    for (int i = 0; i < count; i++)
        sorted[i] = warp_apply(&warp, 2 * sign * sorted[i]);
    warp.mean = mean_of(sorted, count);
    warp.deviation = deviation_of(sorted, count);
    free(sorted);
    return warp;
}

Warp warp_linear(double middle, double spread, double sign) {
    return (Warp){.sign = sign,
                  .origin = sign * middle / 2,
                  .unit = clamp(spread / 2, DBL_MIN, DBL_MAX),
                  .floor = -INFINITY,
                  .ceiling = INFINITY,
                  .ends = {{.slope = 1}, {.slope = 1}},
                  .deviation = 1};
}
