#include "core/search/void.h"

#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWS = 256, MOST_CHECKED = 8, FEWEST_VALUES = 5 };
/* On the unit axes, for each parameter. It grows with them as the start's gaps do, so that filling
 * the voids takes only a few trials. */
static const double RADIUS = 0.18;

/* 0 where distance says little: any new level, context or long step lies far from every trial. */
static double void_radius(const Search *search) {
    double radius = 0;
    for (int i = 0; i < search->space->count; i++) {
        const Param *param = &search->space->params[i];
        double choices = domain_choices(search->domain, i);
        if (choices == 1 && !param->context)
            continue;
        if (param->kind == PARAM_CATEGORY || param->context || (choices && choices < FEWEST_VALUES))
            return 0;
        radius += RADIUS;
    }
    return radius;
}

/* Squared. It stops at the first trial within `least`. */
static double clearance(const Turn *turn, const double *point, double least) {
    const PointSet *tried = &turn->tried->points;
    double nearest = INFINITY;
    for (int i = 0; i < tried->count && nearest > least; i++)
        nearest = fmin(nearest,
                       point_squared_distance(turn->search->space, point, point_set_at(tried, i)));
    return nearest;
}

static bool is_likely_usable(const Turn *turn, const double *point) {
    Posterior posterior;
    snapshot_predict(turn->snapshot, 0, point, 1, &posterior);
    return posterior.success >= 0.5;
}

bool fill_void(const Turn *turn, double *point) {
    /* Far turns fall on multiples of 2 or 4. Under a budget of time, a void may be the dear end. */
    if (turn->tried->turn % 4 != 3 || turn->costs || snapshot_unready(turn->snapshot, 0))
        return false;
    double least = square(void_radius(turn->search));
    if (!least)
        return false;
    size_t width = turn->search->space->count;
    double *drawn = allocate(DRAWS, width * sizeof *drawn), clearances[DRAWS];
    int count = domain_sample(turn->search->domain, turn->random, DRAWS, drawn), order[DRAWS];
    for (int i = 0; i < count; i++)
        clearances[i] = clearance(turn, drawn + i * width, least);
    order_descending(clearances, count, order);
    bool found = false;
    for (int i = 0; !found && i < min_int(count, MOST_CHECKED) && clearances[order[i]] > least; i++)
        found =
            is_likely_usable(turn, memcpy(point, drawn + order[i] * width, width * sizeof *point));
    free(drawn);
    return found;
}
