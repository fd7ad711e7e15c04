/* What a snapshot predicts, in the user's units. Declared in snapshot.h. */
#include "core/study/computed.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

static const Outcome *outcome_of(const Snapshot *snapshot, int k) {
    return &snapshot_study(snapshot)->setup.outcomes[k];
}

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

double snapshot_chance_kept(const Snapshot *snapshot, int outcome, const Surrogate *model,
                            Marginal marginal) {
    const Outcome *about = outcome_of(snapshot, outcome);
    double chance = chance_within(model, about, marginal, about->low, about->high);
    return chance + (1 - snapshot_maturity(snapshot, outcome)) * (0.5 - chance);
}

/* An exact model keeps a trace of noise to stay solvable, and is never less sure of a result than
 * that. Only the doubt beyond it is real. */
void snapshot_novelty(const Snapshot *snapshot, int outcome, const Surrogate *model,
                      const double *points, int count, double *shares) {
    bool exact = snapshot_is_exact(snapshot, outcome);
    ScratchMark mark = scratch_mark();
    if (exact)
        surrogate_moments(model, points, count, scratch(count, sizeof(double)), shares);
    for (int i = 0; i < count; i++)
        shares[i] = exact ? fmax(0, 1 - square(1.5 * surrogate_noise(model) / shares[i])) : 1;
    scratch_release(mark);
}

/* The chance that an outcome without a model keeps its bounds, by Laplace's rule of succession:
 * its values so far are all the same. */
static double chance_unmodelled(const Observations *results, const Outcome *outcome) {
    bool kept = results->count && is_within(results->values[0], outcome->low, outcome->high);
    return (kept * results->count + 1.0) / (results->count + 2);
}

/* One outcome's predictions in the making. */
typedef struct {
    const Snapshot *snapshot;
    int outcome;
    const Surrogate *model; /* NULL if it is computed */
    const double *points;
    double *computed; /* NULL, or [count][MAX_OUTCOMES] */
    double to_improve;
    Posterior *posteriors;
    Detail *detail; /* NULL, or that of the one point */
} PosteriorPass;

static double chance_in_bounds(const Surrogate *model, const Outcome *outcome,
                               const PfnOutput *output) {
    return outcome_has_bounds(outcome)
               ? chance_within(model, outcome, (Marginal){.bars = &output->y}, outcome->low,
                               outcome->high)
               : 1;
}

/* What is left of that chance while the outcome's model is immature. As a factor of at most 1, it
 * applies alike whichever outcome is asked about, so that all give one chance of success. */
static double immaturity_discount(const Snapshot *snapshot, int k, const Surrogate *model,
                                  const PfnOutput *output) {
    if (!outcome_has_bounds(outcome_of(snapshot, k)) || snapshot_maturity(snapshot, k) == 1)
        return 1;
    return fmin(1, snapshot_chance_kept(snapshot, k, model, (Marginal){.bars = &output->y}) /
                       chance_in_bounds(model, outcome_of(snapshot, k), output));
}

/* The chance that each trial works, and keeps the bounds of the other outcomes. In scratch. */
static double *chances_of_others(const PosteriorPass *pass, int first, int rows) {
    const Snapshot *snapshot = pass->snapshot;
    const Setup *setup = &snapshot_study(snapshot)->setup;
    const double *points = pass->points + (size_t)first * setup->space.count;
    double *chances = scratch(rows, sizeof *chances);
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    snapshot_success(snapshot, points, rows, chances);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        if (k == pass->outcome || !outcome_has_bounds(outcome))
            continue;
        const Surrogate *model = snapshot_surrogate(snapshot, k);
        if (model)
            surrogate_predict(model, points, rows, outputs);
        for (size_t r = 0; r < (size_t)rows; r++)
            if (model)
                chances[r] *= chance_in_bounds(model, outcome, &outputs[r]) *
                              immaturity_discount(snapshot, k, model, &outputs[r]);
            else if (outcome_is_computed(outcome))
                chances[r] *= is_within(pass->computed[(first + r) * MAX_OUTCOMES + k],
                                        outcome->low, outcome->high);
            else
                chances[r] *= chance_unmodelled(snapshot_results(snapshot, k), outcome);
    }
    return chances;
}

static double best_value(const Snapshot *snapshot, int k) {
    const Trial *best = snapshot_best_trial(snapshot, k);
    return best ? best->values[k] : NAN;
}

/* The measurements that would be a new best. False if there can be none. */
static bool better_range(const Snapshot *snapshot, int k, double *low, double *high) {
    const Outcome *outcome = outcome_of(snapshot, k);
    double best = best_value(snapshot, k);
    double from = outcome->goal == GOAL_MAXIMIZE ? best : NAN;
    double to = outcome->goal == GOAL_MINIMIZE ? best : NAN;
    bool open = !outcome->has_limits || !(from >= outcome->most || to <= outcome->least);
    if (outcome->goal == GOAL_TARGET && !isnan(best)) {
        double miss = -outcome_merit(outcome, best);
        from = outcome->target - miss;
        to = (outcome->has_range && miss ? outcome->target_end : outcome->target) + miss;
        open = miss > 0;
    }
    *low = fmax(outcome->low, from);
    *high = fmin(outcome->high, to);
    if (!open)
        *low = *high = best;
    return open;
}

static Posterior known_posterior(const PosteriorPass *pass, double value, double others) {
    const Outcome *outcome = outcome_of(pass->snapshot, pass->outcome);
    double best = best_value(pass->snapshot, pass->outcome);
    double gain = isnan(best) ? NAN : outcome_merit(outcome, value) - outcome_merit(outcome, best);
    double chance = others * is_within(value, outcome->low, outcome->high);
    return (Posterior){.mean = value,
                       .low = value,
                       .high = value,
                       .better = gain <= 0 ? 0 : chance,
                       .success = chance,
                       .score[ACQUISITION_EI] = chance * fmax(gain, 0)};
}

static Posterior interpret(const PosteriorPass *pass, const PfnOutput *output, double others,
                           double novelty) {
    const Surrogate *model = pass->model;
    const Outcome *outcome = outcome_of(pass->snapshot, pass->outcome);
    Posterior posterior = posterior_of(model, &output->f);
    posterior_limit(&posterior, outcome);
    Marginal value = {.bars = &output->f}, measurement = {.bars = &output->y};
    double low, high, incumbent = pass->to_improve;
    if (better_range(pass->snapshot, pass->outcome, &low, &high))
        posterior.better = others * chance_within(model, outcome, measurement, low, high);
    posterior.success = others * chance_in_bounds(model, outcome, output);
    posterior.signal = share_of_signal(model, &output->f);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        posterior.score[acquisition_of_gain(kind)] = novelty * gain_mean(output->gains[kind]);
    /* A target's merit is a distance, which becomes one in the user's units beside the target. */
    double from = outcome->goal == GOAL_TARGET
                      ? surrogate_to_standard(model, outcome->target) + incumbent
                      : incumbent;
    double to = from + merit_excess(model, outcome, value, incumbent);
    posterior.score[ACQUISITION_EI] =
        others * chance_within(model, outcome, value, outcome->low, outcome->high) *
        standard_distance(model, from, to);
    return posterior;
}

/* The result at exactly these settings, or NAN. */
static double result_at(const PosteriorPass *pass, const double *point) {
    const Observations *results = snapshot_results(pass->snapshot, pass->outcome);
    for (int i = 0; i < results->count; i++)
        if (point_equal(&snapshot_study(pass->snapshot)->setup.space, observed_point(results, i),
                        point))
            return results->values[i];
    return NAN;
}

/* `output` is NULL for a computed outcome. */
static void fill_detail(const PosteriorPass *pass, const PfnOutput *output, double others,
                        double novelty) {
    const Outcome *outcome = outcome_of(pass->snapshot, pass->outcome);
    Detail *detail = pass->detail;
    double mean = pass->posteriors->mean;
    *detail = (Detail){.posterior = *pass->posteriors,
                       .measured_low = mean,
                       .measured_high = mean,
                       .best = best_value(pass->snapshot, pass->outcome),
                       .others = others,
                       .success = pass->posteriors->success};
    better_range(pass->snapshot, pass->outcome, &detail->better_low, &detail->better_high);
    int nothing = 0; /* the bar nearest to no gain */
    while (fabs(gain_level(nothing + 1)) < fabs(gain_level(nothing)))
        nothing++;
    for (int kind = 0; kind < GAIN_KINDS; kind++) {
        for (int bar = 0; output && bar < GAIN_BARS; bar++)
            detail->gains[kind][bar] = novelty * output->gains[kind][bar];
        detail->gains[kind][nothing] += 1 - novelty;
    }
    for (int i = 0; !output && i < VALUE_BARS; i++) {
        detail->borders[i] = detail->borders[i + 1] = mean;
        detail->mass[i] = 1.0 / VALUE_BARS;
    }
    if (!output)
        return;
    describe_measurement(pass->model, &output->y, detail);
    measurement_limit(detail, outcome);
}

static void predict_chunk(void *context, int first, int rows) {
    const PosteriorPass *pass = context;
    size_t width = snapshot_study(pass->snapshot)->setup.space.count;
    const double *points = pass->points + first * width;
    double *others = chances_of_others(pass, first, rows);
    PfnOutput *outputs = pass->model ? scratch(rows, sizeof *outputs) : NULL;
    double *novelties = scratch(rows, sizeof *novelties);
    if (outputs) {
        surrogate_predict(pass->model, points, rows, outputs);
        surrogate_allow_for_new_levels(pass->model, points, rows, outputs);
        snapshot_novelty(pass->snapshot, pass->outcome, pass->model, points, rows, novelties);
    }
    /* A model that could not keep every exact result takes the others for new points. */
    bool thinned =
        outputs && snapshot_is_exact(pass->snapshot, pass->outcome) &&
        surrogate_size(pass->model) < snapshot_results(pass->snapshot, pass->outcome)->count;
    for (size_t r = 0; r < (size_t)rows; r++) {
        if (outputs)
            others[r] *=
                immaturity_discount(pass->snapshot, pass->outcome, pass->model, &outputs[r]);
        double known = !outputs ? pass->computed[(first + r) * MAX_OUTCOMES + pass->outcome]
                       : novelties[r] && !thinned ? NAN
                                                  : result_at(pass, points + r * width);
        pass->posteriors[first + r] = outputs && isnan(known)
                                          ? interpret(pass, &outputs[r], others[r], novelties[r])
                                          : known_posterior(pass, known, others[r]);
    }
    if (pass->detail)
        fill_detail(pass, outputs, others[0], outputs ? novelties[0] : 0);
}

static void run_pass(PosteriorPass pass, int count) {
    pass.model = snapshot_surrogate(pass.snapshot, pass.outcome);
    pass.to_improve = snapshot_to_improve(pass.snapshot, pass.outcome);
    pass.computed = snapshot_compute(pass.snapshot, NULL, pass.points, count);
    for_each_chunk(count, predict_chunk, &pass);
    free(pass.computed);
}

double *snapshot_compute(const Snapshot *snapshot, Computed *formulas, const double *points,
                         int count) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    if (!setup_has_computed(setup))
        return NULL;
    Computed *own = formulas ? NULL : computed_new(setup, &(Error){0});
    double *values = allocate(count, sizeof(double[MAX_OUTCOMES]));
    for (size_t i = 0; i < (size_t)count; i++)
        computed_fill(own ? own : formulas, points + i * setup->space.count,
                      values + i * MAX_OUTCOMES);
    computed_free(own);
    return values;
}

void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors) {
    run_pass(
        (PosteriorPass){
            .snapshot = snapshot, .outcome = outcome, .points = points, .posteriors = posteriors},
        count);
}

void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail) {
    run_pass((PosteriorPass){.snapshot = snapshot,
                             .outcome = outcome,
                             .points = point,
                             .posteriors = &(Posterior){0},
                             .detail = detail},
             1);
}

void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means) {
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    double *computed = model ? NULL : snapshot_compute(snapshot, NULL, points, count);
    if (model)
        surrogate_moments(model, points, count, means, NULL);
    for (size_t i = 0; i < (size_t)count; i++)
        means[i] = computed ? computed[i * MAX_OUTCOMES + outcome]
                            : outcome_clamp(outcome_of(snapshot, outcome),
                                            surrogate_to_user(model, means[i]));
    free(computed);
}

HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count) {
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    const Outcome *about = outcome_of(snapshot, outcome);
    *count = model ? surrogate_observations(model)->count : 0;
    HeldOut *all = *count ? surrogate_hold_out(model) : allocate(0, sizeof *all);
    for (HeldOut *one = all; one != all + *count; one++) {
        one->predicted = outcome_clamp(about, one->predicted);
        one->low = outcome_clamp(about, one->low);
        one->high = outcome_clamp(about, one->high);
    }
    return all;
}
