/* Random configurations, and smooth random fields over them that made-up curves depend on. */
#pragma once

#include "models/support/random.h"

/* Quality has a ridge, as around a good learning rate; speed climbs across that ridge. */
enum { FIELD_QUALITY, FIELD_SPEED, LANDSCAPE_FIELDS = 7 };

typedef struct {
    int count, dims;
    float *x;       /* [count][dims], in the unit cube; the first column is never stepped */
    double *fields; /* [LANDSCAPE_FIELDS][count], each standardised */
} Landscape;

Landscape landscape_draw(Random *random, int count, int dims);
void landscape_free(Landscape *landscape);

static inline double *landscape_field(const Landscape *landscape, int field) {
    return landscape->fields + (long)field * landscape->count;
}

double random_between(Random *random, double low, double high);
/* Uniform in the logarithm. */
double random_magnitude(Random *random, double low, double high);
