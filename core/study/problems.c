#include "core/study/problems.h"

#include "core/space/expression.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double hills(const double *x, int dimensions) {
    (void)dimensions;
    return sin(1.7 * x[0]) + 0.6 * sin(0.6 * x[0] - 3) + 0.25 * cos(3.1 * x[0]);
}

static double branin(const double *x, int dimensions) {
    (void)dimensions;
    double valley = x[1] - 5.1 / (4 * M_PI * M_PI) * x[0] * x[0] + 5 / M_PI * x[0] - 6;
    return valley * valley + 10 * (1 - 1 / (8 * M_PI)) * cos(x[0]) + 10;
}

static double hartmann(const double *x, int dimensions) {
    static const double DEPTH[4] = {1, 1.2, 3, 3.2};
    static const double STEEPNESS[4][6] = {{10, 3, 17, 3.5, 1.7, 8},
                                           {0.05, 10, 17, 0.1, 8, 14},
                                           {3, 3.5, 1.7, 10, 17, 8},
                                           {17, 8, 0.05, 10, 0.1, 14}};
    static const double CENTRE[4][6] = {{1312, 1696, 5569, 124, 8283, 5886},
                                        {2329, 4135, 8307, 3736, 1004, 9991},
                                        {2348, 1451, 3522, 2883, 3047, 6650},
                                        {4047, 8828, 8732, 5743, 1091, 381}};
    double sum = 0;
    for (int well = 0; well < 4; well++) {
        double distance = 0;
        for (int i = 0; i < min_int(dimensions, 6); i++)
            distance += STEEPNESS[well][i] * square(x[i] - 1e-4 * CENTRE[well][i]);
        sum += DEPTH[well] * exp(-distance);
    }
    return dimensions == 4 ? (1.1 - sum) / 0.839 : -sum;
}

static double ackley(const double *x, int dimensions) {
    double squares = 0, waves = 0;
    for (int i = 0; i < dimensions; i++) {
        squares += x[i] * x[i] / dimensions;
        waves += cos(2 * M_PI * x[i]) / dimensions;
    }
    return 20 + M_E - 20 * exp(-0.2 * sqrt(squares)) - exp(waves);
}

static double rosenbrock(const double *x, int dimensions) {
    double sum = 0;
    for (int i = 0; i + 1 < dimensions; i++)
        sum += 100 * square(x[i + 1] - x[i] * x[i]) + square(x[i] - 1);
    return sum;
}

static double levy(const double *x, int dimensions) {
    double sum = square(sin(M_PI * (1 + (x[0] - 1) / 4)));
    for (int i = 0; i < dimensions; i++) {
        double w = 1 + (x[i] - 1) / 4;
        double ripple =
            i + 1 < dimensions ? 10 * square(sin(M_PI * w + 1)) : square(sin(2 * M_PI * w));
        sum += square(w - 1) * (1 + ripple);
    }
    return sum;
}

static double styblinski(const double *x, int dimensions) {
    double sum = 0;
    for (int i = 0; i < dimensions; i++)
        sum += (pow(x[i], 4) - 16 * x[i] * x[i] + 5 * x[i]) / 2;
    return sum;
}

static double michalewicz(const double *x, int dimensions) {
    double sum = 0;
    for (int i = 0; i < dimensions; i++)
        sum -= sin(x[i]) * pow(sin((i + 1) * x[i] * x[i] / M_PI), 20);
    return sum;
}

static double camel(const double *x, int dimensions) {
    (void)dimensions;
    double a = x[0] * x[0], b = x[1] * x[1];
    return (4 - 2.1 * a + a * a / 3) * a + x[0] * x[1] + (4 * b - 4) * b;
}

#define BOUNDS(...) ((const double[][2]){__VA_ARGS__})

/* Ackley's box is off centre, so that guessing the middle earns nothing. */
const Problem PROBLEMS[] = {
    {"hills", "One parameter and three hills: the place to learn", 1, BOUNDS({0, 10}), true,
     GOAL_MAXIMIZE, 1.784177672580, hills},
    {"branin2", "Branin: a curved valley with three equal minima", 2, BOUNDS({-5, 10}, {0, 15}),
     false, GOAL_MINIMIZE, 0.397887357729738, branin},
    {"sixhumpcamel2", "Six-hump camel: two deep hollows among six", 2, BOUNDS({-3, 3}, {-2, 2}),
     false, GOAL_MINIMIZE, -1.031628453489877, camel},
    {"hartmann4", "Hartmann: four smooth wells in 4 dimensions", 4, BOUNDS({0, 1}), true,
     GOAL_MINIMIZE, -3.134494141222399, hartmann},
    {"hartmann6", "Hartmann: a deep well and a decoy in 6 dimensions", 6, BOUNDS({0, 1}), true,
     GOAL_MINIMIZE, -3.322368011415515, hartmann},
    {"ackley5", "Ackley: a narrow funnel in a rippled plain", 5, BOUNDS({-20, 45.536}), true,
     GOAL_MINIMIZE, 0, ackley},
    {"ackley8", "Ackley in 8 dimensions", 8, BOUNDS({-20, 45.536}), true, GOAL_MINIMIZE, 0, ackley},
    {"rosenbrock4", "Rosenbrock: a long bent trough between steep walls", 4, BOUNDS({-5, 10}), true,
     GOAL_MINIMIZE, 0, rosenbrock},
    {"levy6", "Levy: a bowl full of false bottoms", 6, BOUNDS({-10, 10}), true, GOAL_MINIMIZE, 0,
     levy},
    {"styblinski4", "Styblinski-Tang: sixteen basins, one deepest", 4, BOUNDS({-5, 5}), true,
     GOAL_MINIMIZE, -156.66466281508568, styblinski},
    {"michalewicz5", "Michalewicz: thin grooves in a flat floor", 5, BOUNDS({0, M_PI}), true,
     GOAL_MINIMIZE, -4.687658179088147, michalewicz},
};
const int PROBLEM_COUNT = COUNT_OF(PROBLEMS);

const Problem *problem_find(const char *name) {
    for (int i = 0; name && i < PROBLEM_COUNT; i++)
        if (!strcmp(PROBLEMS[i].name, name))
            return &PROBLEMS[i];
    return NULL;
}

const Problem *problem_choose(const char *name) {
    for (int i = 0; i < PROBLEM_COUNT && !problem_find(name); i++) {
        size_t stem = strcspn(PROBLEMS[i].name, "0123456789");
        if (strlen(name) == stem && !strncasecmp(PROBLEMS[i].name, name, stem))
            return &PROBLEMS[i];
    }
    return problem_find(name);
}

void problem_setup(const Problem *problem, Setup *setup) {
    Error unused;
    for (int i = 0; i < problem->dimensions; i++) {
        const double *bounds = problem->bounds[problem->cube ? 0 : i];
        Param param = {.name = problem->dimensions > 1 ? format_text("x%d", i + 1)
                                                       : duplicate_text("x"),
                       .low = bounds[0],
                       .high = bounds[1],
                       .backfill = NAN};
        space_put(&setup->space, &param, &unused);
    }
    setup_add_outcome(setup, problem->goal, "f", &unused);
    setup->problem = duplicate_text(problem->name);
}

/* A formula such as `hills` may be a parameter of that name. */
static const Problem *built_in(const Setup *setup) {
    Error unused;
    bool is_param = setup->problem && space_find(&setup->space, setup->problem, &unused) >= 0;
    return is_param ? NULL : problem_find(setup->problem);
}

bool problem_set_formula(Setup *setup, const char *formula, Error *error) {
    char *before = setup->problem;
    setup->problem = duplicate_text(formula);
    bool ok = problem_check(setup, error);
    free(ok ? before : setup->problem);
    if (!ok)
        setup->problem = before;
    return ok;
}

bool problem_check(const Setup *setup, Error *error) {
    const Problem *problem = built_in(setup);
    for (int i = 0; i < setup->outcome_count; i++)
        if (outcome_is_computed(&setup->outcomes[i]) != (i > 0))
            return fail_usage(error, "a built-in objective or a formula gives one outcome, the "
                                     "first; any others must be computed");
    if (problem)
        return setup->space.count >= problem->dimensions ||
               fail_usage(error, "%s needs %d parameters", problem->name, problem->dimensions);
    Expression *formula = expression_new(&setup->space, setup->problem, error);
    if (!formula)
        error_prefix(error, "formula '%.200s'", setup->problem);
    bool ok = formula;
    expression_free(formula);
    return ok;
}

void problem_values(const Setup *setup, const double *points, int count, double *values) {
    Error unused;
    const Problem *problem = built_in(setup);
    Expression *formula = problem ? NULL : expression_new(&setup->space, setup->problem, &unused);
    for (int i = 0; i < count; i++, points += setup->space.count) {
        double value = problem   ? problem->value(points, problem->dimensions)
                       : formula ? expression_value(formula, points)
                                 : NAN;
        values[i] = isfinite(value) ? value : NAN;
    }
    expression_free(formula);
}

double problem_measure(const Setup *setup, const Trial *trial) {
    double value;
    problem_values(setup, trial->point, 1, &value);
    Random random = random_seeded(~setup->seed, trial->id);
    return outcome_clamp(&setup->outcomes[0], value + setup->noise * random_normal(&random));
}

double problem_regret(const Setup *setup, const double *point) {
    const Problem *problem = built_in(setup);
    return problem ? fabs(problem->value(point, problem->dimensions) - problem->optimum) : NAN;
}

void problem_declare_exact(Setup *setup) {
    Outcome *outcome = &setup->outcomes[0];
    if (setup->problem && !setup->epochs && !setup->noise && !outcome->has_noise) {
        outcome->has_noise = true;
        outcome->noise = 0;
        /* Those with such a minimum are never negative. */
        const Problem *problem = built_in(setup);
        if (problem && problem->goal == GOAL_MINIMIZE && problem->optimum >= 0 &&
            !outcome->has_limits) {
            outcome->has_limits = true;
            outcome->least = 0;
            outcome->most = INFINITY;
        }
    }
}
