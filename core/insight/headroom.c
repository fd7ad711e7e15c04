/* How much may be left to gain: the network's bound, where the results can bear one. */
#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "core/insight/optima.h"
#include "core/insight/probe.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* The share of runs that the bound is meant to cover. */
static const double HEADROOM_SHARE = 0.9;
/* A bound wider than this share of the results' range says nothing, and would name such as a yield
 * of 200%. */
static const double USEFUL_HEADROOM = 0.5;
/* A stretch of a range that holds less of the space than this is a corner, which may go untried. */
static const double LEAST_SHARE = 0.15;
enum { SAMPLE = 256, STRETCHES = 3, LEAST_IN_STRETCH = 2, LEAST_AT_LEVEL = 3, MOST_AT_LEVEL = 6 };

/* Whether the parameter's values are cases apart, of which one says little about the next. */
static bool has_levels(const Space *space, int index) {
    bool parent = false;
    for (int i = 0; i < space->count; i++)
        parent |= space->params[i].when_count && space->params[i].parent == index;
    return space->params[index].kind == PARAM_CATEGORY ||
           (parent && param_choices(&space->params[index]) <= MOST_AT_LEVEL);
}

static int count_in(const PointSet *points, SpacePart part) {
    int count = 0;
    for (int i = 0; i < points->count; i++) {
        double value = point_set_at(points, i)[part.param];
        count += part.low <= value && value <= part.high;
    }
    return count;
}

typedef struct {
    PointSet tried, untried; /* the latter is a sample, unless the domain can be listed */
    SpacePart gap;
    double coverage; /* of the gap: the settings tried there, over those needed */
} GapSearch;

static void consider(GapSearch *search, SpacePart part, int needed, double least_share) {
    part.tried = count_in(&search->tried, part);
    if (part.tried < search->coverage * needed &&
        count_in(&search->untried, part) > least_share * search->untried.count) {
        search->gap = part;
        search->coverage = (double)part.tried / needed;
    }
}

/* Each level needs a result for each parameter, within limits. A range needs some in each third,
 * and at 0 where the constraints make "none" a case of its own. */
static void consider_param(GapSearch *search, const Setup *setup, int index) {
    const Param *param = &setup->space.params[index];
    int needed = clamp_int(setup->space.count, LEAST_AT_LEVEL, MOST_AT_LEVEL);
    if (param->context)
        return;
    if (has_levels(&setup->space, index)) {
        for (int i = 0; i < param_choices(param); i++) {
            double level = param_choice(param, i);
            consider(search, (SpacePart){.param = index, .low = level, .high = level}, needed, 0);
        }
        return;
    }
    if (setup->constraint_count && param->low == 0)
        consider(search, (SpacePart){.param = index}, LEAST_IN_STRETCH, LEAST_SHARE);
    for (int i = 0; i < STRETCHES; i++) {
        SpacePart part = {.param = index, .low = param->low, .high = param->high};
        part.low = i ? param_from_unit(param, (double)i / STRETCHES) : part.low;
        part.high = i + 1 < STRETCHES ? param_from_unit(param, (i + 1.0) / STRETCHES) : part.high;
        consider(search, part, LEAST_IN_STRETCH, LEAST_SHARE);
    }
}

/* Whether `untried` then holds all that there are. */
static bool find_untried(const Setup *setup, GapSearch *search) {
    int count = 0;
    Domain *domain = domain_new(setup, NULL, &(Error){0});
    const double *list = domain ? domain_list(domain, &count) : NULL;
    double *sample = list ? NULL : probe_sample(setup, SAMPLE, &count);
    for (size_t i = 0; i < (size_t)count; i++) {
        const double *point = (list ?: sample) + i * setup->space.count;
        if (point_set_find(&search->tried, point) < 0)
            point_set_add(&search->untried, point);
    }
    free(sample);
    domain_free(domain);
    return !sample;
}

/* Results under other numbers of a context tell of the one at hand; those at other levels may not.
 */
static bool shares_levels(const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context && space->params[i].kind == PARAM_CATEGORY &&
            point[i] != space->params[i].now && param_applies(space, i, point))
            return false;
    return true;
}

/* What the trials alone say, and HEADROOM_BOUNDED if they leave it to the model. */
static HeadroomKind check_coverage(const Study *study, int outcome, const bool *inside,
                                   Headroom *headroom) {
    const Setup *setup = &study->setup;
    PointSet none = {.width = setup->space.count};
    GapSearch search = {.tried = none, .untried = none, .coverage = 1};
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        if (inside[i] && !trial->excluded && shares_levels(&setup->space, trial->point) &&
            trial_standing(setup, trial) != STANDING_AWAITS &&
            !trial_awaits(setup, trial, outcome) &&
            (trial->status == TRIAL_DONE || trial->status == TRIAL_FAILED))
            point_set_add(&search.tried, trial->point);
    }
    bool all_tried = find_untried(setup, &search) && !search.untried.count;
    for (int i = 0; i < setup->space.count; i++)
        consider_param(&search, setup, i);
    point_set_free(&search.tried);
    point_set_free(&search.untried);
    headroom->gap = search.gap;
    return all_tried                             ? HEADROOM_ALL_TRIED
           : headroom->inside < HEADROOM_RESULTS ? HEADROOM_TOO_EARLY
           : search.coverage < 1                 ? HEADROOM_BARELY_TRIED
                                                 : HEADROOM_BOUNDED;
}

/* The optimum is at least the value at the best predicted point, so a bound that covers the one in
 * nine cases of ten must cover the other. NAN if there is no such point. */
static double least_ceiling(const Model *model, int outcome, const Prediction *best) {
    static const double Z_90_OVER_Z_95 = 0.779;
    Prediction found;
    if (!best && !model_best(model, outcome, (double[MAX_PARAMS]){0}, &found))
        return NAN;
    best = best ?: &found;
    bool less = model_study(model)->setup.outcomes[outcome].goal == GOAL_MINIMIZE;
    return best->mean + Z_90_OVER_Z_95 * ((less ? best->low : best->high) - best->mean);
}

double insight_ceiling(const Model *model, int outcome, const Prediction *predicted,
                       double *leader) {
    const Outcome *goal = &model_study(model)->setup.outcomes[outcome];
    double least = least_ceiling(model, outcome, predicted);
    double ceiling = optima_ceiling(model_snapshot(model), outcome, HEADROOM_SHARE, leader);
    if (outcome_merit(goal, least) > outcome_merit(goal, ceiling))
        ceiling = least;
    /* Results that are in spec by the objective's own bound go no further than it. */
    return outcome_clamp(goal, clamp(ceiling, goal->low, goal->high));
}

static void find_bound(const Model *model, int outcome, const Prediction *predicted,
                       Headroom *headroom) {
    const Study *study = model_study(model);
    const Outcome *goal = &study->setup.outcomes[outcome];
    double leader, ceiling = insight_ceiling(model, outcome, predicted, &leader);
    if (goal->has_noise && !goal->noise) {
        leader = trial_result(&study->setup, study_best(study, outcome), outcome, NULL);
        ceiling = outcome_merit(goal, ceiling) < outcome_merit(goal, leader) ? leader : ceiling;
    }
    double gain = fmax(0, outcome_merit(goal, ceiling) - outcome_merit(goal, leader));
    headroom->leader = leader;
    if (isfinite(ceiling) && gain <= USEFUL_HEADROOM * result_spread(study, outcome, 0, 1)) {
        headroom->ceiling = ceiling;
        headroom->gain = gain;
    } else {
        headroom->kind = HEADROOM_TOO_WIDE;
    }
}

Headroom insight_headroom(const Model *model, int outcome, const Prediction *predicted) {
    const Study *study = model_study(model);
    const Outcome *goal = &study->setup.outcomes[outcome];
    const Trial *best = outcome_is_objective(goal) ? study_best(study, outcome) : NULL;
    Headroom headroom = {.since_best = best ? 0 : -1, .leader = NAN, .ceiling = NAN, .gain = NAN};
    bool *inside = allocate(study->count, sizeof *inside);
    study_in_space(study, inside);
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        bool result = !trial->excluded && !isnan(trial_result(&study->setup, trial, outcome, NULL));
        headroom.results += result;
        headroom.inside += result && inside[i];
        headroom.since_best +=
            result && best && trial > best && point_in_context(&study->setup.space, trial->point);
    }
    double result = best ? trial_result(&study->setup, best, outcome, NULL) : NAN;
    double to_utmost = outcome_merit(goal, outcome_utmost(goal)) - outcome_merit(goal, result);
    headroom.kind = !model_snapshot(model)      ? HEADROOM_UNMODELLED
                    : !best                     ? HEADROOM_NO_BEST
                    : goal->goal == GOAL_TARGET ? HEADROOM_TO_TARGET
                    : to_utmost <= 0            ? HEADROOM_AT_LIMIT
                                                : check_coverage(study, outcome, inside, &headroom);
    free(inside);
    if (headroom.kind == HEADROOM_TO_TARGET) {
        headroom.leader = result;
        headroom.ceiling =
            clamp(result, goal->target, goal->has_range ? goal->target_end : goal->target);
        headroom.gain = fabs(to_utmost);
    } else if (headroom.kind == HEADROOM_AT_LIMIT || headroom.kind == HEADROOM_ALL_TRIED) {
        headroom.leader = headroom.ceiling = result;
        headroom.gain = 0;
    } else if (goal->formula && best && model_snapshot(model)) {
        headroom.kind = HEADROOM_COMPUTED;
    } else if (headroom.kind == HEADROOM_BOUNDED) {
        find_bound(model, outcome, predicted, &headroom);
    }
    return headroom;
}
