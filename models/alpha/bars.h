/* Bar (Riemann) distributions: the outputs of the α-PFN and the base PFN. */
#pragma once

enum { VALUE_BARS = 64, GAIN_BARS = 48, HEADROOM_BARS = 48 };
enum { GAIN_PES, GAIN_MES, GAIN_JES, GAIN_KINDS };

/* A histogram whose borders are centre + scale * a fixed pattern that reaches out to ±12. */
typedef struct {
    float centre, scale;
    float mass[VALUE_BARS];
} Bars;

typedef struct {
    Bars y;                             /* the next observation */
    Bars f;                             /* the function, without noise */
    float gains[GAIN_KINDS][GAIN_BARS]; /* the α-PFN's alone */
} PfnOutput;

/* A logistic distribution: like a normal one, with longer tails. */
Bars bars_logistic(double mean, double spread);
/* `border` is from 0 to VALUE_BARS. */
double bars_border(const Bars *bars, int border);
double bars_mean(const Bars *bars);
/* Differential entropy, in nats. */
double bars_entropy(const Bars *bars);
double bars_quantile(const Bars *bars, double share);
/* P(value > threshold). */
double bars_above(const Bars *bars, double threshold);
/* E[max(value - threshold, 0)]: the expected improvement. */
double bars_excess(const Bars *bars, double threshold);

/* The information gain that a bar stands for, in nats: from -2 to 7.4, closest around zero. */
double gain_level(int bar);
double gain_mean(const float mass[GAIN_BARS]);

/* A quantile of f* - f(incumbent), in standard deviations of the observations. */
double headroom_quantile(const float mass[HEADROOM_BARS], double share);
