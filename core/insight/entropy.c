#include "core/insight/entropy.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* A supposition that is less likely than this has been ruled out. */
static const double LEAST_CHANCE = 1e-3;

struct Conditional {
    const Snapshot *snapshot;
    Surrogate *model;
    const Outcome *outcome;
};

Conditional *conditional_new(const Snapshot *snapshot, const double *point, double value) {
    Conditional conditional = {
        .snapshot = snapshot,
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

static double chance_above(const Surrogate *model, const double *point, double standard) {
    PfnOutput output;
    surrogate_predict(model, point, 1, &output);
    return bars_above(&output.f, standard);
}

/* The incumbent must not beat f*, and x* must reach it, or the incumbent where there is no f*. */
bool optimum_is_possible(const Snapshot *snapshot, const double *point, double value) {
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    int incumbent = snapshot_incumbent(snapshot, 0);
    double height =
        isnan(value) ? snapshot_to_improve(snapshot, 0) : surrogate_to_standard(model, value);
    if (incumbent >= 0 &&
        chance_above(model, observed_point(surrogate_observations(model), incumbent), height) >
            1 - LEAST_CHANCE)
        return false;
    return !point || chance_above(model, point, height) >= LEAST_CHANCE;
}

typedef struct {
    const Conditional *conditional;
    const double *points;
    Posterior *posteriors; /* or else: */
    Bars *measurements;
} ConditionalPass;

static void predict_chunk(void *context, int first, int rows) {
    const ConditionalPass *pass = context;
    const Surrogate *model = pass->conditional->model;
    size_t width = surrogate_observations(model)->width;
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    surrogate_predict(model, pass->points + first * width, rows, outputs);
    for (int r = 0; r < rows; r++)
        if (pass->posteriors) {
            pass->posteriors[first + r] = posterior_of(model, &outputs[r].f);
            posterior_limit(&pass->posteriors[first + r], pass->conditional->outcome);
        } else {
            pass->measurements[first + r] = outputs[r].y;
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
    double novelty;
    snapshot_novelty(plain->snapshot, 0, snapshot_surrogate(plain->snapshot, 0), point, 1,
                     &novelty);
    change->gain = novelty ? novelty * (change->entropy_before - change->entropy_after) : 0;
    change->entropy_after = change->entropy_before - change->gain;
    change->known = !novelty;
    if (change->known)
        change->after = change->before;
}

struct GainTally {
    double novelty; /* see snapshot_novelty() */
    double untold;  /* the entropy when nothing is told */
    /* Over the samples so far: the mean entropy, and the mean prediction, on the untold bars. */
    double after[GAIN_KINDS];
    Bars mixed[GAIN_KINDS];
};

void sampled_search_free(SampledSearch *search) {
    free(search->tallies);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        free(search->gains[kind]);
    *search = (SampledSearch){0};
}

/* Takes over the conditional. The caller frees the array. */
static Bars *measurements_of(Conditional *conditional, const double *points, int count) {
    Bars *bars = allocate(count, sizeof *bars);
    ConditionalPass pass = {.conditional = conditional, .points = points, .measurements = bars};
    for_each_chunk(count, predict_chunk, &pass);
    conditional_free(conditional);
    return bars;
}

/* Replaces a share of the mixture by `part`. No bar is left empty, as that has no logarithm. */
static void mix_in(Bars *mixture, const Bars *part, double share) {
    double passed = 0, before = 0, from = bars_border(part, 0), to = bars_border(part, 1);
    for (int bar = 0, own = 0; bar < VALUE_BARS; bar++) {
        double border = bar + 1 < VALUE_BARS ? bars_border(mixture, bar + 1) : INFINITY;
        for (; own + 1 < VALUE_BARS && to <= border; from = to, to = bars_border(part, own + 1))
            passed += part->mass[own++];
        double below = passed + part->mass[own] * clamp((border - from) / (to - from), 0, 1);
        mixture->mass[bar] =
            (float)fmax((1 - share) * mixture->mass[bar] + share * (below - before), 1e-12);
        before = below;
    }
}

static void begin_search(SampledSearch *search, const Snapshot *snapshot, const double *points,
                         int count) {
    Bars *untold = measurements_of(conditional_new(snapshot, NULL, NAN), points, count);
    double *novelty = allocate(count, sizeof *novelty);
    snapshot_novelty(snapshot, 0, snapshot_surrogate(snapshot, 0), points, count, novelty);
    search->tallies = allocate(count, sizeof *search->tallies);
    for (int i = 0; i < count; i++)
        search->tallies[i] = (GainTally){.novelty = novelty[i],
                                         .untold = bars_entropy(&untold[i]),
                                         .mixed = {untold[i], untold[i], untold[i]}};
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        search->gains[kind] = allocate(count, sizeof(double));
    free(novelty);
    free(untold);
}

/* The entropy before is known in two ways: from the untold network, and from the told ones mixed.
 * Exact inference would make them equal. The network's differ by tenths of a nat late in a search,
 * which is more than the gains, so neither is trusted alone. */
void sampled_search_step(SampledSearch *search, const Snapshot *snapshot, const Optima *optima,
                         const double *points, int count) {
    int sample = search->samples++;
    const double *place = optima->points + sample * snapshot_study(snapshot)->setup.space.count;
    if (!sample)
        begin_search(search, snapshot, points, count);
    for (int kind = 0; kind < GAIN_KINDS; kind++) {
        Bars *told = measurements_of(
            conditional_for(snapshot, kind, place, optima->origins[sample].unlimited), points,
            count);
        for (int i = 0; i < count; i++) {
            GainTally *tally = &search->tallies[i];
            mix_in(&tally->mixed[kind], &told[i], 1.0 / search->samples);
            tally->after[kind] += (bars_entropy(&told[i]) - tally->after[kind]) / search->samples;
            double before = (tally->untold + bars_entropy(&tally->mixed[kind])) / 2;
            search->gains[kind][i] = tally->novelty * (before - tally->after[kind]);
        }
        free(told);
    }
}
