#include "core/search/ruler.h"

#include "models/support/stats.h"

#include <math.h>

/* How far the near reference lies below the front, as a share of the front's extent. */
static const double MARGIN = 0.15;

/* In the user's units, turned so that more is better, and shrunk so that no difference overflows.
 */
static double worth_of(const Surrogate *model, double merit) {
    if (!model)
        return merit;
    return copysign(0.25, surrogate_to_standard(model, INFINITY)) * surrogate_to_user(model, merit);
}

Ruler ruler_of(const Surrogate *model, Extent extent, bool far) {
    double worst = fmin(extent.worst, extent.best - 1), best = worth_of(model, extent.best);
    double range = best - worth_of(model, worst);
    /* Depths are below the best, in ranges. The far reference is a whole range below the worst. */
    double reference = far ? 2 : (1 + MARGIN) * (best - worth_of(model, extent.nadir)) / range;
    double step = (extent.best - worst) / (MOST_KNOTS - 3), depth = reference;
    Ruler ruler = {.count = MOST_KNOTS};
    ruler.knots[0] = worst - fmax(reference - 1, 0.01) * (extent.best - worst);
    for (int i = 0; i < MOST_KNOTS; i++) {
        double next = worst + i * step;
        double next_depth = fmin((best - worth_of(model, next)) / range, reference);
        ruler.slopes[i] = (depth - next_depth) / (next - ruler.knots[i]);
        /* A best value that recurs is likely to be a limit, such as no errors at all. The model
         * knows nothing of that, and would hope for better wherever it is reached. */
        if (i >= MOST_KNOTS - 2)
            ruler.slopes[i] /= pow(max_int(extent.ties, 1), 4);
        if (i + 1 < MOST_KNOTS)
            ruler.knots[i + 1] = next;
        depth = next_depth;
    }
    return ruler;
}
