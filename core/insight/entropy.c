#include "core/insight/entropy.h"

#include "core/surrogate/fitted.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

struct Conditional {
    const Snapshot *snapshot;
    Context *context;
};

/* The two networks share their kernel layers, so the snapshot's regression serves both. */
Conditional *conditional_new(const Snapshot *snapshot, const double *point, double value) {
    const Surrogate *model = snapshot->models[0];
    double *x = allocate(snapshot->encoding->width, sizeof *x);
    if (point)
        encode(snapshot->encoding, point, 1, x);
    Optimum optimum = {point ? x : NULL, warp_apply(&model->warp, value)};
    Conditional supposition = {snapshot,
                               context_new(network_get(&BASE_PFN_SLOT), model->regression,
                                           min_int(model->series.count, MOST_KEYS), &optimum)};
    free(x);
    return duplicate(&supposition, 1, sizeof supposition);
}

Conditional *conditional_for(const Snapshot *snapshot, int kind, const double *point,
                             double value) {
    return conditional_new(snapshot, kind == GAIN_MES ? NULL : point,
                           kind == GAIN_PES ? NAN : value);
}

void conditional_free(Conditional *supposition) {
    if (supposition)
        context_free(supposition->context);
    free(supposition);
}

/* Fills whichever array is not NULL. */
typedef struct {
    const Conditional *supposition;
    Posterior *posteriors;
    double *entropies; /* on the model's scale */
    Bars *measurements;
} Query;

static void answer_chunk(void *context, int first, int rows, const double *x) {
    const Query *query = context;
    PfnOutput *said = scratch(rows, sizeof *said);
    context_predict(query->supposition->context, x, rows, said);
    for (int r = 0; r < rows; r++) {
        if (query->posteriors)
            query->posteriors[first + r] = read_value(query->supposition->snapshot, 0, &said[r].f);
        if (query->entropies)
            query->entropies[first + r] = bars_entropy(&said[r].y);
        if (query->measurements)
            query->measurements[first + r] = said[r].y;
    }
}

static void answer(Query query, const double *points, int count) {
    for_each_chunk(query.supposition->snapshot->encoding, points, count, answer_chunk, &query);
}

void conditional_predict(const Conditional *supposition, const double *points, int count,
                         Posterior *posteriors) {
    answer((Query){supposition, posteriors}, points, count);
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

static double look(const Conditional *supposition, const double *point, Detail *detail) {
    Bars bars = {0};
    answer((Query){supposition, .measurements = &bars}, point, 1);
    describe_measurement(&supposition->snapshot->models[0]->warp, &bars, detail);
    return entropy_of(detail);
}

void conditional_compare(const Conditional *plain, const Conditional *told, const double *point,
                         EntropyChange *narrowing) {
    *narrowing = (EntropyChange){0};
    narrowing->entropy_before = look(plain, point, &narrowing->before);
    narrowing->entropy_after = look(told, point, &narrowing->after);
    narrowing->gain = narrowing->entropy_before - narrowing->entropy_after;
}

void sampled_search_free(SampledSearch *search) {
    free(search->before);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        free(search->gains[kind]);
    *search = (SampledSearch){0};
}

/* Takes over the supposition. The caller frees the array. */
static double *entropies_of(Conditional *supposition, const double *points, int count) {
    double *entropies = allocate(count, sizeof *entropies);
    answer((Query){supposition, .entropies = entropies}, points, count);
    conditional_free(supposition);
    return entropies;
}

void sampled_search_step(SampledSearch *search, const Snapshot *snapshot, const Optima *optima,
                         const double *points, int count) {
    int sample = search->samples++;
    const double *place = optima->points + sample * snapshot->study->setup.space.count;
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
