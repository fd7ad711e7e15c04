#include "sessions/run/prune.h"

#include "core/domain/results.h"
#include "core/thaw/focus.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/actions.h"
#include "sessions/run/folder.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The least worth goes first. A trial's is one of these, plus a fraction for its rank. */
static const double WORTH_HOPELESS = 0, WORTH_FROZEN = 1, WORTH_CANDIDATE = 2, WORTH_BEST = 3;

static bool judge_frozen(const Study *study, double *worth, Error *error) {
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, error);
    if (!snapshot)
        return false;
    bool *hopeless = allocate(study->count, sizeof *hopeless);
    thaw_find_hopeless(study, hopeless);
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_FROZEN && !hopeless[i])
            worth[i] += WORTH_FROZEN;
    int count;
    const ThawCandidate *candidates = thaw_snapshot_candidates(snapshot, &count);
    for (int rank = 0; rank < count; rank++) {
        const Trial *trial = study_find(study, candidates[rank].trial);
        if (trial && !hopeless[trial - study->trials])
            worth[trial - study->trials] = WORTH_CANDIDATE + 1.0 / (rank + 2);
    }
    free(hopeless);
    thaw_snapshot_free(snapshot);
    return true;
}

/* It is over, and whether it is the best hangs on a value that is still to be measured. */
static bool may_yet_lead(const Study *study, const Trial *best, const Trial *trial) {
    const Setup *setup = &study->setup;
    if (trial->status != TRIAL_DONE || trial_standing(setup, trial) != STANDING_AWAITS)
        return false;
    return !best || setup_objectives(setup) > 1 ||
           !(outcome_merit(&setup->outcomes[0], trial_result(setup, trial, 0, NULL)) <=
             outcome_merit(&setup->outcomes[0], trial_result(setup, best, 0, NULL)));
}

static bool rank_trials(const Study *study, double *worth, Error *error) {
    const Setup *setup = &study->setup;
    int *order = allocate(study->count, sizeof *order);
    for (int i = 0; i < study->count; i++) {
        double result = trial_result(setup, &study->trials[i], 0, NULL);
        worth[i] = isnan(result) ? -INFINITY : outcome_merit(&setup->outcomes[0], result);
    }
    order_descending(worth, study->count, order);
    for (int rank = 0; rank < study->count; rank++)
        worth[order[rank]] = WORTH_HOPELESS + 1.0 / (rank + 2);
    free(order);
    if (study_count(study, TRIAL_FROZEN) && !judge_frozen(study, worth, error))
        return false;
    bool *on_front = allocate(study->count, sizeof *on_front);
    study_front(study, on_front);
    const Trial *best = study_best(study, 0);
    for (int i = 0; i < study->count; i++)
        if (on_front[i] || !point_in_context(&setup->space, study->trials[i].point) ||
            may_yet_lead(study, best, &study->trials[i]))
            worth[i] = WORTH_BEST;
    free(on_front);
    /* It would be the best again if the space were widened, and deleting cannot be undone. */
    const Trial *outside = study_best_outside(study, 0);
    if (outside)
        worth[outside - study->trials] = WORTH_BEST;
    return true;
}

/* Remembers the trials that have none, so that a long study's states are not all read after every
 * stint. */
static bool has_checkpoint(Pruner *pruner, const char *runs, const Trial *trial) {
    while (pruner->known_count <= trial->id)
        APPEND(pruner->no_checkpoint, pruner->known_count, false);
    bool *no_checkpoint = &pruner->no_checkpoint[trial->id];
    TrialState state;
    if (trial->status == TRIAL_PENDING)
        return *no_checkpoint = false;
    *no_checkpoint = *no_checkpoint || !trial_state_read(runs, trial->id, &state) || state.pruned;
    return !*no_checkpoint;
}

/* Appends the trials that are to lose their files. */
static bool choose(Pruner *pruner, const Study *study, const char *runs, int **chosen, int *count,
                   Error *error) {
    double *worth = allocate(study->count, sizeof *worth);
    int *order = allocate(study->count, sizeof *order);
    Study *focus = focus_new(study, pruner->fixed);
    bool ok = rank_trials(focus, worth, error);
    focus_free(focus);
    order_descending(worth, study->count, order);
    for (int rank = 0, kept = 0; ok && rank < study->count; rank++) {
        int i = order[rank];
        if (!has_checkpoint(pruner, runs, &study->trials[i]))
            continue;
        bool surplus = pruner->keep && kept >= pruner->keep;
        if (worth[i] < WORTH_BEST && (surplus || (pruner->hopeless && worth[i] < WORTH_FROZEN)))
            APPEND(*chosen, *count, study->trials[i].id);
        else
            kept++;
    }
    free(order);
    free(worth);
    return ok;
}

static bool prune_trial(Session *session, const char *runs, int id, Error *error) {
    int lock = trial_lock(runs, id);
    if (lock < 0)
        return true;
    TrialState state;
    bool ok = session_refresh(session, NULL, error);
    const Trial *trial = study_find(session_study(session), id);
    if (ok && trial && trial->status != TRIAL_PENDING && trial_state_read(runs, id, &state)) {
        state.pruned = true;
        state.saved_epoch = 0;
        ok = (trial->status != TRIAL_FROZEN || action_drop(session, &id, 1, error)) &&
             trial_state_write(runs, id, &state, error);
        if (ok)
            folder_prune(runs, id);
    }
    close(lock);
    return ok;
}

bool prune(Pruner *pruner, Session *session, const char *runs, Error *error) {
    if (!pruner->hopeless && !pruner->keep)
        return true;
    int *chosen = NULL, count = 0;
    bool ok = choose(pruner, session_study(session), runs, &chosen, &count, error);
    for (int i = 0; ok && i < count; i++)
        ok = prune_trial(session, runs, chosen[i], error);
    free(chosen);
    return ok;
}
