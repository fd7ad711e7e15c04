/* Small models that are really trained, by gradient descent on generated data, so that they
 * overfit, stall and diverge. An epoch takes under a millisecond. */
#pragma once

#include "tests/bench/trainers/tape.h"

#include <stdbool.h>

/* In the order of a parameter's levels, as in "optimiser=adam,sgd". */
typedef enum { OPTIMISER_ADAM, OPTIMISER_SGD, OPTIMISER_RMSPROP, OPTIMISER_ADAGRAD } Optimiser;

/* A trainer's parameters are named as these fields are. */
typedef struct {
    double optimiser, lr, momentum, beta2, batch, wd, l1, clip;
    double decay;  /* the share of the learning rate that is left at the end */
    double warmup; /* the share of a run over which it rises */
    double width, depth, embedding, init, dropout, smoothing, jitter;
} TrainingSettings;

typedef enum {
    METRIC_CROSS_ENTROPY,
    METRIC_PERPLEXITY,
    METRIC_ACCURACY,
    METRIC_PERCENT,
    METRIC_SQUARED_ERROR,
    METRIC_ROOT_SQUARED_ERROR,
} TrainerMetric;

typedef struct Training Training;

enum { TRAINER_PARAMS = 10 };

typedef struct {
    const char *name;
    /* Each a spec, perhaps followed by " if " and its condition. */
    const char *params[TRAINER_PARAMS + 1];
    TrainingSettings fixed; /* where they are not parameters */
    int epochs;
    int examples, inputs, outputs;
    bool reported;   /* no choice in cairn was made by its results */
    bool cosine;     /* the learning rate's schedule; otherwise it decays exponentially */
    bool repeatable; /* all runs draw the same random numbers, as when a script sets its seed */
    TrainerMetric metric;
    double unit; /* multiplies the metric; 0 for 1 */
    double best; /* the best value that any search has found */
    /* Draws an example: its inputs, then its class or its outputs. `world` is the same for all. */
    void (*draw)(Random *world, Random *random, float *x, float *y);
    Matrix (*model)(Training *training, Matrix x);
} Trainer;

enum { MOST_WEIGHT_MATRICES = 8 };

struct Training {
    const Trainer *trainer;
    TrainingSettings settings;
    Random random;
    int epoch, step;
    double seconds; /* counted from its operations, so that they can be repeated */
    bool validating;
    Tape *tape;
    Matrix weights[MOST_WEIGHT_MATRICES];
};

/* For a model: its matrix of that number, which is drawn on first use with this deviation. */
Matrix training_weights(Training *training, int number, int rows, int columns, double deviation);

/* `point` is in the order of the trainer's parameters. */
Training *training_new(const Trainer *trainer, const double *point);
void training_free(Training *training);
/* Trains one more epoch, and gives the metric on the validation set; NAN once it has diverged. */
double training_epoch(Training *training);

enum { TRAINER_COUNT = 11 };
extern const Trainer TRAINERS[TRAINER_COUNT];

bool trainer_maximises(const Trainer *trainer);
