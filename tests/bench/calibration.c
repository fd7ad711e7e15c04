/* How often the model's 90% claims come true, along default searches of problems that the networks
 * never saw. */
#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "core/search/suggest.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/functions.h"
#include "tests/bench/lab_tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_RESULTS = 10, LAST_RESULTS = 50, EVERY = 10, PROBES = 64 };

typedef struct {
    int held, all;
} HitRate;

typedef struct {
    HitRate chosen, anywhere, ceiling;
    double promised; /* the sum of the chances of a new best */
    int new_bests;
    double *slack; /* [slack_count]: the headroom that was claimed, over what there was */
    int slack_count;
} Coverage;

/* A test function or a table. */
typedef struct {
    const Problem *problem;
    double noise;
    const LabTable *lab;
    double (*cost)(const Problem *problem,
                   const double *point); /* NULL, or an outcome to keep below 1 */
} Subject;

static double truth_at(const Subject *subject, const double *point) {
    return subject->lab ? lab_table_value(subject->lab, point)
                        : subject->problem->value(point, subject->problem->dimensions);
}

static void count(HitRate *rate, bool held) {
    rate->held += held;
    rate->all++;
}

static bool was_tried(const Study *study, const double *point) {
    for (int i = 0; i < study->count; i++)
        if (point_equal(&study->setup.space, study->trials[i].point, point))
            return true;
    return false;
}

/* A table has only measurements, where a function has its noise-free value. */
static void check_anywhere(const Subject *subject, const Snapshot *snapshot, Random *random,
                           HitRate *rate) {
    const Study *study = snapshot_study(snapshot);
    Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
    double point[MAX_PARAMS];
    for (int i = 0; i < PROBES; i++) {
        if (!domain_draw(domain, random, point) || was_tried(study, point))
            continue;
        Detail detail;
        snapshot_detail(snapshot, 0, point, &detail);
        double truth = truth_at(subject, point);
        count(rate, subject->lab ? truth >= detail.measured_low && truth <= detail.measured_high
                                 : truth >= detail.posterior.low && truth <= detail.posterior.high);
    }
    domain_free(domain);
}

static void check_ceiling(const Subject *subject, const Study *study, Coverage *coverage) {
    const Outcome *outcome = &study->setup.outcomes[0];
    Model *model = model_fit(study);
    double incumbent, ceiling = insight_ceiling(model, 0, NULL, &incumbent);
    model_free(model);
    double optimum = subject->lab ? subject->lab->best : subject->problem->optimum;
    double claimed = outcome_merit(outcome, ceiling) - outcome_merit(outcome, incumbent);
    double left = outcome_merit(outcome, optimum) - outcome_merit(outcome, incumbent);
    count(&coverage->ceiling, left <= claimed);
    APPEND(coverage->slack, coverage->slack_count, left > 0 ? claimed / left : 1e300);
}

/* Takes over the study. */
static void follow(const Subject *subject, Study *study, Coverage *coverage) {
    Random random = random_seeded(study->setup.seed, 1 << 20);
    while (study->count <= LAST_RESULTS) {
        Snapshot *snapshot = snapshot_fit(study);
        bool judged = study->count >= FIRST_RESULTS && !snapshot_unready(snapshot, 0);
        if (judged && study->count % EVERY == 0) {
            check_anywhere(subject, snapshot, &random, &coverage->anywhere);
            if (study->count >= HEADROOM_RESULTS && study_best(study, 0))
                check_ceiling(subject, study, coverage);
        }
        Proposals proposals;
        if (!snapshot_suggest(snapshot, &(Request){0}, &proposals, &(Error){0}))
            abort();
        const double *point = proposals.items[0].point;
        double value = truth_at(subject, point) + subject->noise * random_normal(&random);
        if (judged) {
            Detail detail;
            snapshot_detail(snapshot, 0, point, &detail);
            coverage->promised += detail.posterior.better;
            count(&coverage->chosen, value >= detail.measured_low && value <= detail.measured_high);
        }
        snapshot_free(snapshot);
        Trial *trial = study_accept(study, &proposals.items[0]);
        trial->values[0] = value;
        trial->status = TRIAL_DONE;
        if (subject->cost)
            trial->values[1] = subject->cost(subject->problem, trial->point);
        coverage->new_bests += judged && study_best(study, 0) == trial;
        proposals_free(&proposals);
    }
    study_free(study);
}

/* $TASKS picks the rows whose names hold it. */
static bool is_wanted(const char *name) {
    const char *text = getenv("TASKS");
    return !text || strstr(name, text);
}

static void print_coverage(const char *name, Coverage *coverage) {
    const HitRate *rates[] = {&coverage->anywhere, &coverage->chosen, &coverage->ceiling};
    printf("| %s |", name);
    for (int i = 0; i < COUNT_OF(rates); i++)
        printf(" %.0f%% of %d |", 100.0 * rates[i]->held / rates[i]->all, rates[i]->all);
    double slack = bench_median(coverage->slack, coverage->slack_count);
    printf(slack < 1e100 ? " %.1f |" : " none was left |", slack);
    printf(" %.0f, %d |\n", coverage->promised, coverage->new_bests);
    free(coverage->slack);
}

static void check_problems(const char *name, const Problem *problems, int problem_count,
                           double noise, int seeds) {
    Coverage coverage = {0};
    if (!is_wanted(name))
        return;
    for (int i = 0; i < problem_count * seeds; i++) {
        Setup setup = {.seed = i};
        problem_setup(&problems[i / seeds], &setup);
        follow(&(Subject){.problem = &problems[i / seeds], .noise = noise}, study_new(&setup),
               &coverage);
    }
    print_coverage(name, &coverage);
}

static double minus_sum(const double *x, int dimensions) {
    return -dimensions * mean_of(x, dimensions);
}

static double squared_length(const Problem *problem, const double *x) {
    int dimensions = problem->dimensions;
    return dimensions * (square(mean_of(x, dimensions)) + square(deviation_of(x, dimensions)));
}

static void follow_bounded(const Subject *subject, int seed, Coverage *coverage) {
    Setup setup = {.seed = seed};
    problem_setup(subject->problem, &setup);
    if (!setup_add_outcome(&setup, GOAL_BOUND, "cost<=1", &(Error){0}))
        abort();
    follow(subject, study_new(&setup), coverage);
}

/* The best that keeps the bound lies on the unit sphere, and better results lie beyond it. */
static void check_slope(const char *name, double noise, int seeds) {
    static const double UNIT[1][2] = {{0, 1}};
    Coverage coverage = {0};
    if (!is_wanted(name))
        return;
    for (int i = 0; i < 4 * seeds; i++) {
        Problem problem = *problem_find("ackley8");
        problem.dimensions = 2 + 2 * (i % 4);
        problem.bounds = UNIT;
        problem.value = minus_sum;
        problem.optimum = -sqrt(problem.dimensions);
        follow_bounded(&(Subject){.problem = &problem, .noise = noise, .cost = squared_length}, i,
                       &coverage);
    }
    print_coverage(name, &coverage);
}

static const double *range_of(const Problem *problem, int d) {
    return problem->bounds[problem->cube ? 0 : d];
}

/* Its bound of 1 cuts off the low corner of the space, and with it each problem's optimum. */
static double lowness(const Problem *problem, const double *x) {
    double sum = 0;
    for (int d = 0; d < problem->dimensions; d++)
        sum +=
            (range_of(problem, d)[1] - x[d]) / (range_of(problem, d)[1] - range_of(problem, d)[0]);
    return 2 * sum / problem->dimensions;
}

/* By random climbs with ever shorter steps. The problem is minimised. */
static double bounded_optimum(const Problem *problem) {
    enum { CLIMBS = 100, STEPS = 3000 };
    Random random = random_seeded(1, 0);
    double least = INFINITY;
    for (int climb = 0; climb < CLIMBS; climb++) {
        double x[MAX_PARAMS] = {0}, next[MAX_PARAMS], height = INFINITY;
        for (int step = 0; step < STEPS; step++) {
            for (int d = 0; d < problem->dimensions; d++) {
                double low = range_of(problem, d)[0], span = range_of(problem, d)[1] - low;
                double reach = 0.1 * pow(1e-4, (double)step / STEPS);
                next[d] = isinf(height) ? low + span * random_uniform(&random)
                                        : clamp(x[d] + span * reach * random_normal(&random), low,
                                                low + span);
            }
            double value = problem->value(next, problem->dimensions);
            if (lowness(problem, next) <= 1 && value < height) {
                height = value;
                memcpy(x, next, problem->dimensions * sizeof *x);
            }
        }
        least = fmin(least, height);
    }
    return least;
}

/* The allowed region has several hollows, which the search may not have found. */
static void check_cut_off(const char *name, double noise, int seeds) {
    static const char *const NAMES[] = {"hartmann4", "hartmann6", "ackley5", "styblinski4"};
    Coverage coverage = {0};
    if (!is_wanted(name))
        return;
    for (int k = 0; k < COUNT_OF(NAMES); k++) {
        Problem problem = *problem_find(NAMES[k]);
        problem.optimum = bounded_optimum(&problem);
        for (int seed = 0; seed < seeds; seed++)
            follow_bounded(&(Subject){.problem = &problem, .noise = noise, .cost = lowness},
                           k * seeds + seed, &coverage);
    }
    print_coverage(name, &coverage);
}

BENCHMARK(calibration, "how often the 90% intervals and the headroom's 90% bound hold") {
    int seeds = bench_seeds(6);
    printf(
        "From %d to %d results (the bound from %d); %d seeds a function and %d a table. Slack is "
        "the median\nof the headroom claimed over the headroom that there was.\n\n",
        FIRST_RESULTS, LAST_RESULTS, HEADROOM_RESULTS, seeds, 3 * seeds);
    printf("| Problems | Interval, at random | Interval, at the next trial | Headroom | Slack | "
           "New bests promised, and found |\n"
           "| --- | --- | --- | --- | --- | --- |\n");
    check_problems("Built in", PROBLEMS, PROBLEM_COUNT, 0, seeds);
    check_problems("Built in, noise 0.316", PROBLEMS, PROBLEM_COUNT, 0.316, seeds);
    check_problems("Further functions", OWN_PROBLEMS, OWN_PROBLEM_COUNT, 0, seeds);
    check_slope("Under a bound: a slope", 0, seeds);
    check_slope("Under a bound: a slope, noise 0.05", 0.05, seeds);
    check_cut_off("Under a bound: four built in", 0, seeds);
    check_cut_off("Under a bound: four built in, noise 0.316", 0.316, seeds);
    LabTable lab;
    for (int i = 0; i < LAB_TABLES && lab_table_load(&LAB_SOURCES[i], &lab); i++) {
        Coverage coverage = {0};
        for (int seed = 0; is_wanted(LAB_SOURCES[i].name) && seed < 3 * seeds; seed++)
            follow(&(Subject){.lab = &lab}, lab_table_study(&lab, seed), &coverage);
        if (coverage.chosen.all)
            print_coverage(LAB_SOURCES[i].name, &coverage);
        lab_table_free(&lab);
    }
}
