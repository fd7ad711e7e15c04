#include "core/insight/probe.h"

#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

double *probe_sample(const Setup *setup, int wanted, int *count) {
    double *sample = allocate(wanted, setup->space.count * sizeof *sample);
    Domain *domain = domain_new(setup, NULL, &(Error){0});
    Random random = random_seeded(setup->seed, 0);
    *count = domain ? domain_sample(domain, &random, wanted, sample) : 0;
    domain_free(domain);
    return sample;
}

bool probe_move(const Space *space, Constraints *constraints, double *point, int param,
                double value, bool give_way) {
    double fixed[MAX_PARAMS];
    /* A parameter that the move switches on needs some value. */
    for (int i = 0; i < space->count; i++) {
        fixed[i] = NAN;
        if (isnan(point[i]))
            point[i] = param_at(&space->params[i], 0.5);
    }
    point[param] = fixed[param] = value;
    point_conform(space, point);
    if (!constraints)
        return true;
    return give_way ? constraints_repair(constraints, fixed, point) && point_is_whole(space, point)
                    : constraints_hold(constraints, point);
}

double result_spread(const Study *study, int outcome, double low, double high) {
    ScratchMark mark = scratch_mark();
    double *values = scratch(study->count, sizeof *values);
    bool *eligible = scratch(study->count, sizeof *eligible);
    ValueFlag *flags = scratch(study->count, sizeof *flags);
    study_eligible(study, eligible);
    study_flags(study, flags);
    enum { FEW = 8 };
    int count = 0, eligibles = 0;
    for (int i = 0; i < study->count; i++)
        eligibles += eligible[i];
    for (int i = 0; i < study->count; i++) {
        values[count] = trial_result(&study->setup, &study->trials[i], outcome, NULL);
        count += (eligible[i] || eligibles < FEW) && !study->trials[i].excluded &&
                 !isnan(values[count]) && flags[i] == VALUE_USUAL;
    }
    sort_ascending(values, count);
    double spread = count ? quantile_of(values, count, high) - quantile_of(values, count, low) : 0;
    scratch_release(mark);
    return spread;
}
