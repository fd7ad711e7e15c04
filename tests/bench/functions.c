/* All are minimised and have their optimum at 0. Boxes are off centre. */
#include "tests/bench/functions.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>

static double goldstein_price(const double *x, int n) {
    double a = x[0], b = x[n - 1];
    return (1 + square(a + b + 1) * (19 - 14 * a + 3 * a * a - 14 * b + 6 * a * b + 3 * b * b)) *
               (30 + square(2 * a - 3 * b) *
                         (18 - 32 * a + 12 * a * a + 48 * b - 36 * a * b + 27 * b * b)) -
           3;
}

static double beale(const double *x, int n) {
    double a = x[0], b = x[n - 1];
    return square(1.5 - a + a * b) + square(2.25 - a + a * b * b) +
           square(2.625 - a + a * b * b * b);
}

static double himmelblau(const double *x, int n) {
    return square(x[0] * x[0] + x[n - 1] - 11) + square(x[0] + square(x[n - 1]) - 7);
}

static double griewank(const double *x, int n) {
    double sum = 0, product = 1;
    for (int i = 0; i < n; i++) {
        sum += x[i] * x[i] / 4000;
        product *= cos(x[i] / sqrt(i + 1));
    }
    return 1 + sum - product;
}

static double rastrigin(const double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += 10 + x[i] * x[i] - 10 * cos(2 * M_PI * x[i]);
    return sum;
}

static double dixon_price(const double *x, int n) {
    double sum = square(x[0] - 1);
    for (int i = 1; i < n; i++)
        sum += (i + 1) * square(2 * x[i] * x[i] - x[i - 1]);
    return sum;
}

static double zakharov(const double *x, int n) {
    double squares = 0, line = 0;
    for (int i = 0; i < n; i++) {
        squares += x[i] * x[i];
        line += 0.5 * (i + 1) * x[i];
    }
    return squares + square(line) + square(square(line));
}

/* A quadratic bowl whose axes are not the parameters'. */
static double tilted(const double *x, int n) {
    double sum = 0, running = 0;
    for (int i = 0; i < n; i++)
        sum += square(running += x[i] - sin(3 * i));
    return sum;
}

static double schwefel(const double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += 418.9828872724339 - x[i] * sin(sqrt(fabs(x[i])));
    return sum;
}

/* Five Gaussian wells in a plain; the first is the deepest. */
static double wells(const double *x, int n) {
    double deepest = 0;
    for (int well = 0; well < 5; well++) {
        double distance = 0;
        for (int i = 0; i < n; i++)
            distance += (8 + 6 * sin(5 * i + 2 * well)) *
                        square(x[i] - 0.5 - 0.38 * sin(7 * well + i * (2.3 + well) + n));
        deepest = fmax(deepest, (3 - 0.35 * well) * exp(-distance));
    }
    return 3 - deepest;
}

/* A cone with a kink along every axis. */
static double cone(const double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += fabs(x[i] - 0.5 - 0.35 * cos(2 * i + 1)) * (1 + i % 3);
    return sum;
}

/* A loss with a cliff, a parameter that is best at its bound, and two that do nothing. */
static double training(const double *x, int n) {
    double rate = x[0] - 0.62 + 0.2 * (x[1] - 0.3);
    return 3 * tanh(square(rate) * (rate > 0 ? 30 : 3) + 0.4 * square(x[1] - 0.3) +
                    0.1 * (1 - x[2]) + 0.3 * square(x[n - 1] - 0.8));
}

/* A narrow funnel with ripples. */
static double funnel(const double *x, int n) {
    double radius = 0, ripple = 0;
    for (int i = 0; i < n; i++) {
        double u = x[i] - 0.5 - 0.25 * sin(4 * i + 2);
        radius += u * u / n;
        ripple += square(sin(40 * u)) / n;
    }
    return 10 * (1 - exp(-6 * sqrt(radius))) + ripple;
}

static double alpine(const double *x, int n) {
    double product = 1;
    for (int i = 0; i < n; i++)
        product *= sqrt(x[i]) * sin(x[i]) / 2.808131180007005;
    return 5 * (1 - product);
}

#define OWN(function, n, low, high) \
    { #function #n, "", n, (const double[][2]){{low, high } }, true, GOAL_MINIMIZE, 0, function }

const Problem OWN_PROBLEMS[] = {
    OWN(wells, 3, 0, 1),
    OWN(wells, 5, 0, 1),
    OWN(training, 6, 0, 1),
    OWN(funnel, 4, 0, 1),
    OWN(himmelblau, 2, -5, 5),
    OWN(alpine, 3, 0, 10),
    OWN(goldstein_price, 2, -2, 2),
    OWN(beale, 2, -4.5, 4.5),
    OWN(griewank, 6, -400, 700),
    OWN(rastrigin, 3, -3.5, 6.5),
    OWN(dixon_price, 4, -8, 10),
    OWN(zakharov, 4, -5, 10),
    OWN(tilted, 5, -3, 3),
    OWN(schwefel, 3, -500, 500),
    OWN(cone, 8, 0, 1),
};
const int OWN_PROBLEM_COUNT = COUNT_OF(OWN_PROBLEMS);
