#include "core/surrogate/snapshot.h"

#include "core/surrogate/warp.h"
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
    double incumbents[MAX_OUTCOMES]; /* the best standard_merit() that is expected of a result */
    Observations attempts;
    Surrogate *success; /* of the attempts; NULL unless some worked and some failed */
    bool expects_failures;
};

static double sign_of(const Outcome *outcome) {
    bool capped = outcome->goal == GOAL_BOUND && isfinite(outcome->high);
    return outcome->goal == GOAL_MINIMIZE || capped ? -1 : 1;
}

static bool has_result(const Trial *trial) {
    return trial->status == TRIAL_DONE && !trial->excluded && !isnan(trial->values[0]);
}

/* What makes a value a penalty: for a target, its distance on either side. */
static double standing(const Outcome *outcome, double value) {
    return outcome->goal == GOAL_TARGET ? outcome_merit(outcome, value / 2)
                                        : sign_of(outcome) * value;
}

ValueFlag snapshot_flag(const Snapshot *snapshot, int outcome, const Trial *trial) {
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    double merit = has_result(trial) ? standing(about, trial->values[outcome]) : NAN;
    if (merit <= snapshot->extremes[outcome].penalty)
        return VALUE_PENALTY;
    return merit >= snapshot->extremes[outcome].suspect && about->goal != GOAL_TARGET
               ? VALUE_SUSPECT
               : VALUE_USUAL;
}

static void find_all_extremes(Snapshot *snapshot) {
    const Study *study = snapshot->study;
    double *merits = allocate(study->count, sizeof *merits);
    for (int k = 0; k < study->setup.outcome_count; k++) {
        int count = 0;
        for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++)
            if (has_result(trial))
                merits[count++] = standing(&study->setup.outcomes[k], trial->values[k]);
        snapshot->extremes[k] = find_extremes(merits, count, 1);
    }
    free(merits);
}

void study_flags(const Study *study, ValueFlag *flags) {
    Snapshot unfitted = {.study = study};
    find_all_extremes(&unfitted);
    for (int i = 0; i < study->count; i++) {
        flags[i] = VALUE_USUAL;
        for (int k = 0; k < study->setup.outcome_count && flags[i] == VALUE_USUAL; k++)
            flags[i] = snapshot_flag(&unfitted, k, &study->trials[i]);
    }
}

static void gather(Snapshot *snapshot, const Trial *trial) {
    int outcomes = snapshot->study->setup.outcome_count;
    bool worked = trial->status == TRIAL_DONE;
    if (trial->excluded || trial->status == TRIAL_PENDING || trial->status == TRIAL_DROPPED)
        return;
    for (int k = 0; k < outcomes; k++)
        worked &= snapshot_flag(snapshot, k, trial) != VALUE_PENALTY;
    for (int k = 0; worked && k < outcomes; k++)
        if (!isnan(trial->values[k]))
            observations_add(&snapshot->results[k], trial->point, trial->values[k], trial->id);
    observations_add(&snapshot->attempts, trial->point, worked, trial->id);
}

static void fit_outcome(Snapshot *snapshot, int k) {
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    if (!observations_vary(&snapshot->results[k]))
        return;
    FitOptions options = {.sign = sign_of(outcome), .keep_shape = outcome->goal == GOAL_TARGET};
    const Surrogate *model = snapshot->models[k] =
        surrogate_fit(snapshot->encoding, &snapshot->results[k], options);
    snapshot->incumbents[k] = -INFINITY;
    for (int i = 0; i < surrogate_size(model); i++)
        snapshot->incumbents[k] = fmax(snapshot->incumbents[k],
                                       standard_merit(model, outcome, surrogate_fitted(model)[i]));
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

Snapshot *snapshot_fit(const Study *study) {
    Snapshot *snapshot = allocate(1, sizeof *snapshot);
    snapshot->study = study;
    snapshot->encoding = encoding_new(&study->setup.space);
    snapshot->attempts.width = study->setup.space.count;
    for (int k = 0; k < study->setup.outcome_count; k++)
        snapshot->results[k].width = study->setup.space.count;
    find_all_extremes(snapshot);
    for (int i = 0; i < study->count; i++)
        gather(snapshot, &study->trials[i]);
    for (int k = 0; k < study->setup.outcome_count; k++)
        fit_outcome(snapshot, k);
    if (observations_vary(&snapshot->attempts)) {
        FitOptions options = {.sign = 1, .keep_shape = true, .kernels_only = true};
        snapshot->success = surrogate_fit(snapshot->encoding, &snapshot->attempts, options);
        snapshot->expects_failures =
            failed_lately(&snapshot->attempts) || failures_cluster(snapshot->success);
    }
    return snapshot;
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
    free(snapshot);
}

const Study *snapshot_study(const Snapshot *snapshot) {
    return snapshot->study;
}

const Encoding *snapshot_encoding(const Snapshot *snapshot) {
    return snapshot->encoding;
}

int snapshot_finished(const Snapshot *snapshot) {
    return snapshot->attempts.count;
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
    return snapshot->expects_failures;
}

const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome) {
    return snapshot->models[outcome];
}

Surrogate *snapshot_fit_local(const Snapshot *snapshot) {
    const Surrogate *whole = snapshot->models[0];
    return surrogate_fit_local(whole, &snapshot->results[0], surrogate_observations(whole)->points);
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

static Posterior interpret(const Snapshot *snapshot, int k, const PfnOutput *output) {
    const Surrogate *model = snapshot->models[k];
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    Posterior posterior = posterior_of(model, &output->f);
    double incumbent = snapshot->incumbents[k];
    double target = surrogate_to_standard(model, outcome->target);
    posterior.better = outcome->goal == GOAL_TARGET ? bars_above(&output->f, target + incumbent) -
                                                          bars_above(&output->f, target - incumbent)
                                                    : bars_above(&output->f, incumbent);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        posterior.score[acquisition_of_gain(kind)] = gain_mean(output->gains[kind]);
    double excess = merit_excess(model, outcome, (Marginal){.bars = &output->f}, incumbent);
    posterior.score[ACQUISITION_EI] =
        fabs(surrogate_to_user(model, incumbent + excess) - surrogate_to_user(model, incumbent));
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
    PfnOutput *outputs = scratch(rows, sizeof *outputs);
    surrogate_predict(snapshot->models[pass->outcome], points, rows, outputs);
    for (int r = 0; r < rows; r++)
        pass->posteriors[first + r] = interpret(snapshot, pass->outcome, &outputs[r]);
}

void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors) {
    PosteriorPass pass = {
        .snapshot = snapshot, .outcome = outcome, .points = points, .posteriors = posteriors};
    for_each_chunk(count, predict_chunk, &pass);
}

void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail) {
    const Setup *setup = &snapshot->study->setup;
    snapshot_success(snapshot, point, 1, &detail->success);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Surrogate *model = snapshot->models[k];
        if (!model)
            continue;
        PfnOutput output;
        surrogate_predict(model, point, 1, &output);
        detail->success *= chance_between(model, (Marginal){.bars = &output.y},
                                          setup->outcomes[k].low, setup->outcomes[k].high);
        if (k != outcome)
            continue;
        detail->posterior = interpret(snapshot, k, &output);
        describe_measurement(model, &output.y, detail);
        for (int kind = 0; kind < GAIN_KINDS; kind++)
            for (int bar = 0; bar < GAIN_BARS; bar++)
                detail->gains[kind][bar] = output.gains[kind][bar];
    }
}

void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means) {
    surrogate_moments(snapshot->models[outcome], points, count, means, NULL);
    for (int i = 0; i < count; i++)
        means[i] = surrogate_to_user(snapshot->models[outcome], means[i]);
}

double snapshot_noise(const Snapshot *snapshot, int outcome) {
    const Surrogate *model = snapshot->models[outcome];
    double best = surrogate_best_fitted(model), noise = surrogate_noise(model);
    return fabs(surrogate_to_user(model, best + noise) - surrogate_to_user(model, best - noise)) /
           2;
}

HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count) {
    *count = surrogate_size(snapshot->models[outcome]);
    return surrogate_hold_out(snapshot->models[outcome]);
}
