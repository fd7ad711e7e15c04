#include "core/search/suggest.h"

#include "core/domain/design.h"
#include "core/search/joint.h"
#include "core/search/repeat.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A batch in the making. */
typedef struct {
    const Snapshot *snapshot; /* may be NULL for random draws */
    const Setup *setup;
    Acquisition acquisition;
    PointSet taken, pending;
    Search search;
    Tried tried;    /* this batch's included */
    Design *design; /* NULL until it is needed */
    Joint joint;
    int wanted;        /* the points still to choose */
    EpochCosts *costs; /* NULL unless time is the budget */
    Random random;
} Batch;

static void note_trials(Batch *batch, const Study *study) {
    batch->tried = tried_of(study);
    batch->taken.width = batch->pending.width = study->setup.space.count;
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++) {
        if (trial->status == TRIAL_PENDING)
            point_set_add(&batch->pending, trial->point);
        else if (trial->excluded) /* Its result was thrown out, so it may be worth running again. */
            continue;
        point_set_add(&batch->taken, trial->point);
        if (trial->planned)
            point_set_add(&batch->taken, trial->planned);
    }
}

/* The outcome that the search learns most from: a measured objective or, if all those are computed,
 * a measured bound; the first with a model, if any has one. -1 if there is nothing to learn. */
static int outcome_to_learn(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    int first = -1;
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        if (outcome_is_computed(outcome) || outcome_is_tracked(outcome))
            continue;
        if (first >= 0 && !outcome_is_objective(outcome) &&
            outcome_is_objective(&setup->outcomes[first]))
            break;
        if (snapshot_surrogate(snapshot, k))
            return k;
        first = first < 0 ? k : first;
    }
    return first;
}

static bool fill_space(Batch *batch, Proposal *proposal) {
    int learnt = outcome_to_learn(batch->snapshot);
    if (!batch->design)
        batch->design = design_new(batch->search.domain, batch->setup, &batch->tried);
    if (!design_next(batch->design, &batch->taken, proposal->point) &&
        !search_any(&batch->search, &batch->random, proposal->point))
        return false;
    explain_start(batch->setup, &batch->tried, design_size(batch->setup),
                  learnt < 0 ? NULL : snapshot_unready(batch->snapshot, learnt), proposal);
    return true;
}

static bool propose(Batch *batch, Proposal *proposal) {
    batch->random = random_seeded(batch->setup->seed, batch->tried.points.count);
    if (batch->acquisition == ACQUISITION_RANDOM) {
        snprintf(proposal->reason, sizeof proposal->reason, "Drawn at random.");
        return search_any(&batch->search, &batch->random, proposal->point);
    }
    int learnt = outcome_to_learn(batch->snapshot);
    const Surrogate *model = learnt < 0 ? NULL : snapshot_surrogate(batch->snapshot, learnt);
    bool started = batch->tried.count >= design_size(batch->setup) &&
                   snapshot_attempts(batch->snapshot)->count >= FEWEST_RESULTS;
    bool ready = learnt < 0 || (model && (started || surrogate_trust(model) > LEAST_TRUST));
    Turn turn = {.snapshot = batch->snapshot,
                 .acquisition = batch->acquisition,
                 .tried = &batch->tried,
                 .pending = &batch->pending,
                 .costs = batch->costs,
                 .search = &batch->search,
                 .random = &batch->random};
    bool on_plate = !batch->costs && joint_applies(&turn, batch->wanted);
    Grounds grounds = {.score = NAN};
    if (ready)
        grounds = on_plate ? joint_choose(&batch->joint, &turn, batch->wanted, proposal->point)
                           : turn_choose(&turn, proposal->point);
    if (isnan(grounds.score))
        return fill_space(batch, proposal) || propose_repeat(&turn, NULL, proposal);
    if (on_plate || !propose_repeat(&turn, proposal->point, proposal))
        explain_proposal(batch->snapshot, grounds, proposal);
    return true;
}

/* A shared parameter keeps the first value that it gets, which need not be in the first trial if it
 * is conditional. */
static void share_values(Batch *batch, const bool *shared, const double *point) {
    for (int i = 0; i < batch->setup->space.count; i++)
        if (shared[i] && !isnan(point[i]) && domain_choices(batch->search.domain, i) != 1) {
            domain_hold(batch->search.domain, i, point[i]);
            search_free(&batch->search);
            joint_free(&batch->joint);
            design_free(batch->design);
            batch->design = NULL;
        }
}

static bool fill_batch(Batch *batch, const Request *request, Proposals *proposals, Error *error) {
    int width = batch->setup->space.count;
    while (proposals->count < max_int(request->count, 1)) {
        if (request->cancel && atomic_load(request->cancel))
            return fail(error, "cancelled");
        double point[MAX_PARAMS] = {0};
        Proposal proposal = {.point = point};
        batch->wanted = max_int(request->count, 1) - proposals->count;
        if (!propose(batch, &proposal))
            break;
        proposal.point = duplicate(point, width, sizeof *point);
        APPEND(proposals->items, proposals->count, proposal);
        point_set_add(&batch->taken, point);
        point_set_add(&batch->pending, point);
        tried_add(&batch->tried, point);
        if (request->shared)
            share_values(batch, request->shared, point);
    }
    if (proposals->count)
        return true;
    if (request->fixed && !domain_any(batch->search.domain)) {
        char *values = point_write(&batch->setup->space, request->fixed);
        error_set(error, STATUS_EXHAUSTED, "no %s has %.300s",
                  batch->setup->candidate_count ? "candidate" : "point within the constraints",
                  values);
        free(values);
        return false;
    }
    error_set(error, STATUS_EXHAUSTED,
              "the space is exhausted: every point that can be run%s has been tried or is pending",
              request->fixed ? " with those values fixed" : "");
    return false;
}

/* A fixed value that settles the whole point, through its condition, was hardly meant to. */
static bool check_choice_is_left(const Batch *batch, const double *fixed, Error *error) {
    const Space *space = &batch->setup->space;
    for (int i = 0; fixed && i < space->count; i++) {
        const Param *param = &space->params[i], *parent = &space->params[param->parent];
        if (isnan(fixed[i]) || !param->when_count || !isnan(fixed[param->parent]))
            continue;
        int count;
        const double *only = domain_list(batch->search.domain, &count);
        if (count == 1)
            return fail_usage(error,
                              "%s applies only where %s is %s, which leaves nothing to choose; "
                              "fix %s too if you mean that one trial",
                              param->name, parent->name,
                              param_write(parent, only[param->parent], &(Numeral){0}),
                              parent->name);
    }
    return true;
}

static bool suggest(const Study *study, const Snapshot *snapshot, const Request *request,
                    Proposals *proposals, Error *error) {
    Batch batch = {
        .snapshot = snapshot,
        .setup = &study->setup,
        .acquisition = request->acquisition ? request->acquisition : study->setup.acquisition,
        .search = {.domain = domain_of_request(&study->setup, request, error),
                   .space = &study->setup.space,
                   .taken = &batch.taken},
    };
    *proposals = (Proposals){0};
    note_trials(&batch, study);
    if (snapshot && request->seconds_left > 0)
        batch.costs = costs_fit(study, snapshot_encoding(snapshot), 0);
    bool ok = batch.search.domain && check_choice_is_left(&batch, request->fixed, error) &&
              fill_batch(&batch, request, proposals, error);
    if (!ok)
        proposals_free(proposals);
    joint_free(&batch.joint);
    costs_free(batch.costs);
    design_free(batch.design);
    tried_free(&batch.tried);
    search_free(&batch.search);
    domain_free(batch.search.domain);
    point_set_free(&batch.taken);
    point_set_free(&batch.pending);
    return ok;
}

/* A snapshot's axes and incumbents are for the context at hand, so another one needs its own. */
bool snapshot_suggest(const Snapshot *snapshot, const Request *request, Proposals *proposals,
                      Error *error) {
    const Study *study = snapshot_study(snapshot);
    Study *copy = NULL;
    for (int i = 0; request->fixed && i < study->setup.space.count; i++) {
        const Param *param = &study->setup.space.params[i];
        if (!param->context || isnan(request->fixed[i]) || request->fixed[i] == param->now)
            continue;
        copy = copy ? copy : study_copy(study);
        study_set_context(copy, i, request->fixed[i]);
    }
    Snapshot *own = copy ? snapshot_fit(copy) : NULL;
    bool ok = suggest(copy ? copy : study, own ? own : snapshot, request, proposals, error);
    snapshot_free(own);
    if (copy)
        study_free(copy);
    return ok;
}

bool random_suggest(const Study *study, const Request *request, Proposals *proposals,
                    Error *error) {
    Request drawn = *request;
    drawn.acquisition = ACQUISITION_RANDOM;
    return suggest(study, NULL, &drawn, proposals, error);
}

bool snapshot_best(const Snapshot *snapshot, int outcome, double *point, Posterior *posterior) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Scorer *scorer = scorer_new(snapshot, (Scoring){.recommend = true, .outcome = outcome});
    Search search = {.domain = domain_new(setup, NULL, &(Error){0}), .space = &setup->space};
    Random random = random_seeded(setup->seed, snapshot_study(snapshot)->count);
    /* The transformer needs a few results of the study's own to be trusted over the sources. */
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    bool borrowed = model && surrogate_has_sources(model) &&
                    snapshot_results(snapshot, outcome)->count < FEWEST_RESULTS;
    SearchKind kind = borrowed ? SEARCH_KERNELS : SEARCH_THOROUGH;
    bool found =
        scorer && search.domain && !isnan(search_best(&search, scorer, kind, &random, point));
    if (found)
        snapshot_predict(snapshot, outcome, point, 1, posterior);
    search_free(&search);
    domain_free(search.domain);
    scorer_free(scorer);
    return found;
}
