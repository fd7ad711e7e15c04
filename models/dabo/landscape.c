#include "models/dabo/landscape.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { WAVES = 48 };

double random_between(Random *random, double low, double high) {
    return low + (high - low) * random_uniform(random);
}

double random_magnitude(Random *random, double low, double high) {
    return exp(random_between(random, log(low), log(high)));
}

static void standardise(double *values, int count) {
    double mean = mean_of(values, count), deviation = deviation_of(values, count) + 1e-6;
    for (int i = 0; i < count; i++)
        values[i] = (values[i] - mean) / deviation;
}

static void add_field(Landscape *land, int field, double amount, const double *values) {
    for (int i = 0; i < land->count; i++)
        landscape_field(land, field)[i] += amount * values[i];
}

static void draw_points(Landscape *land, Random *random) {
    for (int d = 0; d < land->dims; d++) {
        int steps = d && random_uniform(random) < 0.15 ? 1 + random_below(random, 4) : 0;
        for (int i = 0; i < land->count; i++) {
            double unit = random_uniform(random);
            land->x[i * land->dims + d] = steps ? floor(unit * (steps + 1)) / steps : unit;
        }
    }
}

/* How much each column matters, with a sum of squares of 1. In scratch, as are those below. */
static double *draw_importance(Random *random, int dims) {
    double *weight = scratch(dims, sizeof *weight), sum = 0;
    double unevenness = random_between(random, 0.4, 1.5);
    for (int d = 0; d < dims; d++) {
        weight[d] = exp(unevenness * random_normal(random));
        sum += square(weight[d]);
    }
    for (int d = 0; d < dims; d++)
        weight[d] /= sqrt(sum);
    return weight;
}

/* Each point's place along a random direction. */
static double *project(const Landscape *land, const double *weight, Random *random) {
    double *along = scratch(land->count, sizeof *along);
    for (int d = 0; d < land->dims; d++) {
        double slope = weight[d] * random_normal(random);
        for (int i = 0; i < land->count; i++)
            along[i] = (d ? along[i] : 0) + slope * land->x[i * land->dims + d];
    }
    return along;
}

static void add_waves(Landscape *land, const double *weight, Random *random) {
    double frequency = random_magnitude(random, 1.5, 7);
    for (int w = 0; w < WAVES; w++) {
        double *wave = project(land, weight, random), phase = random_between(random, 0, 2 * M_PI);
        for (int i = 0; i < land->count; i++)
            wave[i] = cos(frequency * wave[i] + phase);
        for (int field = 0; field < LANDSCAPE_FIELDS; field++)
            add_field(land, field, random_normal(random), wave);
    }
    for (int field = 0; field < LANDSCAPE_FIELDS; field++)
        standardise(landscape_field(land, field), land->count);
}

static void add_ridge(Landscape *land, const double *weight, Random *random) {
    double *across = project(land, weight, random);
    standardise(across, land->count);
    add_field(land, FIELD_SPEED, random_between(random, 0, 3), across);
    double crest = 0.8 * fabs(random_normal(random));
    for (int i = 0; i < land->count; i++)
        across[i] = square(across[i] - crest);
    standardise(across, land->count);
    add_field(land, FIELD_QUALITY, -random_between(random, 0, 2), across);
}

static void add_bowl(Landscape *land, const double *weight, Random *random) {
    double *bowl = scratch(land->count, sizeof *bowl);
    for (int d = 0; d < land->dims; d++) {
        double centre = random_uniform(random);
        for (int i = 0; i < land->count; i++)
            bowl[i] =
                (d ? bowl[i] : 0) + square(weight[d] * (land->x[i * land->dims + d] - centre));
    }
    standardise(bowl, land->count);
    add_field(land, FIELD_QUALITY, -random_between(random, 0, 1.5), bowl);
}

Landscape landscape_draw(Random *random, int count, int dims) {
    Landscape land = {.count = count,
                      .dims = dims,
                      .x = allocate(count * dims, sizeof(float)),
                      .fields = allocate(count * LANDSCAPE_FIELDS, sizeof(double))};
    ScratchMark mark = scratch_mark();
    draw_points(&land, random);
    const double *weight = draw_importance(random, dims);
    add_waves(&land, weight, random);
    add_ridge(&land, weight, random);
    add_bowl(&land, weight, random);
    double roughness = random_magnitude(random, 0.02, 0.6);
    for (int field = 0; field < LANDSCAPE_FIELDS; field++) {
        double *values = landscape_field(&land, field);
        standardise(values, count);
        for (int i = 0; i < count; i++)
            values[i] += roughness * random_normal(random);
        standardise(values, count);
    }
    scratch_release(mark);
    return land;
}

void landscape_free(Landscape *landscape) {
    free(landscape->x);
    free(landscape->fields);
}
