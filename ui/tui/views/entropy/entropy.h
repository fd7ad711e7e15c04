/* The state of the Entropy view, which its files share. Its cursor is the Surfaces view's. */
#pragma once

#include "core/insight/entropy.h"
#include "ui/present/wording.h"
#include "ui/tui/views/surfaces/surfaces.h"

enum { SEARCH_SAMPLES = OPTIMA_GROUP, MOST_OPTIMA = 2 * OPTIMA_GROUP, SHOWN_FUNCTIONS = 3 };

/* A job fills in each of the three results below. While it works, the last one is still drawn. */

typedef struct {
    SharedModel *model; /* held; NULL if there are none */
    Optima optima;
    double seconds; /* that the first SEARCH_SAMPLES took */
    bool finished;
} SampledOptima;

/* What the user supposes of the optimum. */
typedef struct {
    int kind;   /* GAIN_PES for its place, GAIN_MES for its value, GAIN_JES for both */
    int sample; /* the drawn function that has it, or -1 for the user's own */
    double point[MAX_PARAMS], value;
} Hypothesis;

typedef struct {
    Slice *slice; /* NULL, or the model given the hypothesis */
    Hypothesis hypothesis;
    Optima optima;
    Conditional *plain, *told;
    /* On a line, [SHOWN_FUNCTIONS + 1][columns]: the first that were drawn, then the hypothesis's.
     */
    double *functions;
    bool narrowed; /* the main thread has read the narrowing, at `cursor` */
    double cursor[MAX_PARAMS];
    EntropyChange narrowing;
} Conditioned;

typedef struct {
    Slice *slice; /* NULL, or one whose gains are the means over `samples` */
    int samples;
    double seconds;
    SampledSearch search; /* handed on from each job to the next */
    Optima optima;
} SampledGains;

typedef struct {
    bool opened;
    Hypothesis hypothesis;
    SampledOptima drawn;
    Conditioned supposed;
    SampledGains averaged;
} Entropy;

/* work.c */
/* NULL if there is something to show; otherwise why not. */
const char *entropy_unready(const App *app);
void entropy_work(App *app, Entropy *entropy);
void entropy_release(void *state);
/* Whether the optima are those of the latest model. */
bool has_optima(const App *app, const Entropy *entropy);

/* Why the study's next trial owes nothing to these surfaces; empty if it may. */
Phrase entropy_idle(const App *app);

/* pictures.c. `labels` are as plot_axes() takes them. */
/* Unless f*'s own panel is beside it, its caption gives f*'s range. */
void draw_optima(const App *app, const Entropy *entropy, Canvas canvas, int labels,
                 bool beside_values);
void draw_supposed(const App *app, const Entropy *entropy, Canvas canvas, int labels);
/* One kind of gain, sampled and in one pass, on one scale. `labels` are the second's. */
void draw_pair(const App *app, const Entropy *entropy, int kind, Canvas sampled, Canvas passed,
               int labels);

/* readouts.c */
void draw_optimum_values(const Entropy *entropy, Canvas canvas);
void draw_narrowing(const App *app, const Entropy *entropy, Canvas canvas);
void draw_comparison(const App *app, const Entropy *entropy, Canvas canvas);
/* At least 0. `slice` may be NULL. */
double greatest_gain(const Slice *slice, int kind);
/* f*, with as many digits as tell the sampled ones apart. */
Numeral optimum_numeral(const Entropy *entropy, double value);
/* The central 90% of the sampled f*. */
Phrase optimum_range(const Entropy *entropy);
/* A quantile of the sampled f*, of which there must be some. */
double optimum_quantile(const Entropy *entropy, double share);
