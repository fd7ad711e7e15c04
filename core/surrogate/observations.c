#include "core/surrogate/observations.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void observations_add(Observations *observations, const double *point, double value, int id) {
    size_t size = observations->width * sizeof *point, count = observations->count;
    observations->points = grow(observations->points, count, size);
    observations->ids = grow(observations->ids, count, sizeof id);
    memcpy(observations->points + count * observations->width, point, size);
    observations->ids[count] = id;
    APPEND(observations->values, observations->count, value);
}

void observations_free(Observations *observations) {
    free(observations->points);
    free(observations->values);
    free(observations->ids);
}

bool observations_vary(const Observations *observations) {
    for (int i = 1; i < observations->count; i++)
        if (observations->values[i] / 2 != observations->values[0] / 2) /* as warp.c sees them */
            return true;
    return false;
}

/* For each observation, the first one at the same point. In scratch. */
static int *find_firsts(const Observations *all) {
    PointSet points = {.width = all->width};
    int *firsts = scratch(all->count, sizeof *firsts),
        *by_point = scratch(all->count, sizeof *by_point);
    for (int i = 0; i < all->count; i++) {
        int known = points.count, point = point_set_add(&points, observed_point(all, i));
        firsts[i] = by_point[point] = point == known ? i : by_point[point];
    }
    point_set_free(&points);
    return firsts;
}

double observations_repeatability(const Observations *all) {
    ScratchMark mark = scratch_mark();
    const int *firsts = find_firsts(all);
    double gaps = 0;
    int repeats = 0;
    for (int i = 0; i < all->count; i++) {
        gaps = hypot(gaps, all->values[i] - all->values[firsts[i]]);
        repeats += firsts[i] != i;
    }
    scratch_release(mark);
    return gaps / sqrt(2.0 * max_int(1, repeats));
}

/* Where a point's values differ each one counts, or 4, 4, 4, 5 would be 4.5. */
static void mark_equal_repeats(const Observations *all, bool *marked) {
    const int *firsts = find_firsts(all);
    bool *differ = memset(scratch(all->count, sizeof *differ), 0, all->count * sizeof *differ);
    for (int i = 0; i < all->count; i++)
        differ[firsts[i]] |= all->values[i] != all->values[firsts[i]];
    for (int i = 0; i < all->count; i++)
        marked[i] = i != firsts[i] && !differ[firsts[i]];
}

Observations observations_thin(const Observations *all, double sign, const double *claims, int most,
                               bool merge) {
    enum { BEST, RANDOM, CLAIMED, ORDERS };
    Observations kept = {.width = all->width};
    int count = all->count;
    if (!count)
        return kept;
    ScratchMark mark = scratch_mark();
    double *keys = scratch(count, sizeof *keys);
    int *orders[ORDERS], next[ORDERS] = {0};
    for (int i = 0; i < ORDERS; i++)
        orders[i] = scratch(count, sizeof(int));
    bool *done = memset(scratch(count, sizeof *done), 0, count * sizeof *done);
    if (merge)
        mark_equal_repeats(all, done);
    for (int i = 0; i < count; i++)
        keys[i] = sign * all->values[i];
    order_descending(keys, count, orders[BEST]);
    int worst = count - 1; /* It comes early, so that any first part of those kept varies. */
    while (done[orders[BEST][worst]])
        worst--;
    for (int i = 0; i < count; i++)
        keys[i] = i == orders[BEST][worst] ? INFINITY : (double)mix_bits(all->ids[i]);
    order_descending(keys, count, orders[RANDOM]);
    if (claims)
        order_descending(claims, count, orders[CLAIMED]);
    while (next[BEST] < count && next[RANDOM] < count && kept.count < most) {
        bool claimed = claims && kept.count % 8 == 4 && next[CLAIMED] < count &&
                       isfinite(claims[orders[CLAIMED][next[CLAIMED]]]);
        int by = claimed ? CLAIMED : kept.count % 4 ? RANDOM : BEST, i = orders[by][next[by]++];
        if (!done[i])
            observations_add(&kept, observed_point(all, i), all->values[i], all->ids[i]);
        done[i] = true;
    }
    scratch_release(mark);
    return kept;
}

Observations observations_sample(const Observations *all, int count) {
    ScratchMark mark = scratch_mark();
    double *keys = scratch(all->count, sizeof *keys);
    int *order = scratch(all->count, sizeof *order);
    for (int i = 0; i < all->count; i++)
        keys[i] = (double)mix_bits(all->ids[i]);
    order_descending(keys, all->count, order);
    Observations sample = {.width = all->width};
    for (const int *i = order; i != order + count; i++)
        observations_add(&sample, observed_point(all, *i), all->values[*i], all->ids[*i]);
    scratch_release(mark);
    return sample;
}
