#include "core/simulation/race.h"

#include "core/simulation/demo.h"
#include "core/simulation/related.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const RacePlan USUAL_PLAIN = {.rules = {ACQUISITION_PES, ACQUISITION_MES, ACQUISITION_JES,
                                               ACQUISITION_EI, ACQUISITION_AUTO,
                                               ACQUISITION_RANDOM},
                                     .rule_count = 6,
                                     .seeds = 8,
                                     .budget = 40};
static const RacePlan USUAL_CURVES = {.rules = {ACQUISITION_DC_MFPI, ACQUISITION_MFPI_RANDOM,
                                                ACQUISITION_HALVING, ACQUISITION_AUTO,
                                                ACQUISITION_RANDOM},
                                      .rule_count = 5,
                                      .seeds = 8,
                                      .budget = 200};

/* One rule's search with one seed. */
typedef struct {
    Study *study;
    bool started;   /* it is past the starting points */
    bool modelled;  /* it has a recommendation that is not just the best result */
    double leading; /* the merit of the best result as it was measured */
    RaceStanding now;
    RaceStanding *standings; /* [budget] */
    int spent;
} RaceSearch;

struct Race {
    Setup setup;
    RacePlan plan;
    double *recorded;
    CurveTable *table; /* of `recorded` */
    CurveDemo *demo;
    CurveSource source;   /* the table's or the demo's; zeroed for a test function */
    double optimum;       /* NAN until the first step, as a demo takes a second to find it */
    RaceSearch *searches; /* [rule_count][seeds] */
    atomic_int spent;
    const atomic_bool *cancel;
};

const char *race_unsuited(const Setup *setup) {
    return (setup->epochs ? curve_problem_find(setup->problem) != NULL
                          : problem_find(setup->problem) != NULL)
               ? NULL
               : "a race needs a built-in problem, whose optimum is known";
}

RacePlan race_usual_plan(const Setup *setup) {
    return setup->epochs ? USUAL_CURVES : USUAL_PLAIN;
}

/* Shorter than the usual race, since a warm start shows most at first. */
RacePlan race_warm_plan(const Setup *setup, Acquisition rule) {
    RacePlan usual = race_usual_plan(setup);
    return (RacePlan){.rules = {rule, rule},
                      .warm = {true, false},
                      .rule_count = 2,
                      .seeds = usual.seeds,
                      .budget = usual.budget / 2};
}

static bool any_warm(const RacePlan *plan) {
    return memchr(plan->warm, true, plan->rule_count);
}

const char *race_entrant_name(const RacePlan *plan, int rule) {
    if (!any_warm(plan))
        return acquisition_name(plan->rules[rule]);
    return plan->warm[rule] ? "warm" : "cold";
}

static bool complete_plan(RacePlan *plan, const Setup *setup, Error *error) {
    RacePlan usual = race_usual_plan(setup);
    if (!plan->rule_count) {
        memcpy(plan->rules, usual.rules, sizeof plan->rules);
        plan->rule_count = usual.rule_count;
    }
    plan->seeds = plan->seeds ? plan->seeds : usual.seeds;
    plan->budget = plan->budget ? plan->budget : usual.budget;
    if (setup->candidate_count)
        plan->budget = (int)fmin(plan->budget, setup->candidate_count * fmax(setup->epochs, 1));
    for (int rule = 0; rule < plan->rule_count; rule++)
        if (!acquisition_check(plan->rules[rule], setup->epochs, error))
            return false;
    return true;
}

static int search_count(const Race *race) {
    return race->plan.rule_count * race->plan.seeds;
}

static void start_searches(Race *race) {
    race->searches = allocate(search_count(race), sizeof *race->searches);
    for (int i = 0; i < search_count(race); i++) {
        Setup setup;
        setup_copy(&setup, &race->setup);
        setup.acquisition = race->plan.rules[i / race->plan.seeds];
        setup.seed += i % race->plan.seeds;
        race->searches[i] = (RaceSearch){
            .study = study_new(&setup),
            .leading = -INFINITY,
            .now = {.best = NAN, .regret = NAN, .recommended = NAN, .recommended_regret = NAN},
            .standings = allocate(race->plan.budget, sizeof(RaceStanding))};
    }
}

static size_t recorded_count(const Setup *setup) {
    return (size_t)setup->candidate_count * max_int(setup->epochs, 1);
}

Race *race_new(const Setup *setup, const double *recorded, RacePlan plan, Error *error) {
    if (!recorded && race_unsuited(setup)) {
        error_set(error, STATUS_USAGE, "%s", race_unsuited(setup));
        return NULL;
    }
    if (recorded && any_warm(&plan)) {
        error_set(error, STATUS_USAGE, "a warm start is raced on a built-in problem, not a table");
        return NULL;
    }
    if (!complete_plan(&plan, setup, error))
        return NULL;
    Race *race = allocate(1, sizeof *race);
    setup_copy(&race->setup, setup);
    race->plan = plan;
    race->optimum = NAN;
    if (recorded) {
        race->recorded = duplicate(recorded, recorded_count(setup), sizeof *recorded);
        race->table = curve_table_new(setup, race->recorded);
        race->source = curve_table_source(race->table);
    } else if (setup->epochs) {
        race->demo = curve_demo_open(setup);
        race->source = curve_demo_source(race->demo);
    }
    start_searches(race);
    return race;
}

void race_free(Race *race) {
    if (!race)
        return;
    for (int i = 0; i < search_count(race); i++) {
        study_free(race->searches[i].study);
        free(race->searches[i].standings);
    }
    free(race->searches);
    curve_demo_free(race->demo);
    curve_table_free(race->table);
    free(race->recorded);
    setup_free(&race->setup);
    free(race);
}

const RacePlan *race_plan(const Race *race) {
    return &race->plan;
}

/* Passes over NAN. */
static double better_of(const Race *race, double a, double b) {
    return race->setup.outcomes[0].goal == GOAL_MINIMIZE ? fmin(a, b) : fmax(a, b);
}

/* This also draws all of a demo's curves, after which threads may share it. */
static double find_optimum(const Race *race) {
    if (race->demo)
        return curve_demo_optimum(race->demo);
    if (!race->recorded)
        return problem_find(race->setup.problem)->optimum;
    double optimum = NAN;
    for (size_t i = 0; i < recorded_count(&race->setup); i++)
        optimum = better_of(race, optimum, race->recorded[i]);
    return optimum;
}

/* Spends one evaluation or epoch. NAN is no result. */
static void record(const Race *race, RaceSearch *search, double measured, double truth) {
    double merit = outcome_merit(&race->setup.outcomes[0], measured);
    if (merit > search->leading) {
        search->leading = merit;
        search->now.best = truth;
        search->now.regret = fabs(truth - race->optimum);
    }
    if (race->plan.recommends && !search->modelled) {
        search->now.recommended = search->now.best;
        search->now.recommended_regret = search->now.regret;
    }
    if (search->spent < race->plan.budget)
        search->standings[search->spent++] = search->now;
}

/* Without noise; with epochs, the best of the whole curve. NAN for a failure. */
static double true_value(const Race *race, const double *point) {
    double value = NAN;
    if (!race->source.value)
        problem_values(&race->setup, point, 1, &value);
    for (int epoch = 1; race->source.value && epoch <= max_int(race->setup.epochs, 1); epoch++)
        value = better_of(race, value, race->source.value(race->source.context, point, epoch));
    return value;
}

/* Completes the standing that was recorded last, which no other thread reads yet. */
static void recommend(const Race *race, RaceSearch *search) {
    Model *model = model_fit(search->study);
    double point[MAX_PARAMS];
    search->modelled = !model_unready(model, 0) && model_best(model, 0, point, &(Prediction){0});
    model_free(model);
    search->now.recommended = search->modelled ? true_value(race, point) : search->now.best;
    search->now.recommended_regret = fabs(search->now.recommended - race->optimum);
    search->standings[search->spent - 1] = search->now;
}

static void evaluate(const Race *race, RaceSearch *search, Trial *trial) {
    const Setup *setup = &search->study->setup;
    double truth = true_value(race, trial->point);
    trial->values[0] = race->recorded ? truth : problem_measure(setup, trial);
    trial->status = isnan(truth) ? TRIAL_FAILED : TRIAL_DONE;
    record(race, search, trial->values[0], truth);
}

static void train(const Race *race, RaceSearch *search, Trial *trial) {
    int from = trial->epochs_run;
    replay_train(&race->setup, trial, race->source);
    for (int epoch = from + 1; epoch <= trial->epochs_run; epoch++) {
        double value = race->source.value(race->source.context, trial->point, epoch);
        record(race, search, value, value);
    }
}

/* Every rule starts alike, so that the race is fair. With epochs the first stint is DC-MFPI's.
 * Without, random search takes the same starting points as the others. */
static bool ask(const Race *race, RaceSearch *search, Proposals *proposals) {
    const Study *study = search->study;
    Request request = {.epochs_left = study->setup.epochs ? race->plan.budget - search->spent : 0,
                       .cancel = race->cancel};
    if (study->setup.epochs && !study->count)
        request.acquisition = ACQUISITION_DC_MFPI;
    if (!search->started && !study->setup.epochs &&
        study->setup.acquisition == ACQUISITION_RANDOM) {
        if (!study_suggest(study, &(Request){.acquisition = ACQUISITION_EI}, proposals,
                           &(Error){0}))
            return false;
        if (!(search->started = proposals->items[0].by == ACQUISITION_EI))
            return true;
        proposals_free(proposals);
    }
    double start = seconds_now();
    bool found = study_suggest(study, &request, proposals, &(Error){0});
    search->now.seconds += seconds_now() - start;
    return found;
}

static bool is_cancelled(const Race *race) {
    return race->cancel && *race->cancel;
}

static void advance_search(void *context, int index) {
    const Race *race = context;
    RaceSearch *search = &race->searches[index];
    if (race->plan.warm[index / race->plan.seeds] && !search->study->source_count)
        study_add_related(search->study, race->source);
    while (search->spent <= race->spent && !is_cancelled(race)) {
        Proposals proposals;
        if (ask(race, search, &proposals)) {
            Trial *trial = study_accept(search->study, &proposals.items[0]);
            (race->setup.epochs ? train : evaluate)(race, search, trial);
            proposals_free(&proposals);
            if (race->plan.recommends && search->spent > race->spent)
                recommend(race, search);
        } else if (!is_cancelled(race)) { /* Nothing is left to try. */
            record(race, search, NAN, NAN);
        }
    }
}

bool race_advance(Race *race, const atomic_bool *cancel) {
    if (race->spent == race->plan.budget)
        return false;
    if (isnan(race->optimum))
        race->optimum = find_optimum(race);
    race->cancel = cancel;
    parallel_for(search_count(race), advance_search, race);
    if (is_cancelled(race))
        return false;
    race->spent++;
    return true;
}

int race_spent(const Race *race) {
    return race->spent;
}

RaceStanding race_standing(const Race *race, int rule, int seed, int spent) {
    return race->searches[rule * race->plan.seeds + seed].standings[spent - 1];
}

double race_regret(const Race *race, RacePoint point, int rule, int seed, int spent) {
    RaceStanding standing = race_standing(race, rule, seed, spent);
    return fmin(point == RACE_RECOMMENDED ? standing.recommended_regret : standing.regret,
                INFINITY);
}

static double share_of_win(const Race *race, RacePoint point, int rule, int seed, int spent) {
    double own = race_regret(race, point, rule, seed, spent);
    int level = 0;
    for (int other = 0; other < race->plan.rule_count; other++) {
        if (race_regret(race, point, other, seed, spent) < own)
            return 0;
        level += race_regret(race, point, other, seed, spent) == own;
    }
    return 1.0 / level;
}

static void sort_regrets(const Race *race, RacePoint point, int rule, int spent, double *regrets) {
    for (int seed = 0; seed < race->plan.seeds; seed++)
        regrets[seed] = race_regret(race, point, rule, seed, spent);
    sort_ascending(regrets, race->plan.seeds);
}

RaceScore race_score(const Race *race, RacePoint point, int rule, int spent) {
    int seeds = race->plan.seeds;
    double regrets[MAX_RACE_SEEDS];
    RaceScore score = {0};
    for (int seed = 0; seed < seeds; seed++) {
        score.wins += share_of_win(race, point, rule, seed, spent);
        score.seconds += race_standing(race, rule, seed, spent).seconds / seeds / spent;
    }
    sort_regrets(race, point, rule, spent, regrets);
    score.low = fmin(quantile_of(regrets, seeds, 0.25), INFINITY);
    score.median = fmin(quantile_of(regrets, seeds, 0.5), INFINITY);
    score.high = fmin(quantile_of(regrets, seeds, 0.75), INFINITY);
    return score;
}

void race_rank(const Race *race, RacePoint point, int spent, int *order) {
    int count = race->plan.rule_count, by_wins[ACQUISITION_COUNT];
    double wins[ACQUISITION_COUNT] = {0}, leads[ACQUISITION_COUNT] = {0};
    for (int rule = 0; rule < count; rule++)
        wins[rule] = race_score(race, point, rule, spent).wins;
    order_descending(wins, count, by_wins);
    for (int i = 0; i < count; i++)
        leads[i] = -race_score(race, point, by_wins[i], spent).median;
    order_descending(leads, count, order);
    for (int i = 0; i < count; i++)
        order[i] = by_wins[order[i]];
}

static double median_regret(const Race *race, RacePoint point, int rule, int spent) {
    double regrets[MAX_RACE_SEEDS];
    sort_regrets(race, point, rule, spent, regrets);
    return fmin(quantile_of(regrets, race->plan.seeds, 0.5), INFINITY);
}

int race_time_ahead(const Race *race, RacePoint point, int rule, int spent) {
    int time = 0;
    for (int at = 1; at <= spent; at++) {
        double own = median_regret(race, point, rule, at);
        bool ahead = true;
        for (int other = 0; ahead && other < race->plan.rule_count; other++)
            ahead = other == rule || own < median_regret(race, point, other, at);
        time += ahead;
    }
    return time;
}
