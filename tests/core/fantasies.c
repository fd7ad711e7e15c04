#include "core/surrogate/fantasies.h"
#include "core/surrogate/snapshot.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(fantasies, .timeout = 300);

enum { COUNT = 4000, PROBES = 24, PENDING = 6 };

/* However a slot came by its loadings, the doubt that pending trials take from it reappears as the
 * spread of its mean over the fantasies, and is about what a refit would take. */
Test(fantasies, agree_with_conditioning_the_model) {
    Study *study = loop_study("a=0..1;b=0..1;c=x,y,z", NULL);
    study->setup.outcomes[0].has_noise = true; /* so that a refit too is told the values */
    Random random = random_seeded(3, 0);
    double points[PROBES][3], most[PENDING];
    int early[PROBES], late[PROBES];
    for (int i = 0; i < 2 * PROBES; i++) {
        double *x = points[i % PROBES];
        x[0] = random_uniform(&random);
        x[1] = random_uniform(&random);
        x[2] = i % 3;
        if (i < PROBES)
            loop_add(study, x, fabs(sin(6 * x[0])) + cos(5 * x[1]) + x[2] * x[0]);
        early[i % PROBES] = i % PROBES;
        late[i % PROBES] = i;
        most[i % PENDING] = INFINITY;
    }
    Snapshot *snapshot = snapshot_fit(study);
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    Fantasies *fantasies = fantasies_new(model, COUNT, 2 * PROBES, PENDING);
    fantasies_set(fantasies, points[0], early, PROBES);
    for (int i = 0; i < PENDING; i++)
        fantasies_suppose(fantasies, i, &random);
    fantasies_set(fantasies, points[0], late, PROBES);
    Surrogate *refitted = surrogate_condition(model, points[0], most, PENDING);
    double means[PROBES], before[PROBES], after[PROBES], left[PROBES], drawn[COUNT], again[COUNT];
    surrogate_moments(refitted, points[0], PROBES, means, after);
    surrogate_moments(model, points[0], PROBES, means, before);
    for (int i = 0; i < PROBES; i++) {
        left[i] = fantasies_at(fantasies, early[i], drawn) / before[i];
        after[i] /= before[i];
        cr_expect_float_eq(fantasies_at(fantasies, late[i], again) / before[i], left[i], 1e-2);
        cr_expect_float_eq(drawn[7], again[7], 1e-3);
        cr_expect_float_eq(mean_of(drawn, COUNT), means[i], 1e-4);
        cr_expect_float_eq(hypot(deviation_of(drawn, COUNT) / before[i], left[i]), 1, 0.05);
        cr_expect(i >= PENDING || left[i] < 0.05);
    }
    cr_expect_gt(correlation_of(left, after, PROBES), 0.97);
    surrogate_free(refitted);
    fantasies_free(fantasies);
    snapshot_free(snapshot);
    study_free(study);
}
