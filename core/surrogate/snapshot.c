#include "core/surrogate/snapshot.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

struct Snapshot {
    const Study *study;
    Encoding *encoding;
    Extremes extremes[MAX_OUTCOMES];
    Observations results[MAX_OUTCOMES]; /* without failures and penalties */
    Surrogate *models[MAX_OUTCOMES];
    bool *eligible;                  /* [study->count] */
    const Trial *best[MAX_OUTCOMES]; /* of those, by each objective; or NULL */
    int incumbents[MAX_OUTCOMES];
    double to_improve[MAX_OUTCOMES]; /* their standard_merit(); or the lowest, if there is none */
    Observations attempts;
    Surrogate *success; /* of the attempts; NULL unless some worked and some failed */
    bool failures_cluster;
};

ValueFlag snapshot_flag(const Snapshot *snapshot, int outcome, const Trial *trial) {
    return extremes_flag(&snapshot->extremes[outcome], observed_value(trial, outcome));
}

bool snapshot_eligible(const Snapshot *snapshot, int id) {
    const Trial *trial = study_find(snapshot->study, id);
    return trial && snapshot->eligible[trial - snapshot->study->trials];
}

/* Each value informs its own outcome's model, whatever became of the trial's others. */
static void gather(Snapshot *snapshot, const Trial *trial, bool with_suspects) {
    const Setup *setup = &snapshot->study->setup;
    if (trial->excluded || trial->status == TRIAL_PENDING || trial->status == TRIAL_DROPPED)
        return;
    double penalty = NAN; /* A script may give the same stand-in for every outcome. */
    for (int k = 0; k < setup->outcome_count; k++)
        if (snapshot_flag(snapshot, k, trial) == VALUE_PENALTY)
            penalty = fabs(trial->values[k]);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        const Trial **best = &snapshot->best[k];
        double value = observed_value(trial, k);
        ValueFlag flag = snapshot_flag(snapshot, k, trial);
        bool objective = outcome->goal != GOAL_BOUND;
        if (isnan(value) || (flag == VALUE_SUSPECT && objective && !with_suspects))
            continue;
        if (objective && snapshot->eligible[trial - snapshot->study->trials] &&
            (!*best || outcome_merit(outcome, value) > outcome_merit(outcome, (*best)->values[k])))
            *best = trial;
        if (flag != VALUE_PENALTY && fabs(value) != penalty)
            observations_add(&snapshot->results[k], trial->point, value, trial->id);
    }
    observations_add(&snapshot->attempts, trial->point,
                     trial->status == TRIAL_DONE && isnan(penalty), trial->id);
}

static void find_incumbent(Snapshot *snapshot, int k) {
    const Surrogate *model = snapshot->models[k];
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    const Observations *kept = surrogate_observations(model);
    double highest = -INFINITY, lowest = INFINITY;
    snapshot->incumbents[k] = -1;
    for (int i = 0; i < kept->count; i++) {
        double merit = standard_merit(model, outcome, surrogate_fitted(model)[i]);
        lowest = fmin(lowest, merit);
        if (merit > highest && snapshot_eligible(snapshot, kept->ids[i])) {
            highest = merit;
            snapshot->incumbents[k] = i;
        }
    }
    snapshot->to_improve[k] = fmax(highest, lowest);
}

static void fit_outcome(Snapshot *snapshot, int k) {
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    if (!observations_vary(&snapshot->results[k]))
        return;
    bool target = outcome->goal == GOAL_TARGET;
    bool band = outcome->goal == GOAL_BOUND && isfinite(outcome->low) && isfinite(outcome->high);
    const double thresholds[] = {outcome->low, outcome->high, target ? outcome->target : NAN};
    Preference preference = {.sign = outcome_sign(outcome),
                             .two_sided = target || band,
                             .thresholds = thresholds,
                             .threshold_count = COUNT_OF(thresholds)};
    snapshot->models[k] =
        surrogate_fit(snapshot->encoding, &snapshot->results[k],
                      (FitOptions){.preference = preference, .keep_shape = target});
    find_incumbent(snapshot, k);
}

static bool failed_lately(const Observations *attempts) {
    int count = min_int(attempts->count, 2);
    return mean_of(attempts->values + attempts->count - count, count) < 1;
}

/* Whether the other trials foretell each one's failure or success. Among many trials the model
 * tells chance from a region by itself, and the check would be slow. */
static bool failures_cluster(const Surrogate *success) {
    const Observations *attempts = surrogate_observations(success);
    if (attempts->count > 400)
        return true;
    HeldOut *held_out = surrogate_hold_out(success);
    double error = 0;
    for (int i = 0; i < attempts->count; i++)
        error += square(held_out[i].predicted - held_out[i].measured) / attempts->count;
    free(held_out);
    return error < 0.8 * square(deviation_of(attempts->values, attempts->count));
}

static Snapshot *fit(const Study *study, bool with_suspects) {
    Snapshot *snapshot = allocate(1, sizeof *snapshot);
    snapshot->study = study;
    snapshot->attempts.width = study->setup.space.count;
    snapshot->eligible = allocate(study->count, sizeof *snapshot->eligible);
    study_eligible(study, snapshot->eligible);
    for (int k = 0; k < study->setup.outcome_count; k++) {
        snapshot->results[k].width = study->setup.space.count;
        snapshot->extremes[k] = extremes_find(study, k);
    }
    for (int i = 0; i < study->count; i++)
        gather(snapshot, &study->trials[i], with_suspects);
    snapshot->encoding =
        encoding_covering(&study->setup.space, snapshot->attempts.points, snapshot->attempts.count);
    for (int k = 0; k < study->setup.outcome_count; k++)
        fit_outcome(snapshot, k);
    if (observations_vary(&snapshot->attempts)) {
        FitOptions options = {.preference.sign = 1, .keep_shape = true, .kernels_only = true};
        snapshot->success = surrogate_fit(snapshot->encoding, &snapshot->attempts, options);
        snapshot->failures_cluster = failures_cluster(snapshot->success);
    }
    return snapshot;
}

Snapshot *snapshot_fit(const Study *study) {
    return fit(study, true);
}

/* The values beside a suspect vary, so every outcome that had a model keeps one. */
Snapshot *snapshot_without_suspects(const Snapshot *snapshot) {
    for (int k = 0; k < setup_objectives(&snapshot->study->setup); k++)
        if (!isnan(snapshot->extremes[k].suspect))
            return fit(snapshot->study, false);
    return NULL;
}

void snapshot_free(Snapshot *snapshot) {
    if (!snapshot)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++) {
        surrogate_free(snapshot->models[k]);
        observations_free(&snapshot->results[k]);
    }
    surrogate_free(snapshot->success);
    observations_free(&snapshot->attempts);
    encoding_free(snapshot->encoding);
    free(snapshot->eligible);
    free(snapshot);
}

const Study *snapshot_study(const Snapshot *snapshot) {
    return snapshot->study;
}

const Encoding *snapshot_encoding(const Snapshot *snapshot) {
    return snapshot->encoding;
}

const Observations *snapshot_attempts(const Snapshot *snapshot) {
    return &snapshot->attempts;
}

void snapshot_success(const Snapshot *snapshot, const double *points, int count, double *chances) {
    const Surrogate *model = snapshot->success;
    for (int i = 0; !model && i < count; i++)
        chances[i] = 1;
    if (!model)
        return;
    ScratchMark mark = scratch_mark();
    double *spreads = scratch(count, sizeof *spreads), border = surrogate_to_standard(model, 0.5);
    surrogate_moments(model, points, count, chances, spreads);
    for (int i = 0; i < count; i++)
        chances[i] =
            normal_below((chances[i] - border) / hypot(spreads[i], surrogate_noise(model)));
    scratch_release(mark);
}

bool snapshot_expects_failures(const Snapshot *snapshot) {
    return snapshot->failures_cluster || (snapshot->success && failed_lately(&snapshot->attempts));
}

bool snapshot_failures_cluster(const Snapshot *snapshot) {
    return snapshot->failures_cluster;
}

const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome) {
    return snapshot->models[outcome];
}

Surrogate *snapshot_fit_local(const Snapshot *snapshot) {
    const Surrogate *whole = snapshot->models[0];
    const double *centre =
        snapshot->best[0] ? snapshot->best[0]->point : surrogate_observations(whole)->points;
    return surrogate_fit_local(whole, &snapshot->results[0], centre);
}

const char *snapshot_unready(const Snapshot *snapshot, int outcome) {
    int count = snapshot->results[outcome].count;
    if (snapshot->models[outcome])
        return NULL;
    if (!count)
        return snapshot->attempts.count ? "every trial so far has failed"
                                        : "there is no result yet";
    return count == 1 ? "there is only one result so far" : "every result so far is the same";
}

int snapshot_incumbent(const Snapshot *snapshot, int outcome) {
    return snapshot->incumbents[outcome];
}

/* The chance that an outcome without a model keeps its bounds, by Laplace's rule of succession:
 * its values so far are all the same. */
static double chance_unmodelled(const Observations *results, const Outcome *outcome) {
    bool kept =
        results->count && results->values[0] >= outcome->low && results->values[0] <= outcome->high;
    return (kept * results->count + 1.0) / (results->count + 2);
}

/* The chance that each trial works, and keeps the bounds of every outcome but one. In scratch. */
static double *chances_of_others(const Snapshot *snapshot, int but, const double *points,
                                 int rows) {
    const Setup *setup = &snapshot->study->setup;
    double *chances = scratch(rows, sizeof *chances);
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    snapshot_success(snapshot, points, rows, chances);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        const Surrogate *model = snapshot->models[k];
        if (k == but || !outcome_is_bounded(outcome))
            continue;
        if (model)
            surrogate_predict(model, points, rows, outputs);
        for (int r = 0; r < rows; r++)
            chances[r] *= model ? chance_between(model, (Marginal){.bars = &outputs[r].y},
                                                 outcome->low, outcome->high)
                                : chance_unmodelled(&snapshot->results[k], outcome);
    }
    return chances;
}

/* The measurements that would be a new best. */
static void better_range(const Snapshot *snapshot, int k, double *low, double *high) {
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    double best = snapshot->best[k] ? snapshot->best[k]->values[k] : NAN;
    double from = outcome->goal == GOAL_MAXIMIZE ? best : NAN;
    double to = outcome->goal == GOAL_MINIMIZE ? best : NAN;
    if (outcome->goal == GOAL_TARGET) {
        from = outcome->target - fabs(best - outcome->target);
        to = outcome->target + fabs(best - outcome->target);
    }
    *low = fmax(outcome->low, from);
    *high = fmin(outcome->high, to);
}

static Posterior interpret(const Snapshot *snapshot, int k, const PfnOutput *output,
                           double others) {
    const Surrogate *model = snapshot->models[k];
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    Posterior posterior = posterior_of(model, &output->f);
    Marginal value = {.bars = &output->f}, measurement = {.bars = &output->y};
    double low, high, incumbent = snapshot->to_improve[k];
    better_range(snapshot, k, &low, &high);
    posterior.better = others * chance_between(model, measurement, low, high);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        posterior.score[acquisition_of_gain(kind)] = gain_mean(output->gains[kind]);
    /* A target's merit is a distance, which becomes one in the user's units beside the target. */
    double from = outcome->goal == GOAL_TARGET
                      ? surrogate_to_standard(model, outcome->target) + incumbent
                      : incumbent;
    double to = from + merit_excess(model, outcome, value, incumbent);
    posterior.score[ACQUISITION_EI] = others *
                                      chance_between(model, value, outcome->low, outcome->high) *
                                      standard_distance(model, from, to);
    return posterior;
}

typedef struct {
    const Snapshot *snapshot;
    int outcome;
    const double *points;
    Posterior *posteriors;
} PosteriorPass;

static void predict_chunk(void *context, int first, int rows) {
    const PosteriorPass *pass = context;
    const Snapshot *snapshot = pass->snapshot;
    const double *points = pass->points + (size_t)first * snapshot->attempts.width;
    const double *others = chances_of_others(snapshot, pass->outcome, points, rows);
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    surrogate_predict(snapshot->models[pass->outcome], points, rows, outputs);
    for (int r = 0; r < rows; r++)
        pass->posteriors[first + r] = interpret(snapshot, pass->outcome, &outputs[r], others[r]);
}

void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors) {
    PosteriorPass pass = {
        .snapshot = snapshot, .outcome = outcome, .points = points, .posteriors = posteriors};
    for_each_chunk(count, predict_chunk, &pass);
}

void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail) {
    const Surrogate *model = snapshot->models[outcome];
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    ScratchMark mark = scratch_mark();
    detail->others = *chances_of_others(snapshot, outcome, point, 1);
    scratch_release(mark);
    PfnOutput output;
    surrogate_predict(model, point, 1, &output);
    detail->posterior = interpret(snapshot, outcome, &output, detail->others);
    detail->success = detail->others *
                      chance_between(model, (Marginal){.bars = &output.y}, about->low, about->high);
    detail->best = snapshot->best[outcome] ? snapshot->best[outcome]->values[outcome] : NAN;
    better_range(snapshot, outcome, &detail->better_low, &detail->better_high);
    describe_measurement(model, &output.y, detail);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        for (int bar = 0; bar < GAIN_BARS; bar++)
            detail->gains[kind][bar] = output.gains[kind][bar];
}

void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means) {
    surrogate_moments(snapshot->models[outcome], points, count, means, NULL);
    for (int i = 0; i < count; i++)
        means[i] = surrogate_to_user(snapshot->models[outcome], means[i]);
}

HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count) {
    *count = surrogate_size(snapshot->models[outcome]);
    return surrogate_hold_out(snapshot->models[outcome]);
}
