#include "core/surrogate/fitted.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>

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

static void gather(Snapshot *snapshot, const Trial *trial, double *x) {
    int outcomes = snapshot->study->setup.outcome_count;
    bool worked = trial->status == TRIAL_DONE;
    if (trial->excluded || trial->status == TRIAL_PENDING || trial->status == TRIAL_DROPPED)
        return;
    encode(snapshot->encoding, trial->point, 1, x);
    for (int k = 0; k < outcomes; k++)
        worked &= snapshot_flag(snapshot, k, trial) != VALUE_PENALTY;
    for (int k = 0; worked && k < outcomes; k++)
        series_add(&snapshot->results[k], x, trial->values[k], trial->id);
    series_add(&snapshot->attempts, x, worked, trial->id);
}

static void fit_outcome(Snapshot *snapshot, int k) {
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    if (!series_varies(&snapshot->results[k]))
        return;
    Surrogate *model = snapshot->models[k] =
        surrogate_new(&snapshot->results[k],
                      (Fitting){sign_of(outcome), .keep_shape = outcome->goal == GOAL_TARGET});
    snapshot->leaders[k] = -INFINITY;
    for (int i = 0; i < model->series.count; i++)
        snapshot->leaders[k] =
            fmax(snapshot->leaders[k], model_merit(model, outcome, model->regression->fitted[i]));
}

static bool failed_lately(const Series *attempts) {
    int count = min_int(attempts->count, 2);
    return mean_of(attempts->values + attempts->count - count, count) < 1;
}

/* Whether the other trials foretell each one's failure or success. Among many trials the model
 * tells chance from a region by itself, and the check would be slow. */
static bool foretells(const Surrogate *success) {
    enum { MOST_CHECKED = 400 };
    int count = success->series.count;
    double means[MOST_CHECKED], spreads[MOST_CHECKED], error = 0;
    if (count > MOST_CHECKED)
        return true;
    regression_held_out(success->regression, means, spreads);
    for (int i = 0; i < count; i++)
        error += square(means[i] - success->series.values[i]) / count;
    return error < 0.8; /* of the standardised values' variance */
}

Snapshot *snapshot_fit(const Study *study) {
    Snapshot *snapshot = allocate(1, sizeof *snapshot);
    snapshot->study = study;
    Encoding *encoding = snapshot->encoding = encoding_new(&study->setup.space);
    snapshot->attempts = (Series){.width = encoding->width, .cols = encoding->cols};
    for (int k = 0; k < study->setup.outcome_count; k++)
        snapshot->results[k] = snapshot->attempts;
    find_all_extremes(snapshot);
    double *x = allocate(encoding->width, sizeof *x);
    for (int i = 0; i < study->count; i++)
        gather(snapshot, &study->trials[i], x);
    free(x);
    for (int k = 0; k < study->setup.outcome_count; k++)
        fit_outcome(snapshot, k);
    if (series_varies(&snapshot->attempts))
        snapshot->success = surrogate_new(&snapshot->attempts,
                                          (Fitting){1, .keep_shape = true, .kernels_only = true});
    snapshot->wary =
        snapshot->success && (failed_lately(&snapshot->attempts) || foretells(snapshot->success));
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    if (!snapshot)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++) {
        surrogate_free(snapshot->models[k]);
        series_free(&snapshot->results[k]);
    }
    surrogate_free(snapshot->success);
    series_free(&snapshot->attempts);
    encoding_free(snapshot->encoding);
    free(snapshot);
}

const Study *snapshot_study(const Snapshot *snapshot) {
    return snapshot->study;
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

typedef struct {
    const Encoding *encoding;
    const double *points;
    int count, rows;
    ChunkTask *task;
    void *context;
} Chunks;

static void run_chunk(void *context, int index) {
    const Chunks *chunks = context;
    const Encoding *encoding = chunks->encoding;
    int first = index * chunks->rows, rows = min_int(chunks->rows, chunks->count - first);
    ScratchMark mark = scratch_mark();
    double *x = scratch((size_t)rows * encoding->width, sizeof *x);
    encode(encoding, chunks->points + (size_t)first * encoding->space->count, rows, x);
    chunks->task(chunks->context, first, rows, x);
    scratch_release(mark);
}

void for_each_chunk(const Encoding *encoding, const double *points, int count, ChunkTask *task,
                    void *context) {
    Chunks chunks = {encoding, points, count, CHUNK_ROWS, task, context};
    parallel_for((count + chunks.rows - 1) / chunks.rows, run_chunk, &chunks);
}

void snapshot_success(const Snapshot *snapshot, const double *x, int rows, double *chances) {
    const Surrogate *model = snapshot->success;
    for (int r = 0; !model && r < rows; r++)
        chances[r] = 1;
    if (!model)
        return;
    ScratchMark mark = scratch_mark();
    double *spreads = scratch(rows, sizeof *spreads), border = warp_apply(&model->warp, 0.5);
    surrogate_sketch(model, x, rows, chances, spreads);
    for (int r = 0; r < rows; r++)
        chances[r] =
            normal_below((chances[r] - border) / hypot(spreads[r], model->regression->noise));
    scratch_release(mark);
}

static double guess_excess(Guess guess, double threshold) {
    return guess.bars ? bars_excess(guess.bars, threshold)
                      : guess.spread * normal_excess((guess.mean - threshold) / guess.spread);
}

static double guess_above(Guess guess, double threshold) {
    return guess.bars ? bars_above(guess.bars, threshold)
                      : normal_below((guess.mean - threshold) / guess.spread);
}

double model_merit(const Surrogate *model, const Outcome *outcome, double seen) {
    return outcome->goal == GOAL_TARGET ? -fabs(seen - warp_apply(&model->warp, outcome->target))
                                        : seen;
}

double merit_excess(const Surrogate *model, const Outcome *outcome, Guess guess, double threshold) {
    if (outcome->goal != GOAL_TARGET)
        return guess_excess(guess, threshold);
    /* A triangle around the target, as the sum of three ramps. */
    double target = warp_apply(&model->warp, outcome->target), radius = fmax(-threshold, 0);
    return fmax(0, guess_excess(guess, target - radius) - 2 * guess_excess(guess, target) +
                       guess_excess(guess, target + radius));
}

double chance_within(const Surrogate *model, const Outcome *outcome, Guess guess) {
    if (isinf(outcome->low) && isinf(outcome->high))
        return 1;
    double a = warp_apply(&model->warp, outcome->low), b = warp_apply(&model->warp, outcome->high);
    return fmax(0, guess_above(guess, fmin(a, b)) -
                       (isinf(fmax(a, b)) ? 0 : guess_above(guess, fmax(a, b))));
}

const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome) {
    return snapshot->models[outcome];
}

int snapshot_finished(const Snapshot *snapshot) {
    return snapshot->attempts.count;
}
