#include "tests/core/bowl.h"

#include "core/thaw/policy.h"
#include "models/support/stats.h"

#include <criterion/criterion.h>
#include <math.h>

static Error error;

Study *bowl_study_of(const char *first, const char *second, Goal goal, int epochs) {
    Setup setup = {.epochs = epochs, .seed = 7};
    cr_assert(setup_put_spec(&setup, first, NULL, &error));
    cr_assert(setup_put_spec(&setup, second, NULL, &error));
    cr_assert(setup_add_outcome(&setup, goal, "metric", &error));
    return study_new(&setup);
}

Study *bowl_study(Goal goal, int epochs) {
    return bowl_study_of("a=0..1", "b=0..1", goal, epochs);
}

double bowl_value(void *context, const double *point, int epoch) {
    const Bowl *bowl = context;
    if (point[1] > 1 - bowl->unstable)
        return NAN;
    double end = 0.2 + 2 * square(point[0] - 0.7) + 0.05 * point[1];
    return bowl->offset + bowl->scale * (end + (2.3 - end) / (1 + 20.0 * epoch / bowl->epochs));
}

Trial *bowl_add_run(Study *study, double a, double b, const double *values, int count) {
    Trial *trial = study_add(study, study->count + 1, (double[]){a, b});
    for (int i = 0; i < count; i++)
        trial_set_epoch(trial, i + 1, values[i]);
    trial->epochs_run = trial->epochs_spent = count;
    trial->status = count < study->setup.epochs ? TRIAL_FROZEN : TRIAL_DONE;
    return trial;
}

Study *bowl_begun(void) {
    Study *study = bowl_study(GOAL_MINIMIZE, 20);
    for (int i = 0; i < 8; i++) {
        double point[] = {i / 7.0, (i + 1) % 3 / 2.0}, values[4];
        for (int j = 0; j < 4; j++)
            values[j] = bowl_value(&(Bowl){20, 1}, point, j + 1);
        bowl_add_run(study, point[0], point[1], values, 4);
    }
    return study;
}

Proposal bowl_next(const Study *study, Request request) {
    Proposals proposals;
    cr_assert(thaw_suggest(study, &request, &proposals, &error), "%s", error.message);
    Proposal first = proposals.items[0];
    first.point = NULL;
    proposals_free(&proposals);
    return first;
}
