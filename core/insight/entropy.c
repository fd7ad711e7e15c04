#include "core/insight/entropy.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

struct Conditional {
    Surrogate *model;
    const Outcome *outcome;
};

Conditional *conditional_new(const Snapshot *snapshot, const double *point, double value) {
    Conditional conditional = {
        .model = surrogate_condition_on_optimum(snapshot_surrogate(snapshot, 0), point, value),
        .outcome = &snapshot_study(snapshot)->setup.outcomes[0]};
    return duplicate(&conditional, 1, sizeof conditional);
}

Conditional *conditional_for(const Snapshot *snapshot, int kind, const double *point,
                             double value) {
    return conditional_new(snapshot, kind == GAIN_MES ? NULL : point,
                           kind == GAIN_PES ? NAN : value);
}

void conditional_free(Conditional *conditional) {
    if (conditional)
        surrogate_free(conditional->model);
    free(conditional);
}

/* Fills whichever array is not NULL. */
typedef struct {
    const Conditional *conditional;
    const double *points;
    Posterior *posteriors;
    double *entropies; /* on the standard scale */
} ConditionalPass;

static void predict_chunk(void *context, int first, int rows) {
    const ConditionalPass *pass = context;
    const Surrogate *model = pass->conditional->model;
    size_t width = surrogate_observations(model)->width;
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    surrogate_predict(model, pass->points + first * width, rows, outputs);
    for (int r = 0; r < rows; r++) {
        if (pass->posteriors) {
            pass->posteriors[first + r] = posterior_of(model, &outputs[r].f);
            posterior_limit(&pass->posteriors[first + r], pass->conditional->outcome);
        }
        if (pass->entropies)
            pass->entropies[first + r] = bars_entropy(&outputs[r].y);
    }
}

void conditional_predict(const Conditional *conditional, const double *points, int count,
                         Posterior *posteriors) {
    ConditionalPass pass = {.conditional = conditional, .points = points, .posteriors = posteriors};
    for_each_chunk(count, predict_chunk, &pass);
}

static double entropy_of(const Detail *detail) {
    double sum = 0;
    for (int i = 0; i < VALUE_BARS; i++) {
        double width = detail->borders[i + 1] - detail->borders[i];
        if (detail->mass[i] > 0 && width > 0)
            sum -= detail->mass[i] * (log(detail->mass[i]) - log(width));
    }
    return sum;
}

static double measure(const Conditional *conditional, const double *point, Detail *detail) {
    PfnOutput output;
    surrogate_predict(conditional->model, point, 1, &output);
    describe_measurement(conditional->model, &output.y, detail);
    double entropy = entropy_of(detail); /* A heap at a limit would have none. */
    measurement_limit(detail, conditional->outcome);
    return entropy;
}

void conditional_compare(const Conditional *plain, const Conditional *told, const double *point,
                         EntropyChange *change) {
    *change = (EntropyChange){0};
    change->entropy_before = measure(plain, point, &change->before);
    change->entropy_after = measure(told, point, &change->after);
    change->gain = change->entropy_before - change->entropy_after;
}

void sampled_search_free(SampledSearch *search) {
    free(search->before);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        free(search->gains[kind]);
    *search = (SampledSearch){0};
}

/* Takes over the conditional. The caller frees the array. */
static double *entropies_of(Conditional *conditional, const double *points, int count) {
    double *entropies = allocate(count, sizeof *entropies);
    ConditionalPass pass = {.conditional = conditional, .points = points, .entropies = entropies};
    for_each_chunk(count, predict_chunk, &pass);
    conditional_free(conditional);
    return entropies;
}

void sampled_search_step(SampledSearch *search, const Snapshot *snapshot, const Optima *optima,
                         const double *points, int count) {
    int sample = search->samples++;
    const double *place = optima->points + sample * snapshot_study(snapshot)->setup.space.count;
    if (!sample)
        search->before = entropies_of(conditional_new(snapshot, NULL, NAN), points, count);
    for (int kind = 0; kind < GAIN_KINDS; kind++) {
        double *after = entropies_of(conditional_for(snapshot, kind, place, optima->values[sample]),
                                     points, count);
        if (!sample)
            search->gains[kind] = allocate(count, sizeof(double));
        for (int i = 0; i < count; i++)
            search->gains[kind][i] +=
                (search->before[i] - after[i] - search->gains[kind][i]) / search->samples;
        free(after);
    }
}
