#include "core/surrogate/costs.h"

#include "core/surrogate/surrogate.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* Times follow the settings smoothly, so a few runs spread over the study's history are enough. */
enum { MOST_FITTED = 48 };
/* The restart is only an estimate, so it is never believed to be more than this share of a run. */
static const double MOST_RESTARTING = 0.9;

struct EpochCosts {
    const Study *study;
    double *measured; /* [study->count]: seconds for an epoch; 0 if the run was not timed */
    double usual;
    Surrogate *surrogate; /* NULL if the times do not vary */
};

static double *measure_runs(const Study *study, double restart_seconds) {
    double *measured = allocate(study->count, sizeof *measured);
    int *stints = allocate(study->count, sizeof *stints);
    for (int i = 0; i < study->stint_count; i++) {
        const Trial *run = study_find(study, study->stints[i].trial);
        if (run)
            stints[run - study->trials]++;
    }
    for (int i = 0; i < study->count; i++) {
        const Trial *run = &study->trials[i];
        double restarting = fmin(stints[i] * restart_seconds, MOST_RESTARTING * run->seconds);
        int epochs = study->setup.epochs ? run->epochs_spent : run->status != TRIAL_PENDING;
        if (epochs && !run->excluded)
            measured[i] = (run->seconds - restarting) / epochs;
    }
    free(stints);
    return measured;
}

EpochCosts *costs_fit(const Study *study, const Encoding *encoding, double restart_seconds) {
    EpochCosts *costs = allocate(1, sizeof *costs);
    *costs = (EpochCosts){.study = study, .measured = measure_runs(study, restart_seconds)};
    int *timed = allocate(study->count, sizeof *timed), count = 0;
    for (int i = 0; i < study->count; i++)
        if (costs->measured[i] > 0)
            timed[count++] = i;
    Observations logs = {.width = study->setup.space.count};
    int fitted = min_int(count, MOST_FITTED);
    for (long k = 0; k < fitted; k++) {
        int i = timed[k * count / fitted];
        observations_add(&logs, study->trials[i].point, log(costs->measured[i]),
                         study->trials[i].id);
    }
    free(timed);
    if (!count) {
        costs_free(costs);
        return NULL;
    }
    costs->usual = exp(mean_of(logs.values, logs.count));
    FitOptions options = {
        .preference = {.sign = -1, .two_sided = true}, .keep_shape = true, .kernels_only = true};
    costs->surrogate = surrogate_fit(encoding, &logs, options);
    observations_free(&logs);
    return costs;
}

void costs_free(EpochCosts *costs) {
    if (!costs)
        return;
    surrogate_free(costs->surrogate);
    free(costs->measured);
    free(costs);
}

double costs_epoch_seconds(const EpochCosts *costs, const Trial *run, const double *point) {
    if (run && costs->measured[run - costs->study->trials] > 0)
        return costs->measured[run - costs->study->trials];
    if (!costs->surrogate)
        return costs->usual;
    double mean;
    surrogate_moments(costs->surrogate, run ? run->point : point, 1, &mean, NULL);
    return exp(surrogate_to_user(costs->surrogate, mean));
}

double costs_usual_seconds(const EpochCosts *costs) {
    return costs->usual;
}
