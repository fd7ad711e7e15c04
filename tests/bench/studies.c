#include "tests/bench/studies.h"

#include "core/domain/sobol.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <stdlib.h>

double bench_objective(const double *point, int params) {
    double value = problem_find("hartmann6")->value(point, 6);
    for (int i = 6; i < params; i++)
        value += square(point[i] - 0.4) / params;
    return value;
}

Study *bench_study(int params, int results) {
    Setup setup = {.seed = 1};
    Error unused;
    for (int i = 0; i < params; i++) {
        char *spec = format_text("x%d=0..1", i + 1);
        setup_put_spec(&setup, spec, NULL, &unused);
        free(spec);
    }
    setup_add_outcome(&setup, GOAL_MINIMIZE, "f", &unused);
    Study *study = study_new(&setup);
    for (int n = 0; n < results; n++) {
        double point[MAX_PARAMS];
        for (int i = 0; i < params; i++)
            point[i] = param_at(&study->setup.space.params[i], sobol(1, n, i));
        Trial *trial = study_add(study, n + 1, point);
        trial->status = TRIAL_DONE;
        trial->values[0] = bench_objective(point, params);
    }
    return study;
}
