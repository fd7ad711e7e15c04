/* Two or three objectives, scored by the share of the true front's hypervolume that is missing. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/kinds/kind.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    int dimensions, objectives;
    double bounds[5][2];
    double reference[3], volume; /* of the true front, up to the reference point */
    void (*values)(const double *x, double *f);
} FrontProblem;

/* Zitzler, Deb and Thiele, 2000. */
static double zdt_height(const double *x) {
    return 1 + 3 * (x[1] + x[2] + x[3]);
}

static void zdt1(const double *x, double *f) {
    f[0] = x[0];
    f[1] = zdt_height(x) * (1 - sqrt(x[0] / zdt_height(x)));
}

static void zdt2(const double *x, double *f) {
    f[0] = x[0];
    f[1] = zdt_height(x) * (1 - square(x[0] / zdt_height(x)));
}

static void zdt3(const double *x, double *f) {
    zdt1(x, f);
    f[1] -= x[0] * sin(10 * M_PI * x[0]);
}

/* Deb, Thiele, Laumanns and Zitzler, 2002. */
static void dtlz2(const double *x, double *f) {
    double radius = 1;
    for (int i = 1; i < 5; i++)
        radius += square(x[i] - 0.5);
    f[0] = radius * cos(x[0] * M_PI / 2);
    f[1] = radius * sin(x[0] * M_PI / 2);
}

static void branin_currin(const double *x, double *f) {
    f[0] = problem_find("branin2")->value((double[]){15 * x[0] - 5, 15 * x[1]}, 2);
    f[1] = (1 - exp(-1 / (2 * fmax(x[1], 1e-9)))) *
           (((2300 * x[0] + 1900) * x[0] + 2092) * x[0] + 60) /
           (((100 * x[0] + 500) * x[0] + 4) * x[0] + 20);
}

/* Liao et al., 2008: a car's mass, and its deceleration and intrusion in a crash. */
static void vehicle(const double *x, double *f) {
    double a = x[0], b = x[1], c = x[2], d = x[3], e = x[4];
    f[0] =
        1640.2823 + 2.3573285 * a + 2.3220035 * b + 4.5688768 * c + 7.7213633 * d + 4.4559504 * e;
    f[1] = 6.5856 + 1.15 * a - 1.0427 * b + 0.9738 * c + 0.8364 * d - 0.3695 * a * d +
           0.0861 * a * e + 0.3628 * b * d - 0.1106 * a * a - 0.3437 * c * c + 0.1764 * d * d;
    f[2] = -0.0551 + 0.0181 * a + 0.1024 * b + 0.0421 * c - 0.0073 * a * b + 0.024 * b * c -
           0.0118 * b * d - 0.0204 * c * d - 0.008 * c * e - 0.0241 * b * b + 0.0109 * d * d;
}

/* Fonseca and Fleming, 1995: a concave front. */
static void fonseca(const double *x, double *f) {
    double near = 0, far = 0;
    for (int i = 0; i < 3; i++) {
        near += square(x[i] - 1 / sqrt(3));
        far += square(x[i] + 1 / sqrt(3));
    }
    f[0] = 1 - exp(-near);
    f[1] = 1 - exp(-far);
}

/* Poloni et al., 2000: a front in two pieces. */
static void poloni(const double *x, double *f) {
    double a = 0.5 * (sin(1) - sin(x[0])) - 2 * (cos(1) - cos(x[0])) + sin(2) - sin(x[1]) -
               1.5 * (cos(2) - cos(x[1]));
    double b = 1.5 * (sin(1) - sin(x[0])) - cos(1) + cos(x[0]) + 2 * (sin(2) - sin(x[1])) -
               0.5 * (cos(2) - cos(x[1]));
    f[0] = 1 + a * a + b * b;
    f[1] = square(x[0] + 3) + square(x[1] + 1);
}

/* Cheng and Li, 1999: the volume and displacement of a truss of four bars. */
static void four_bars(const double *x, double *f) {
    f[0] = 200 * (2 * x[0] + M_SQRT2 * x[1] + sqrt(x[2]) + x[3]);
    f[1] = 0.01 * (2 / x[0] + 2 * M_SQRT2 / x[1] - 2 * M_SQRT2 / x[2] + 2 / x[3]);
}

/* A made-up training run, from the logarithms of its size, length and rate, and its dropout. */
static void loss_and_time(const double *x, double *f) {
    f[0] = 0.1 + 0.8 * exp(-3 * x[0]) + 0.6 * exp(-4 * x[1]) +
           1.5 * square(x[2] - 0.7 + 0.3 * x[0]) + 0.3 * square(x[3] - 0.4 * x[0]);
    f[1] = exp(3 * x[0] + 2.5 * x[1]);
}

/* Viennet et al., 1996, their second problem. */
static void viennet(const double *x, double *f) {
    f[0] = square(x[0] - 2) / 2 + square(x[1] + 1) / 13 + 3;
    f[1] = square(x[0] + x[1] - 3) / 36 + square(x[1] - x[0] + 2) / 8 - 17;
    f[2] = square(x[0] + 2 * x[1] - 1) / 175 + square(2 * x[1] - x[0]) / 17 - 13;
}

/* A made-up concave front along an edge of the box, with a far reference point. */
static void edge(const double *x, double *f) {
    double height =
        2 * (1 - x[1]) + 4 * x[2] * (1 + x[0]) + 3 * square(x[3] - 0.3) + sqrt(1.1 - x[4]);
    f[0] = x[0] + 0.1 * x[2];
    f[1] = height + 2 * cos(x[0] * M_PI / 2);
}

/* Deb et al.'s seventh, with two objectives: a front in two pieces. */
static void dtlz7(const double *x, double *f) {
    f[0] = x[0];
    f[1] = 2 * (2 + 3 * (x[1] + x[2] + x[3])) - x[0] * (1 + sin(3 * M_PI * x[0]));
}

/* The rest are made up. A front in four pieces, whose ripples a model may take for noise. */
static void ripples(const double *x, double *f) {
    f[0] = x[0];
    f[1] = 3 * (1 - x[1]) + 2 * x[2] * (2 - x[0]) + 2 * x[3] - x[0] * (0.7 + 0.6 * cos(27 * x[0]));
}

/* A concave front, at whose ends one objective is 0 whatever the other settings are. */
static void arch(const double *x, double *f) {
    double radius = 1 + 2 * square(x[1] - 0.3) + square(x[2] - 0.6) + square(x[3] - x[1] - 0.4);
    f[0] = radius * (1 - square(x[0]));
    f[1] = radius * (1 - square(1 - x[0]));
}

/* A front that is a small part of either objective's range. */
static void narrow(const double *x, double *f) {
    f[0] = square(x[0] * x[0] + x[1] - 11) + square(x[0] + x[1] * x[1] - 7);
    f[1] = exp(0.3 * hypot(x[0] - 2, x[1] - 3.2));
}

/* Three objectives whose front runs along the faces of the box. */
static void faces(const double *x, double *f) {
    f[0] = 100 + 3 * x[0] + x[1] + 2 * x[2] + 4 * x[3] + 2 * x[4];
    f[1] = 2 - x[0] * (1 + x[3]) + x[1] * x[4] - square(x[2] - 0.3) + 0.5 * x[1];
    f[2] = 1 - 0.6 * x[3] - x[1] * x[2] + 0.8 * x[0] * x[4] - 0.5 * square(x[4]) + 0.3 * x[0];
}

/* Each piece of this front is only found by looking well past the last. */
static void waves(const double *x, double *f) {
    f[0] = x[0];
    f[1] = 2 * (x[1] + x[2] + x[3]) + square(1 - x[0]) - 0.8 * x[0] * sin(23 * x[0] + 1);
}

/* Three objectives whose front has pieces in far corners of the box. */
static void corners(const double *x, double *f) {
    double a = x[0], b = x[1], c = x[2], d = x[3], e = x[4];
    f[0] = 2 * a + 3 * b + 4 * c + 6 * d + 5 * e;
    f[1] = 0.5 * a - b + 0.6 * c - 1.2 * c * c + 0.8 * d - 0.7 * d * e + 0.4 * b * c;
    f[2] = 0.4 * b + 0.5 * a + 0.9 * c - 0.3 * e - 1.3 * c * d + 0.2 * d - 0.6 * a * b;
}

/* A front in pieces, whose ripples quicken along it and grow with the distance from it. */
static void chirp(const double *x, double *f) {
    double height = 1 + 2 * (1 - x[1]) + 2 * x[2] + 3 * square(x[3] - 0.2);
    f[0] = x[0] + 0.05 * x[2];
    f[1] = height * (1.6 - x[0] + 0.35 * sin(x[0] * (12 + 14 * x[0])));
}

/* The best trade-offs lie in a corner, behind a ridge that hides them from the rest. */
static void ridge(const double *x, double *f) {
    double corner = square(x[0] - 0.9) + square(x[1] - 0.08);
    f[0] = 4 * fmin(square(x[0] - 0.2) + square(x[1] - 0.7) + 0.05, 6 * corner);
    f[1] = 1 + x[1] * (1 - x[0]) + 2 * square(x[0] - 0.3) * (1 - exp(12 * (x[0] - 1)));
}

#define CUBE(low, high)                                       \
    {                                                         \
        {low, high}, {low, high}, {low, high}, {low, high}, { \
            low, high                                         \
        }                                                     \
    }

/* The reference points and volumes are those that BoTorch gives. */
static const FrontProblem REPORTED[] = {
    {"zdt1", 4, 2, CUBE(0, 1), {11, 11}, 120 + 2.0 / 3, zdt1},
    {"zdt2", 4, 2, CUBE(0, 1), {11, 11}, 120 + 1.0 / 3, zdt2},
    {"zdt3", 4, 2, CUBE(0, 1), {11, 11}, 128.77811613, zdt3},
    {"dtlz2", 5, 2, CUBE(0, 1), {1.1, 1.1}, 1.21 - M_PI / 4, dtlz2},
    {"branin_currin", 2, 2, CUBE(0, 1), {18, 6}, 59.36011875, branin_currin},
    {"vehicle", 5, 3, CUBE(1, 3), {1864.72022, 11.81993945, 0.2903999384}, 246.81607081, vehicle},
};

/* These volumes are of the front of a long evolutionary search. */
static const FrontProblem DEVELOPMENT[] = {
    {"fonseca", 3, 2, CUBE(-2, 2), {1.1, 1.1}, 0.55209, fonseca},
    {"poloni", 2, 2, CUBE(-M_PI, M_PI), {18.5, 27.5}, 447.34, poloni},
    {"four_bars",
     4,
     2,
     {{1, 3}, {M_SQRT2, 3}, {M_SQRT2, 3}, {1, 3}},
     {3400, 0.05},
     82.439,
     four_bars},
    {"loss_and_time", 4, 2, CUBE(0, 1), {1.65, 270}, 389.074, loss_and_time},
    {"viennet", 2, 3, CUBE(-4, 4), {4.5, -16.3, -11.9}, 1.0991, viennet},
    {"edge", 5, 2, CUBE(0, 1), {8, 14}, 108.197, edge},
    {"dtlz7", 4, 2, CUBE(0, 1), {15, 15}, 189.43077, dtlz7},
    {"ripples", 4, 2, CUBE(0, 1), {5, 10}, 55.403495, ripples},
    {"arch", 4, 2, CUBE(0, 1), {1.1, 1.1}, 0.376667, arch},
    {"narrow", 2, 2, CUBE(-5, 5), {45, 1.66}, 22.66, narrow},
    {"faces", 5, 3, CUBE(0, 1), {112, 3.3, 1.2}, 46.9, faces},
    {"waves", 4, 2, CUBE(0, 1), {8, 8}, 68.498026, waves},
    {"corners", 5, 3, CUBE(0, 1), {22, 0.6, 1.6}, 65.39, corners},
    {"chirp", 4, 2, CUBE(0, 1), {4, 8}, 30.154897, chirp},
    {"ridge", 2, 2, CUBE(0, 1), {1, 1.5}, 0.43691, ridge},
};

static void evaluate(const Task *task, int seed, const double *point, double *values) {
    (void)seed;
    ((const FrontProblem *)task->data)->values(point, values);
}

/* By slices along the last objective. It is apart from cairn's own, which it judges. */
static double hypervolume(const Study *study, const double *reference, int objectives,
                          const double *ceiling) {
    int last = objectives - 1;
    double volume = 0, corner[3];
    for (int i = objectives; i < 3; i++)
        corner[i] = ceiling[i];
    for (double top = reference[last];; top = corner[last]) {
        corner[last] = -INFINITY;
        for (int t = 0; t < study->count; t++) {
            const double *values = study->trials[t].values;
            bool inside = values[last] < top;
            for (int i = objectives; i < setup_objectives(&study->setup); i++)
                inside &= values[i] <= ceiling[i];
            if (inside)
                corner[last] = fmax(corner[last], values[last]);
        }
        if (isinf(corner[last]))
            return volume;
        volume += (top - corner[last]) * (last ? hypervolume(study, reference, last, corner) : 1);
    }
}

static double log_missing(const Attempt *attempt) {
    const FrontProblem *problem = attempt->task->data;
    double volume =
        hypervolume(attempt->study, problem->reference, problem->objectives, problem->reference);
    return log10(fmax(1 - volume / problem->volume, 1e-4));
}

BENCHMARK(fronts, "two or three objectives, beside Optuna") {
    const FrontProblem *problems = kind_in_development() ? DEVELOPMENT : REPORTED;
    int count = kind_in_development() ? COUNT_OF(DEVELOPMENT) : COUNT_OF(REPORTED);
    Task *tasks = allocate(count, sizeof *tasks);
    for (int i = 0; i < count; i++) {
        const FrontProblem *problem = &problems[i];
        tasks[i] =
            (Task){.evaluations = 50, .data = problem, .evaluate = evaluate, .score = log_missing};
        snprintf(tasks[i].name, sizeof tasks[i].name, "%s", problem->name);
        task_set_box(&tasks[i], problem->dimensions, problem->bounds, problem->objectives, 0);
    }
    kind_run(
        (Kind){.name = "fronts",
               .measure = "Mean log10 of the missing share of hypervolume after 50 evaluations",
               .seeds = 20,
               .logarithmic = true},
        tasks, count);
    free(tasks);
}
