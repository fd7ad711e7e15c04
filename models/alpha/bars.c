#include "models/alpha/bars.h"

#include "models/support/stats.h"

#include <math.h>

/* In units of the scale: narrow in the middle. */
static double borders[VALUE_BARS + 1], middles[VALUE_BARS], gain_levels[GAIN_BARS];
static Bars logistic;

__attribute__((constructor)) static void lay_out_bars(void) {
    for (int i = 0; i <= VALUE_BARS; i++)
        borders[i] = 1.2 * sinh(-3 + 6.0 * i / VALUE_BARS);
    for (int i = 0; i < VALUE_BARS; i++)
        middles[i] = (borders[i] + borders[i + 1]) / 2;
    for (int i = 0; i < VALUE_BARS; i++)
        logistic.mass[i] =
            (float)(tanh(M_PI / sqrt(12) * borders[i + 1]) - tanh(M_PI / sqrt(12) * borders[i])) /
            2;
    for (int i = 0; i < GAIN_BARS; i++)
        gain_levels[i] = 0.01 * sinh(-6 + 13.3 * i / (GAIN_BARS - 1));
}

static double expectation(const float *mass, const double *values, int count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += mass[i] * values[i];
    return sum;
}

/* The place, in bars from the left edge, below which `share` of the mass lies. */
static double place_of_share(const float *mass, int count, double share) {
    int bar = 0;
    for (; bar < count - 1 && share > mass[bar]; bar++)
        share -= mass[bar];
    return bar + fmin(1, share / fmax(mass[bar], 1e-30));
}

Bars bars_logistic(double mean, double spread) {
    Bars bars = logistic;
    bars.centre = (float)mean;
    bars.scale = (float)spread;
    return bars;
}

double bars_border(const Bars *bars, int border) {
    return bars->centre + bars->scale * borders[border];
}

double bars_mean(const Bars *bars) {
    return bars->centre + bars->scale * expectation(bars->mass, middles, VALUE_BARS);
}

double bars_entropy(const Bars *bars) {
    double sum = logf(bars->scale);
    for (int i = 0; i < VALUE_BARS; i++)
        sum -= bars->mass[i] * logf(bars->mass[i] / (float)(borders[i + 1] - borders[i]));
    return sum;
}

double bars_quantile(const Bars *bars, double share) {
    double place = place_of_share(bars->mass, VALUE_BARS, share);
    int bar = min_int((int)place, VALUE_BARS - 1);
    return bars_border(bars, bar) + (place - bar) * bars->scale * (borders[bar + 1] - borders[bar]);
}

/* The mass above a threshold, and its first moment about the threshold in units of the scale. */
static double tail(const Bars *bars, double threshold, double *moment) {
    double t = (threshold - bars->centre) / bars->scale, mass = 0;
    *moment = 0;
    for (int i = VALUE_BARS - 1; i >= 0 && borders[i + 1] > t; i--) {
        double low = borders[i], high = borders[i + 1];
        double part = low >= t ? bars->mass[i] : bars->mass[i] * (high - t) / (high - low);
        mass += part;
        *moment += part * (low >= t ? middles[i] - t : (high - t) / 2);
    }
    return mass;
}

double bars_above(const Bars *bars, double threshold) {
    return fmin(1, tail(bars, threshold, &(double){0}));
}

double bars_excess(const Bars *bars, double threshold) {
    double moment;
    tail(bars, threshold, &moment);
    return moment * bars->scale;
}

double gain_level(int bar) {
    return gain_levels[bar];
}

double gain_mean(const float mass[GAIN_BARS]) {
    return expectation(mass, gain_levels, GAIN_BARS);
}

double headroom_quantile(const float mass[HEADROOM_BARS], double share) {
    /* The bars are log-spaced from 1e-4 to 100. */
    return 1e-4 * pow(1e6, place_of_share(mass, HEADROOM_BARS, share) / HEADROOM_BARS);
}
