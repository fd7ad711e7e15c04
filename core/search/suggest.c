#include "core/search/suggest.h"

#include "core/domain/design.h"
#include "core/domain/results.h"
#include "core/search/reason.h"
#include "core/search/search.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Both are in standard deviations of the values that a model was fitted to. */
static const double MOST_NOISE = 0.3, LEAST_GAIN = 1e-6;

/* A batch in the making. */
typedef struct {
    const Snapshot *snapshot;
    const Setup *setup;
    Acquisition acquisition;
    PointSet taken, pending;
    Search search;
    Tried tried;    /* this batch's included */
    Design *design; /* NULL until it is needed */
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

static int start_size(const Setup *setup) {
    return min_int(2 * setup->space.count + 2, 10);
}

static bool fill_space(Batch *batch, Proposal *proposal) {
    const char *unready = snapshot_unready(batch->snapshot, 0);
    if (batch->tried.count < start_size(batch->setup))
        snprintf(
            proposal->reason, sizeof proposal->reason,
            "Starting point %d of %d, spread evenly so that the model has something to learn from.",
            batch->tried.count + 1, start_size(batch->setup));
    else
        snprintf(proposal->reason, sizeof proposal->reason, "Still exploring evenly, as %s.",
                 unready ? unready : "few results are in");
    if (!batch->design)
        batch->design = design_new(batch->search.domain, batch->setup, &batch->tried);
    return design_next(batch->design, &batch->taken, proposal->point) ||
           search_any(&batch->search, &batch->random, proposal->point);
}

/* Fills `point`, and gives its grounds, with a score of NAN if none was found. */
static Grounds follow(Batch *batch, Scoring scoring, SearchKind kind, double *point) {
    scoring.pending = &batch->pending;
    Scorer *scorer = scorer_new(batch->snapshot, scoring);
    double score = scorer ? search_best(&batch->search, scorer, kind, &batch->random, point) : NAN;
    scorer_free(scorer);
    return (Grounds){.acquisition = scoring.acquisition, .local = scoring.local, .score = score};
}

/* The exploiting half of `auto`: expected improvement, by a local model if there is one with
 * something left to gain. It goes by the kernels alone, as the transformer's heavy tails would send
 * it exploring, which is the other half's job. It finds nothing where noise hides such small gains.
 */
static Grounds exploit(Batch *batch, double *point) {
    Surrogate *local =
        domain_list(batch->search.domain, &(int){0}) ? NULL : snapshot_fit_local(batch->snapshot);
    bool noisy =
        surrogate_noise(local ? local : snapshot_surrogate(batch->snapshot, 0)) > MOST_NOISE;
    Scoring scoring = {.acquisition = ACQUISITION_EI, .local = local, .cautious = true};
    Grounds grounds = {.score = NAN};
    if (!noisy && local)
        grounds = follow(batch, scoring, SEARCH_KERNELS, point);
    surrogate_free(local);
    scoring.local = NULL;
    return noisy || grounds.score > LEAST_GAIN ? grounds
                                               : follow(batch, scoring, SEARCH_KERNELS, point);
}

/* Whether the optimum that entropy search looks for may break a bound on an outcome. */
static bool optimum_may_break_a_bound(const Setup *setup) {
    const Outcome *objective = &setup->outcomes[0];
    bool bounded = isfinite(objective->goal == GOAL_MAXIMIZE ? objective->high : objective->low);
    for (int k = 1; k < setup->outcome_count; k++)
        bounded |= outcome_is_bounded(&setup->outcomes[k]);
    return bounded;
}

static Grounds follow_rule(Batch *batch, double *point) {
    const Setup *setup = batch->setup;
    /* Entropy search is about one optimum of one outcome. */
    bool single = setup_objectives(setup) == 1 && setup->outcomes[0].goal != GOAL_TARGET;
    Acquisition acquisition = single ? batch->acquisition : ACQUISITION_EI;
    if (batch->acquisition == ACQUISITION_AUTO) {
        if (!single || optimum_may_break_a_bound(setup))
            return follow(batch, (Scoring){.acquisition = ACQUISITION_EI}, SEARCH_KERNELS, point);
        Grounds grounds = batch->tried.turn % 2 ? exploit(batch, point) : (Grounds){.score = NAN};
        if (!isnan(grounds.score))
            return grounds;
        /* It also looks beyond today's space, so it is no use once the best result lies there. */
        acquisition = study_best_outside(snapshot_study(batch->snapshot), 0) ? ACQUISITION_EI
                                                                             : ACQUISITION_JES;
    }
    /* The chance of working comes from the kernels, so where it shapes the score they guide well.
     */
    bool guided =
        acquisition == ACQUISITION_EI || observations_vary(snapshot_attempts(batch->snapshot));
    return follow(batch, (Scoring){.acquisition = acquisition},
                  guided ? SEARCH_EXPECTATION : SEARCH_ENTROPY, point);
}

static bool propose(Batch *batch, Proposal *proposal) {
    batch->random = random_seeded(batch->setup->seed, batch->tried.points.count);
    if (batch->acquisition == ACQUISITION_RANDOM) {
        snprintf(proposal->reason, sizeof proposal->reason, "Drawn at random.");
        return search_any(&batch->search, &batch->random, proposal->point);
    }
    bool modelled = false;
    for (int k = 0; k < setup_objectives(batch->setup); k++)
        modelled |= snapshot_surrogate(batch->snapshot, k) != NULL;
    bool ready = modelled && batch->tried.count >= start_size(batch->setup) &&
                 snapshot_attempts(batch->snapshot)->count >= 3;
    Grounds grounds = ready ? follow_rule(batch, proposal->point) : (Grounds){.score = NAN};
    if (isnan(grounds.score))
        return fill_space(batch, proposal);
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
            design_free(batch->design);
            batch->design = NULL;
        }
}

static bool fill_batch(Batch *batch, const Request *request, Proposals *proposals, Error *error) {
    int width = batch->setup->space.count;
    while (proposals->count < max_int(request->count, 1)) {
        if (request->cancel && atomic_load(request->cancel))
            return fail(error, "cancelled");
        double point[MAX_PARAMS];
        Proposal proposal = {.point = point};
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

bool snapshot_suggest(const Snapshot *snapshot, const Request *request, Proposals *proposals,
                      Error *error) {
    const Study *study = snapshot_study(snapshot);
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
    bool ok = batch.search.domain && check_choice_is_left(&batch, request->fixed, error) &&
              fill_batch(&batch, request, proposals, error);
    if (!ok)
        proposals_free(proposals);
    design_free(batch.design);
    tried_free(&batch.tried);
    search_free(&batch.search);
    domain_free(batch.search.domain);
    point_set_free(&batch.taken);
    point_set_free(&batch.pending);
    return ok;
}

bool snapshot_best(const Snapshot *snapshot, int outcome, double *point, Posterior *posterior) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Scorer *scorer = scorer_new(snapshot, (Scoring){.recommend = true, .outcome = outcome});
    Search search = {.domain = domain_new(setup, NULL, &(Error){0}), .space = &setup->space};
    Random random = random_seeded(setup->seed, snapshot_study(snapshot)->count);
    bool found = scorer && search.domain &&
                 !isnan(search_best(&search, scorer, SEARCH_THOROUGH, &random, point));
    if (found)
        snapshot_predict(snapshot, outcome, point, 1, posterior);
    search_free(&search);
    domain_free(search.domain);
    scorer_free(scorer);
    return found;
}
