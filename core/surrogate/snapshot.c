#include "core/surrogate/snapshot.h"

#include "core/domain/results.h"
#include "core/space/geometry.h"
#include "core/study/sources.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AWAITED = 384, MOST_REFITTED = 200, MATURE_RESULTS = 8, THRESHOLDS = 4 };
/* In standard deviations. An exact model that has more noise was overruled by its repeats. */
static const double MOST_JITTER = 0.02;
/* On a unit axis. */
static const double SMOOTH_LENGTH = 0.3;

struct Snapshot {
    const Study *study;
    Encoding *encoding;
    Extremes extremes[MAX_OUTCOMES];
    Observations results[MAX_OUTCOMES]; /* without failures and penalties */
    /* A tracked outcome's is fitted when it is first asked for. */
    Surrogate *_Atomic models[MAX_OUTCOMES];
    Observations *sources[MAX_OUTCOMES]; /* [source_count] */
    int source_count;
    PointSet awaited[MAX_OUTCOMES];
    int lacking[MAX_OUTCOMES];
    bool *eligible, *contending;     /* [study->count] */
    const Trial *best[MAX_OUTCOMES]; /* of those, by each objective; or NULL */
    int incumbents[MAX_OUTCOMES];
    double to_improve[MAX_OUTCOMES];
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

bool snapshot_contends(const Snapshot *snapshot, int id) {
    const Trial *trial = study_find(snapshot->study, id);
    return trial && snapshot->contending[trial - snapshot->study->trials];
}

static bool steers(const Outcome *outcome) {
    return !outcome_is_tracked(outcome) && !outcome_is_computed(outcome);
}

/* Whether all that it has is of no account to the search, so that it is as good as pending. */
static bool awaits_all(const Setup *setup, const Trial *trial) {
    bool awaits = false;
    for (int k = 0; k < setup->outcome_count; k++) {
        if (steers(&setup->outcomes[k]) && !trial_awaits(setup, trial, k))
            return false;
        awaits |= steers(&setup->outcomes[k]);
    }
    return awaits;
}

/* Trials that came before an outcome's first value are most likely older than the outcome. To wait
 * for those would keep the search from all the places that it knows to be good. */
static void find_awaited(Snapshot *snapshot, int k) {
    const Study *study = snapshot->study;
    const Observations *results = &snapshot->results[k];
    snapshot->awaited[k].width = results->width;
    for (int i = study->count - 1; steers(&study->setup.outcomes[k]) && i >= 0; i--) {
        const Trial *trial = &study->trials[i];
        if (trial->excluded || !trial_awaits(&study->setup, trial, k))
            continue;
        bool wholly = awaits_all(&study->setup, trial);
        snapshot->lacking[k] += !wholly;
        if ((wholly || (results->count && trial->id > results->ids[0])) &&
            snapshot->awaited[k].count < MOST_AWAITED)
            point_set_add(&snapshot->awaited[k], trial->point);
    }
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
    if (!awaits_all(setup, trial))
        observations_add(&snapshot->attempts, trial->point,
                         trial->status == TRIAL_DONE && isnan(penalty), trial->id);
}

static int find_incumbent(const Snapshot *snapshot, int k, double *to_improve) {
    const Surrogate *model = snapshot_surrogate(snapshot, k);
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    const Observations *kept = model ? surrogate_observations(model) : &(Observations){0};
    double highest = -INFINITY, lowest = kept->count ? INFINITY : 0;
    int incumbent = -1;
    for (int i = 0; i < kept->count; i++) {
        double merit = standard_merit(model, outcome, surrogate_fitted(model)[i]);
        lowest = fmin(lowest, merit);
        if (merit > highest && snapshot_eligible(snapshot, kept->ids[i])) {
            highest = merit;
            incumbent = i;
        }
    }
    *to_improve = fmax(highest, lowest);
    return incumbent;
}

static void gather_sources(Snapshot *snapshot) {
    const Study *study = snapshot->study;
    snapshot->source_count = study->source_count;
    size_t width = study->setup.space.count, outcomes = study->setup.outcome_count;
    for (size_t k = 0; k < outcomes; k++)
        snapshot->sources[k] = allocate(study->source_count, sizeof(Observations));
    for (int s = 0; s < study->source_count; s++) {
        SourceMap *map = source_map(&study->setup, study->sources[s].study);
        for (size_t k = 0; k < outcomes; k++) {
            Observations *source = &snapshot->sources[k][s];
            source->width = (int)width;
            for (size_t row = 0; row < (size_t)map->count; row++)
                if (!isnan(map->values[row * outcomes + k]))
                    observations_add(source, map->points + row * width,
                                     map->values[row * outcomes + k], map->trials[row]->id);
        }
        source_map_free(map);
    }
}

/* Fills thresholds[THRESHOLDS], which the options borrow. */
static FitOptions options_for(const Snapshot *snapshot, int k, double *thresholds) {
    const Outcome *outcome = &snapshot->study->setup.outcomes[k];
    bool target = outcome->goal == GOAL_TARGET;
    bool band = outcome->goal == GOAL_BOUND && isfinite(outcome->low) && isfinite(outcome->high);
    thresholds[0] = outcome->low;
    thresholds[1] = outcome->high;
    thresholds[2] = target ? outcome->target : NAN;
    thresholds[3] = target && outcome->has_range ? outcome->target_end : NAN;
    Preference preference = {.sign = outcome_sign(outcome),
                             .two_sided = target || band,
                             .thresholds = thresholds,
                             .threshold_count = THRESHOLDS};
    int siblings = 0;
    for (int other = 0; other < snapshot->study->setup.outcome_count; other++)
        siblings += other != k && steers(&snapshot->study->setup.outcomes[other]);
    return (FitOptions){.preference = preference,
                        .siblings = siblings,
                        .keep_shape = target,
                        .has_noise = outcome->has_noise,
                        .noise = outcome->noise,
                        .sources = snapshot->sources[k],
                        .source_count = snapshot->study->source_count};
}

/* An outcome's highest values may all be out of spec or off target, so the results that the search
 * has to beat claim a place in its model, and in those of the bounds. The caller frees them. */
static double *find_claims(const Snapshot *snapshot, int k) {
    const Study *study = snapshot->study;
    const Observations *results = &snapshot->results[k];
    int by = outcome_is_objective(&study->setup.outcomes[k]) ? k : 0;
    double *claims = allocate(results->count, sizeof *claims);
    for (int i = 0; i < results->count; i++) {
        const Trial *trial = study_find(study, results->ids[i]);
        double merit = outcome_merit(&study->setup.outcomes[by], observed_value(trial, by));
        claims[i] =
            snapshot->eligible[trial - study->trials] && isfinite(merit) ? merit : -INFINITY;
    }
    return claims;
}

/* NULL if there is nothing to model. */
static Surrogate *fit_outcome(const Snapshot *snapshot, int k) {
    double thresholds[THRESHOLDS], *claims = find_claims(snapshot, k);
    FitOptions options = options_for(snapshot, k, thresholds);
    options.claims = claims;
    Surrogate *model = surrogate_fit(snapshot->encoding, &snapshot->results[k], options);
    free(claims);
    return model;
}

/* Ripples show as noise, or as a short length scale. */
static bool looks_smooth(const Surrogate *model, const Space *space) {
    for (int p = 0; p < space->count; p++) {
        double length = surrogate_length(model, p);
        if (space->params[p].kind != PARAM_CATEGORY && length && length < SMOOTH_LENGTH)
            return false;
    }
    return surrogate_noise(model) < MOST_JITTER;
}

Surrogate *snapshot_fit_exact(const Snapshot *snapshot, int outcome) {
    const Observations *results = &snapshot->results[outcome];
    double thresholds[THRESHOLDS];
    FitOptions options = options_for(snapshot, outcome, thresholds);
    if (options.noise > 0 || options.source_count || results->count > MOST_REFITTED ||
        observations_repeatability(results) ||
        looks_smooth(snapshot->models[outcome], &snapshot->study->setup.space))
        return NULL;
    options.has_noise = options.kernels_only = options.ripples = true;
    options.noise = 0;
    return surrogate_fit(snapshot->encoding, results, options);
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
    snapshot->contending = allocate(study->count, sizeof *snapshot->contending);
    study_in_space(study, snapshot->contending);
    for (int i = 0; i < study->count; i++) {
        TrialStanding standing = trial_standing(&study->setup, &study->trials[i]);
        snapshot->contending[i] &= standing == STANDING_COUNTS || standing == STANDING_AWAITS;
        snapshot->eligible[i] = snapshot->contending[i] && standing == STANDING_COUNTS &&
                                point_in_context(&study->setup.space, study->trials[i].point);
    }
    for (int k = 0; k < study->setup.outcome_count; k++) {
        snapshot->results[k].width = study->setup.space.count;
        snapshot->extremes[k] = extremes_find(study, k);
    }
    for (int i = 0; i < study->count; i++)
        gather(snapshot, &study->trials[i], with_suspects);
    for (int k = 0; k < study->setup.outcome_count; k++)
        find_awaited(snapshot, k);
    gather_sources(snapshot);
    snapshot->encoding = encoding_of_setup(&study->setup, &snapshot->attempts, snapshot->sources[0],
                                           snapshot->source_count);
    for (int k = 0; k < study->setup.outcome_count; k++)
        if (steers(&study->setup.outcomes[k])) {
            snapshot->models[k] = fit_outcome(snapshot, k);
            snapshot->incumbents[k] = find_incumbent(snapshot, k, &snapshot->to_improve[k]);
        }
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
        point_set_free(&snapshot->awaited[k]);
        for (int s = 0; snapshot->sources[k] && s < snapshot->source_count; s++)
            observations_free(&snapshot->sources[k][s]);
        free(snapshot->sources[k]);
    }
    surrogate_free(snapshot->success);
    observations_free(&snapshot->attempts);
    encoding_free(snapshot->encoding);
    free(snapshot->eligible);
    free(snapshot->contending);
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
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    if (snapshot->models[outcome] || !outcome_is_tracked(about) || outcome_is_computed(about))
        return snapshot->models[outcome];
    /* A lock could deadlock with the workers. Threads that race here fit the same model. */
    Surrogate *model = fit_outcome(snapshot, outcome), *earlier = NULL;
    if (!atomic_compare_exchange_strong(&((Snapshot *)snapshot)->models[outcome], &earlier, model))
        surrogate_free(model);
    return snapshot->models[outcome];
}

/* How far a trial misses its bounds in all, on the models' standard scales. */
static double total_miss(const Snapshot *snapshot, const Trial *trial) {
    const Setup *setup = &snapshot->study->setup;
    double sum = 0;
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        const Surrogate *model = outcome_has_bounds(outcome) ? snapshot->models[k] : NULL;
        double value = observed_value(trial, k);
        if (model)
            sum += fabs(surrogate_to_standard(model, value) -
                        surrogate_to_standard(model, clamp(value, outcome->low, outcome->high)));
    }
    return sum;
}

/* The best result's settings or, with none, those of the one that comes nearest to the bounds. */
static const double *local_centre(const Snapshot *snapshot) {
    if (snapshot->best[0])
        return snapshot->best[0]->point;
    const Observations *kept = surrogate_observations(snapshot->models[0]);
    double least = INFINITY;
    int nearest = 0;
    for (int i = 0; i < kept->count; i++) {
        double miss = total_miss(snapshot, study_find(snapshot->study, kept->ids[i]));
        nearest = miss < least ? i : nearest;
        least = fmin(least, miss);
    }
    return observed_point(kept, nearest);
}

Surrogate *snapshot_fit_local_to(const Snapshot *snapshot, int outcome) {
    const Space *space = &snapshot->study->setup.space;
    if (!snapshot->results[0].count || !snapshot->results[outcome].count)
        return NULL;
    double centre[MAX_PARAMS];
    memcpy(centre, local_centre(snapshot), space->count * sizeof *centre);
    point_put_in_context(space, centre);
    return surrogate_fit_local(snapshot->models[outcome], &snapshot->results[outcome], centre);
}

Surrogate *snapshot_fit_local(const Snapshot *snapshot) {
    return snapshot_fit_local_to(snapshot, 0);
}

const char *snapshot_unready(const Snapshot *snapshot, int outcome) {
    int count = snapshot->results[outcome].count;
    if (outcome_is_computed(&snapshot->study->setup.outcomes[outcome]) ||
        observations_vary(&snapshot->results[outcome]) || snapshot_surrogate(snapshot, outcome))
        return NULL;
    if (!count && (snapshot->lacking[outcome] ||
                   mean_of(snapshot->attempts.values, snapshot->attempts.count) > 0))
        return "no trial has a value for it yet";
    if (!count)
        return snapshot->attempts.count ? "every trial so far has failed"
                                        : "there is no result yet";
    return count == 1 ? "there is only one result so far" : "every result so far is the same";
}

int snapshot_incumbent(const Snapshot *snapshot, int outcome) {
    return steers(&snapshot->study->setup.outcomes[outcome])
               ? snapshot->incumbents[outcome]
               : find_incumbent(snapshot, outcome, &(double){0});
}

double snapshot_to_improve(const Snapshot *snapshot, int outcome) {
    double merit = snapshot->to_improve[outcome];
    if (!steers(&snapshot->study->setup.outcomes[outcome]))
        find_incumbent(snapshot, outcome, &merit);
    return merit;
}

const Observations *snapshot_results(const Snapshot *snapshot, int outcome) {
    return &snapshot->results[outcome];
}

const Trial *snapshot_best_trial(const Snapshot *snapshot, int outcome) {
    return snapshot->best[outcome];
}

const PointSet *snapshot_awaited(const Snapshot *snapshot, int outcome) {
    return &snapshot->awaited[outcome];
}

int snapshot_lacking(const Snapshot *snapshot, int outcome) {
    return snapshot->lacking[outcome];
}

double snapshot_maturity(const Snapshot *snapshot, int outcome) {
    const Surrogate *model = snapshot->models[outcome];
    int count = snapshot->results[outcome].count +
                (model && surrogate_has_sources(model) ? MATURE_RESULTS / 2 : 0);
    int enough = min_int(count + snapshot->lacking[outcome], MATURE_RESULTS);
    return count >= enough ? 1 : (double)count / enough;
}

bool snapshot_is_exact(const Snapshot *snapshot, int outcome) {
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    return about->has_noise && !about->noise && snapshot_surrogate(snapshot, outcome) &&
           surrogate_noise(snapshot_surrogate(snapshot, outcome)) < MOST_JITTER;
}
