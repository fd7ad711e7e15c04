#include "sessions/actions/overtaken.h"

#include "core/domain/check.h"
#include "core/space/point_set.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* On the unit axes; the search keeps its own batches this far apart. */
static const double CLOSE = 0.05;

typedef struct {
    const Study *study;
    int last_known;   /* the highest trial number that the proposals knew */
    PointSet all;     /* of trials that are new, or newly pending */
    PointSet pending; /* the first MAX_BATCH of the latter, which bounds the time under the lock */
} TakenPoints;

/* Notes the trials that the actions after `from`, up to `until`, touched. */
static void note_taken(const StudyHistory *history, int from, int until, TakenPoints *taken) {
    int end = history_trials_after(history, until);
    for (int i = history_trials_after(history, from); i < end; i++) {
        const TrialVersion *version = &history->trials[i];
        const Trial *trial =
            version->under->source ? NULL : study_find(taken->study, version->trial.id);
        bool pending = trial && trial->status == TRIAL_PENDING;
        if (pending || (trial && trial->id > taken->last_known))
            point_set_add(&taken->all, trial->point);
        if (pending && taken->pending.count < MAX_BATCH)
            point_set_add(&taken->pending, trial->point);
    }
}

static bool are_close(const Space *space, const double *a, const double *b) {
    double squares = 0;
    for (int i = 0; i < space->count && squares < square(CLOSE); i++) {
        const Param *param = &space->params[i];
        if (a[i] == b[i] || (isnan(a[i]) && isnan(b[i])))
            continue;
        squares += param->kind == PARAM_CATEGORY
                       ? 1
                       : square(param_to_unit(param, a[i]) - param_to_unit(param, b[i]));
    }
    return squares < square(CLOSE);
}

static bool fits(const Setup *setup, const double *point) {
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        if (!isnan(point[i]) && !(param->context && param->kind == PARAM_RANGE) &&
            (param->kind == PARAM_CATEGORY
                 ? point[i] >= param->count || !param_contains(param, point[i])
                 : param_snap(param, point[i]) != point[i]))
            return false;
    }
    return point_is_whole(&setup->space, point) && !point_violates(setup, point);
}

static bool holds(const TakenPoints *taken, const Proposal *proposal, bool keep_distance) {
    if (proposal->trial) {
        const Trial *trial = study_find(taken->study, proposal->trial);
        return trial && trial->status == TRIAL_FROZEN &&
               trial->epochs_run == proposal->from_epoch &&
               point_equal(&taken->study->setup.space, trial->point, proposal->point);
    }
    for (int i = 0; keep_distance && i < taken->pending.count; i++)
        if (are_close(&taken->study->setup.space, proposal->point,
                      point_set_at(&taken->pending, i)))
            return false;
    return point_set_find(&taken->all, proposal->point) < 0;
}

void drop_overtaken(const Change *change, int position, bool keep_distance, Proposals *proposals) {
    const StudyHistory *history = change_history(change);
    const Study *study = session_study(change_session(change));
    if (history->position == position)
        return;
    TakenPoints taken = {.study = study,
                         .last_known = history->steps[position - 1].last_trial,
                         .all.width = study->setup.space.count,
                         .pending.width = study->setup.space.count};
    note_taken(history, position, history->position, &taken);
    for (int i = history_flips_after(history, position); i < history->flip_count; i++)
        note_taken(history, history->flips[i].target - 1, history->flips[i].target, &taken);
    bool same_setup = change_has_setup_of(change, position);
    int kept = 0;
    for (int i = 0; i < proposals->count; i++) {
        Proposal proposal = proposals->items[i];
        if ((same_setup || fits(&study->setup, proposal.point)) &&
            holds(&taken, &proposal, keep_distance))
            proposals->items[kept++] = proposal;
        else
            free(proposal.point);
    }
    proposals->count = kept;
    point_set_free(&taken.all);
    point_set_free(&taken.pending);
}
