#include "core/domain/tried.h"

#include "core/domain/hunch.h"
#include "models/support/memory.h"

#include <stdlib.h>

static int add_point(Tried *tried, const double *point) {
    int known = tried->points.count, index = point_set_add(&tried->points, point);
    if (index == known)
        APPEND(tried->counted, known, false);
    return index;
}

static void count_point(Tried *tried, int index) {
    tried->count += !tried->counted[index];
    tried->counted[index] = true;
}

Tried tried_of(const Study *study) {
    Tried tried = {.points.width = study->setup.space.count, .hunch_stands = hunch_stands(study)};
    bool suggesting = false, vacant = false;
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++) {
        bool dropped = trial->status == TRIAL_DROPPED;
        /* A replicate may have been run a little off the settings that it was to repeat. */
        int known = tried.points.count;
        int original = trial->planned ? point_set_find(&tried.points, trial->planned) : -1;
        int index = add_point(&tried, trial->point);
        if (!dropped)
            count_point(&tried, original < 0 ? index : original);
        if (original >= 0 || index < known)
            continue;
        suggesting |= trial->reason != NULL;
        tried.sequence += trial->reason || !suggesting;
        tried.turn += !dropped && (trial->reason || !suggesting || vacant);
        vacant = dropped && trial->reason;
    }
    return tried;
}

void tried_free(Tried *tried) {
    point_set_free(&tried->points);
    free(tried->counted);
}

void tried_add(Tried *tried, const double *point) {
    int known = tried->points.count, index = add_point(tried, point);
    count_point(tried, index);
    tried->sequence += index == known;
    tried->turn += index == known;
}
