#include "core/search/turn.h"

#include "core/domain/design.h"
#include "core/domain/results.h"
#include "core/search/basin.h"
#include "core/search/descent.h"
#include "core/search/void.h"

#include <math.h>

/* Both are in standard deviations of the values that a model was fitted to. */
static const double MOST_NOISE = 0.3, LEAST_GAIN = 1e-6;
/* Trusted sources have done the exploring that this many first trials would do. */
enum { LED_RESULTS = 20 };

Scorer *turn_scorer(const Turn *turn, Scoring scoring) {
    scoring.pending = turn->pending;
    scoring.costs = turn->costs;
    scoring.far = is_far_turn(turn->snapshot, turn->tried->turn);
    return scorer_new(turn->snapshot, scoring);
}

static Grounds follow(const Turn *turn, Scoring scoring, SearchKind kind, double *point) {
    Scorer *scorer = turn_scorer(turn, scoring);
    double score = scorer ? search_best(turn->search, scorer, kind, turn->random, point) : NAN;
    bool met = scorer && scorer_goal_is_met(scorer);
    scorer_free(scorer);
    return (Grounds){.acquisition = met ? ACQUISITION_EI : scoring.acquisition,
                     .local = scoring.local,
                     .bold = scoring.bold,
                     .met = met,
                     .score = score,
                     .trials = turn->tried->count};
}

/* The exploiting half of `auto`: expected improvement, by a local model if there is one with
 * something left to gain. It goes by the kernels alone, as the transformer's heavy tails would send
 * it exploring, which is the other half's job. It finds nothing where noise hides such small gains.
 */
static Grounds exploit(const Turn *turn, double *point) {
    Surrogate *local =
        domain_list(turn->search->domain, &(int){0}) ? NULL : snapshot_fit_local(turn->snapshot);
    bool noisy =
        surrogate_noise(local ? local : snapshot_surrogate(turn->snapshot, 0)) > MOST_NOISE;
    Scoring scoring = {.acquisition = ACQUISITION_EI, .local = local, .cautious = true};
    Grounds grounds = {.score = NAN};
    if (!noisy && local)
        grounds = follow(turn, scoring, SEARCH_KERNELS, point);
    surrogate_free(local);
    scoring.local = NULL;
    return noisy || grounds.score > LEAST_GAIN ? grounds
                                               : follow(turn, scoring, SEARCH_KERNELS, point);
}

/* An outcome that was added midway changes nothing until it has a value. */
static bool has_say(const Snapshot *snapshot, int k) {
    const Outcome *outcome = &snapshot_study(snapshot)->setup.outcomes[k];
    return !outcome_is_tracked(outcome) &&
           (snapshot_results(snapshot, k)->count || !snapshot_unready(snapshot, k));
}

/* Entropy search is about one optimum of one modelled outcome. */
static bool has_one_optimum(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    for (int k = 1; k < setup_objectives(setup); k++)
        if (has_say(snapshot, k))
            return false;
    return snapshot_surrogate(snapshot, 0) && setup->outcomes[0].goal != GOAL_TARGET;
}

/* Whether the optimum that entropy search looks for may break a bound on an outcome. */
static bool optimum_may_break_a_bound(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    const Outcome *objective = &setup->outcomes[0];
    bool bounded = isfinite(objective->goal == GOAL_MAXIMIZE ? objective->high : objective->low);
    for (int k = 1; k < setup->outcome_count; k++)
        bounded |= outcome_has_bounds(&setup->outcomes[k]) && has_say(snapshot, k);
    return bounded;
}

bool turn_may_seek_information(const Snapshot *snapshot, Acquisition acquisition) {
    return has_one_optimum(snapshot) &&
           (acquisition_gain(acquisition) >= 0 || !optimum_may_break_a_bound(snapshot));
}

/* Whether that optimum is likely to be out of reach: under another context, outside today's space,
 * or beyond the objective's limit. */
static bool optimum_is_out_of_reach(const Snapshot *snapshot) {
    const Study *study = snapshot_study(snapshot);
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    const Encoding *encoding = snapshot_encoding(snapshot);
    for (int i = 0; i < study->setup.space.count; i++)
        if (study->setup.space.params[i].context && encoding->first[i] < encoding->first[i + 1])
            return true;
    double ceiling = merit_ceiling(model, &study->setup.outcomes[0]);
    return study_best_outside(study, 0) ||
           (isfinite(ceiling) &&
            surrogate_best_fitted(model) + surrogate_headroom(model, 0.5) > ceiling);
}

/* Among labels and rows, an optimum's place says little about its neighbours, and a bold expected
 * improvement beats the turn of rules. A range among them needs that turn in the end. */
bool turn_is_tabular(const Turn *turn) {
    enum { BOLD_RESULTS = 30 };
    return design_is_tabular(&snapshot_study(turn->snapshot)->setup) &&
           (turn->tried->count < BOLD_RESULTS || domain_list(turn->search->domain, &(int){0}));
}

static bool is_led(const Snapshot *snapshot) {
    for (int k = 0; k < setup_objectives(&snapshot_study(snapshot)->setup); k++) {
        const Surrogate *model = snapshot_surrogate(snapshot, k);
        if (model && surrogate_trust(model) > LEAST_TRUST)
            return snapshot_attempts(snapshot)->count < LED_RESULTS;
    }
    return false;
}

static Grounds take_turn(const Turn *turn, double *point) {
    bool single = has_one_optimum(turn->snapshot);
    Acquisition acquisition = single ? turn->acquisition : ACQUISITION_EI;
    if (turn->acquisition == ACQUISITION_AUTO) {
        bool front = !single && setup_objectives(&snapshot_study(turn->snapshot)->setup) > 1;
        if (front && !is_led(turn->snapshot) && fill_void(turn, point))
            return (Grounds){.remote = true, .trials = turn->tried->count};
        /* With hardly any results, the best that the sources expect is worth most. */
        if (!single || snapshot_attempts(turn->snapshot)->count < FEWEST_RESULTS)
            return follow(turn, (Scoring){.acquisition = ACQUISITION_EI}, SEARCH_KERNELS, point);
        if (turn_is_tabular(turn)) {
            Scoring bold = {.acquisition = ACQUISITION_EI,
                            .bold = true,
                            .cautious = turn->tried->turn % 2,
                            .impartial = turn->tried->turn % 2 == 0};
            return follow(turn, bold, SEARCH_KERNELS, point);
        }
        if (!optimum_may_break_a_bound(turn->snapshot) && descend(turn, point))
            return (Grounds){
                .acquisition = ACQUISITION_EI, .local = true, .trials = turn->tried->count};
        Grounds grounds = turn->tried->turn % 2 ? exploit(turn, point) : (Grounds){.score = NAN};
        if (!isnan(grounds.score))
            return grounds;
        if (optimum_may_break_a_bound(turn->snapshot) || is_led(turn->snapshot))
            return follow(turn, (Scoring){.acquisition = ACQUISITION_EI}, SEARCH_KERNELS, point);
        acquisition = optimum_is_out_of_reach(turn->snapshot) ? ACQUISITION_EI : ACQUISITION_JES;
    }
    /* The chance of working comes from the kernels, so where it shapes the score they guide well.
     */
    bool guided =
        acquisition == ACQUISITION_EI || observations_vary(snapshot_attempts(turn->snapshot));
    /* The exploring half of `auto` is how a wrong hunch is found out. */
    Scoring scoring = {.acquisition = acquisition,
                       .impartial = turn->acquisition == ACQUISITION_AUTO,
                       .inward = turn->acquisition == ACQUISITION_AUTO};
    return follow(turn, scoring, guided ? SEARCH_EXPECTATION : SEARCH_ENTROPY, point);
}

/* Only where the turn of rules seeks one optimum of a range, and the best result may be beaten. */
static bool may_leave_basin(const Turn *turn) {
    const Snapshot *snapshot = turn->snapshot;
    return turn->acquisition == ACQUISITION_AUTO && has_one_optimum(snapshot) &&
           !optimum_may_break_a_bound(snapshot) && !optimum_is_out_of_reach(snapshot) &&
           !turn_is_tabular(turn) && !domain_list(turn->search->domain, &(int){0}) &&
           best_to_beat(turn);
}

Grounds turn_choose(const Turn *turn, double *point) {
    Study *levelled = may_leave_basin(turn) ? without_spent_basins(turn) : NULL;
    Grounds grounds = {.score = NAN};
    if (levelled) {
        Snapshot *snapshot = snapshot_fit(levelled);
        Turn elsewhere = *turn;
        elsewhere.snapshot = snapshot;
        grounds = take_turn(&elsewhere, point);
        grounds.elsewhere = true;
        snapshot_free(snapshot);
        study_free(levelled);
    }
    return isnan(grounds.score) ? take_turn(turn, point) : grounds;
}
