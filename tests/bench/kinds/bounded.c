/* One objective under bounds on other outcomes, which are only known by measuring. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/kinds/kind.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A run with no feasible point counts as this relative regret, and no run as more. */
static const double MOST_REGRET = 100;

typedef struct {
    const char *name;
    int dimensions, constraints;
    double bounds[7][2], optimum;
    double (*values)(const double *x, double *g); /* feasible where every g is at most 0 */
} BoundedProblem;

/* Gramacy et al., 2016. */
static double gramacy(const double *x, double *g) {
    g[0] = 1.5 - x[0] - 2 * x[1] - 0.5 * sin(2 * M_PI * (x[0] * x[0] - 2 * x[1]));
    g[1] = x[0] * x[0] + x[1] * x[1] - 1.5;
    return x[0] + x[1];
}

/* Letham et al., 2019. */
static double hartmann_in_ball(const double *x, double *g) {
    double squares = 0;
    for (int i = 0; i < 6; i++)
        squares += x[i] * x[i];
    g[0] = sqrt(squares) - 1;
    return problem_find("hartmann6")->value(x, 6);
}

/* This and the next two are as Coello and Mezura-Montes, 2002, with any thickness of plate. */
static double vessel(const double *x, double *g) {
    double shell = x[0], head = x[1], radius = x[2], length = x[3];
    g[0] = 0.0193 * radius - shell;
    g[1] = 0.00954 * radius - head;
    g[2] = 1296000 - M_PI * radius * radius * (length + 4 * radius / 3);
    return 0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
           shell * shell * (3.1661 * length + 19.84 * radius);
}

static double spring(const double *x, double *g) {
    double wire = x[0], coil = x[1], turns = x[2];
    double gap = coil == wire ? 1e-12 : coil - wire;
    g[0] = 1 - pow(coil, 3) * turns / (71785 * pow(wire, 4));
    g[1] = (4 * coil - wire) * coil / (12566 * pow(wire, 3) * gap) + 1 / (5108 * wire * wire) - 1;
    g[2] = 1 - 140.45 * wire / (coil * coil * turns);
    g[3] = (wire + coil) / 1.5 - 1;
    return wire * wire * coil * (turns + 2);
}

static double welded_beam(const double *x, double *g) {
    double h = x[0], l = x[1], t = x[2], b = x[3];
    double radius = hypot(l, h + t) / 2, direct = 6000 / (M_SQRT2 * h * l);
    double twist =
        6000 * (14 + l / 2) * radius / (2 * M_SQRT2 * h * l * (l * l / 12 + square(h + t) / 4));
    g[0] = sqrt(direct * direct + direct * twist * l / radius + twist * twist) - 13600;
    g[1] = 504000 / (b * t * t) - 30000;
    g[2] = h - b;
    g[3] = 2.1952 / (t * t * t * b) - 0.25;
    g[4] = 6000 - 4.013 * 30e6 * t * b * b * b / (6 * 196) * (1 - t / 28 * sqrt(30.0 / 48));
    return 1.10471 * h * h * l + 0.04811 * t * b * (14 + l);
}

/* Gardner et al., 2014: two small feasible islands. */
static double gardner(const double *x, double *g) {
    g[0] = sin(x[0]) * sin(x[1]) + 0.95;
    return sin(x[0]) + x[1];
}

/* Nowacki, 1974. */
static double three_bars(const double *x, double *g) {
    double area = M_SQRT2 * x[0] * x[0] + 2 * x[0] * x[1];
    g[0] = 2 * (M_SQRT2 * x[0] + x[1]) / area - 2;
    g[1] = 2 * x[1] / area - 2;
    g[2] = 2 / (M_SQRT2 * x[1] + x[0]) - 2;
    return 100 * (2 * M_SQRT2 * x[0] + x[1]);
}

/* Fleury and Braibant, 1986: a stepped cantilever, whose bound spans twelve decades. */
static double cantilever(const double *x, double *g) {
    static const double LOADS[] = {61, 37, 19, 7, 1};
    g[0] = -1;
    for (int i = 0; i < 5; i++)
        g[0] += LOADS[i] / pow(x[i], 3);
    return 0.0624 * 5 * mean_of(x, 5);
}

/* A made-up pipe, whose cheapest design lies where three bounds meet a face of the box. */
static double lined_pipe(const double *x, double *g) {
    double wall = x[0], lining = x[1], bore = x[2], speed = x[3];
    g[0] = 0.02 * bore - wall;
    g[1] = 0.1 * speed - lining;
    g[2] = 1600 - bore * bore * speed;
    return 40 * wall * (bore + wall) + 2 * lining * bore * (1 + lining) + 30 * speed + 300;
}

/* These four are from the CEC 2006 suite (Liang et al.). */
static double g04(const double *x, double *g) {
    double a = x[0], b = x[1], c = x[2], d = x[3], e = x[4];
    double u = 85.334407 + 0.0056858 * b * e + 0.0006262 * a * d - 0.0022053 * c * e;
    double v = 80.51249 + 0.0071317 * b * e + 0.0029955 * a * b + 0.0021813 * c * c;
    double w = 9.300961 + 0.0047026 * c * e + 0.0012547 * a * c + 0.0019085 * c * d;
    g[0] = u - 92;
    g[1] = v - 110;
    g[2] = 20 - w;
    return 5.3578547 * c * c + 0.8356891 * a * e + 37.293239 * a - 40792.141;
}

static double g06(const double *x, double *g) {
    g[0] = 100 - square(x[0] - 5) - square(x[1] - 5);
    g[1] = square(x[0] - 6) + square(x[1] - 5) - 82.81;
    return pow(x[0] - 10, 3) + pow(x[1] - 20, 3);
}

static double g09(const double *x, double *g) {
    double a = x[0], b = x[1], c = x[2], d = x[3], e = x[4], f = x[5], h = x[6];
    g[0] = 2 * a * a + 3 * pow(b, 4) + c + 4 * d * d + 5 * e - 127;
    g[1] = 7 * a + 3 * b + 10 * c * c + d - e - 282;
    g[2] = 23 * a + b * b + 6 * f * f - 8 * h - 196;
    g[3] = 4 * a * a + b * b - 3 * a * b + 2 * c * c + 5 * f - 11 * h;
    return square(a - 10) + 5 * square(b - 12) + pow(c, 4) + 3 * square(d - 11) + 10 * pow(e, 6) +
           7 * f * f + pow(h, 4) - 4 * f * h - 10 * f - 8 * h;
}

static double g24(const double *x, double *g) {
    g[0] = x[1] - 2 - 2 * square(x[0] * (x[0] - 2));
    g[1] = x[1] - 4 * square((x[0] - 1) * (x[0] - 3));
    return -x[0] - x[1];
}

#define CUBE(low, high)                                                                 \
    {                                                                                   \
        {low, high}, {low, high}, {low, high}, {low, high}, {low, high}, {low, high}, { \
            low, high                                                                   \
        }                                                                               \
    }

/* The bounds are those that BoTorch gives. */
static const BoundedProblem REPORTED[] = {
    {"gramacy", 2, 2, CUBE(0, 1), 0.599788, gramacy},
    {"hartmann6_in_ball", 6, 1, CUBE(0, 1), -3.322368, hartmann_in_ball},
    {"vessel", 4, 3, {{0, 10}, {0, 10}, {10, 50}, {150, 200}}, 5885.3328, vessel},
    {"spring", 3, 4, {{0.01, 1}, {0.01, 1}, {0.01, 20}}, 0.01266523, spring},
};

static const BoundedProblem DEVELOPMENT[] = {
    {"welded_beam", 4, 5, {{0.125, 10}, {0.1, 10}, {0.1, 10}, {0.1, 10}}, 1.724852, welded_beam},
    {"gardner", 2, 1, CUBE(0, 6), 0.253236, gardner},
    {"three_bars", 2, 3, CUBE(0.001, 1), 263.89584, three_bars},
    {"cantilever", 5, 1, CUBE(0.01, 100), 1.339956, cantilever},
    {"lined_pipe", 4, 3, {{0, 8}, {0, 8}, {5, 40}, {1, 4}}, 768.8, lined_pipe},
    {"g04", 5, 3, {{78, 102}, {33, 45}, {27, 45}, {27, 45}, {27, 45}}, -30665.539, g04},
    {"g06", 2, 2, {{13, 100}, {0, 100}}, -6961.8139, g06},
    {"g09", 7, 4, CUBE(-10, 10), 680.63006, g09},
    {"g24", 2, 2, {{0, 3}, {0, 4}}, -5.508013, g24},
};

static void evaluate(const Task *task, int seed, const double *point, double *values) {
    (void)seed;
    values[0] = ((const BoundedProblem *)task->data)->values(point, values + 1);
}

static double log_regret(const Attempt *attempt) {
    const BoundedProblem *problem = attempt->task->data;
    double regret = MOST_REGRET;
    for (int t = 0; t < attempt->study->count; t++) {
        const double *values = attempt->study->trials[t].values;
        bool feasible = true;
        for (int i = 1; i <= problem->constraints; i++)
            feasible &= values[i] <= 0;
        if (feasible)
            regret = fmin(regret, (values[0] - problem->optimum) / fabs(problem->optimum));
    }
    return log10(fmax(regret, 1e-4));
}

BENCHMARK(bounded, "bounded outcomes, beside Optuna") {
    const BoundedProblem *problems = kind_in_development() ? DEVELOPMENT : REPORTED;
    int count = kind_in_development() ? COUNT_OF(DEVELOPMENT) : COUNT_OF(REPORTED);
    Task *tasks = allocate(count, sizeof *tasks);
    for (int i = 0; i < count; i++) {
        const BoundedProblem *problem = &problems[i];
        tasks[i] =
            (Task){.evaluations = 60, .data = problem, .evaluate = evaluate, .score = log_regret};
        snprintf(tasks[i].name, sizeof tasks[i].name, "%s", problem->name);
        task_set_box(&tasks[i], problem->dimensions, problem->bounds, 1, problem->constraints);
    }
    kind_run((Kind){.name = "bounded",
                    .measure = "Mean log10 relative regret after 60 evaluations; 2 is infeasible",
                    .seeds = 20,
                    .logarithmic = true},
             tasks, count);
    free(tasks);
}
