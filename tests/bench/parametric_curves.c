#include "tests/bench/parametric_curves.h"

#include "models/support/stats.h"

#include <math.h>
#include <stdbool.h>

enum { FIELD_SHAPE = FIELD_SPEED + 1, FIELD_DECLINE, FIELD_DELAY, FIELD_JITTER, FIELD_FRAGILITY };

/* What a task's curves have in common. */
typedef struct {
    bool annealed;
    double pace, pace_spread, pace_by_quality, delay, delay_spread, power;
    double drop_time, drop, overfit, level, level_spread, start, end, sturdiness, noise, echo;
} Family;

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

static Family draw_family(Random *random) {
    Family family;
    family.annealed = random_uniform(random) < 0.4;
    family.pace = random_between(random, 0.5, 4);
    family.pace_spread = random_between(random, 0.2, 1.3);
    family.pace_by_quality = random_uniform(random);
    family.delay = 0.35 * random_normal(random);
    family.delay_spread = random_between(random, 0, 0.5);
    family.power = random_normal(random);
    family.drop_time = random_between(random, 0.3, 0.9);
    family.drop = random_uniform(random) < 0.15 ? random_between(random, 0, 0.15) : 0;
    family.overfit = random_uniform(random) < 0.4 ? random_magnitude(random, 0.01, 0.4) : 0;
    family.level = 1.8 * random_normal(random);
    family.level_spread = random_between(random, 0.5, 2.5);
    family.start = 0.8 * square(random_uniform(random));
    family.end = family.start + (1 - family.start) * sqrt(random_between(random, 0.1, 1));
    family.sturdiness = random_between(random, 1, 6);
    family.noise = random_magnitude(random, 3e-4, 0.03);
    family.echo = random_between(random, 0, 0.9);
    return family;
}

static double gained(const Family *family, const double *own, double time) {
    double speed = own[FIELD_SPEED], quality = own[FIELD_QUALITY];
    double clock = family->annealed ? time + sin(M_PI * time) / M_PI : time;
    double pace =
        exp(family->pace + family->pace_spread * (speed + family->pace_by_quality * quality));
    double work = pow(pace * clock, exp(family->delay + family->delay_spread * own[FIELD_DELAY]));
    double power = exp(family->power + 0.5 * own[FIELD_SHAPE]);
    double progress = 0.9 * (1 - pow(1 + work / power, -power));
    progress += (time > family->drop_time) * family->drop * logistic(speed);
    progress -= family->overfit * logistic(own[FIELD_DECLINE] + speed) * log1p(work / 8);
    return logistic(family->level + family->level_spread * quality) * progress;
}

static double draw_noise(Random *random) {
    double size = exp(0.4 * random_normal(random));
    return size * random_normal(random);
}

static void draw_curve(const Family *family, const double *own, Random *random, float *y) {
    double collapse = own[FIELD_FRAGILITY] > family->sturdiness ? random_uniform(random) : 1;
    double size = family->noise * exp((own[FIELD_JITTER] + own[FIELD_SPEED]) / 2);
    double before = draw_noise(random);
    for (int j = 0; j < GRID_POINTS; j++) {
        double time = (j + 1.0) / GRID_POINTS, now = draw_noise(random);
        double noise = size * (family->annealed ? 1.05 - time : 1) * (now + family->echo * before);
        double height = (time > collapse ? 0 : gained(family, own, time)) + noise;
        y[j] = clamp(family->start + (family->end - family->start) * height, 0, 1);
        before = now;
    }
}

void parametric_curves(const Landscape *landscape, Random *random, float *y) {
    Family family = draw_family(random);
    for (int i = 0; i < landscape->count; i++) {
        double own[LANDSCAPE_FIELDS];
        for (int field = 0; field < LANDSCAPE_FIELDS; field++)
            own[field] = landscape_field(landscape, field)[i];
        draw_curve(&family, own, random, y + i * GRID_POINTS);
    }
}
