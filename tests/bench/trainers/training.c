#include "tests/bench/trainers/training.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { VALIDATION = 512 };
/* About what a small processor takes. */
static const double MULTIPLICATION_SECONDS = 1e-9, OPERATION_SECONDS = 2e-6;

#define FIELD(name) \
    { #name "=", offsetof(TrainingSettings, name) }
static const struct {
    const char *prefix;
    size_t offset;
} FIELDS[] = {FIELD(optimiser), FIELD(lr),       FIELD(momentum),  FIELD(beta2), FIELD(batch),
              FIELD(wd),        FIELD(l1),       FIELD(clip),      FIELD(decay), FIELD(warmup),
              FIELD(width),     FIELD(depth),    FIELD(embedding), FIELD(init),  FIELD(dropout),
              FIELD(jitter),    FIELD(smoothing)};

bool trainer_maximises(const Trainer *trainer) {
    return trainer->metric == METRIC_ACCURACY || trainer->metric == METRIC_PERCENT;
}

static bool classifies(const Trainer *trainer) {
    return trainer->metric != METRIC_SQUARED_ERROR && trainer->metric != METRIC_ROOT_SQUARED_ERROR;
}

/* The training examples and then the validation ones, each a row of inputs and targets. */
static Matrix examples_of(const Trainer *trainer) {
    static Matrix kept[TRAINER_COUNT];
    int index = (int)(trainer - TRAINERS);
    Matrix *data = &kept[index];
    if (data->values)
        return *data;
    data->rows = trainer->examples + VALIDATION;
    data->columns = trainer->inputs + (classifies(trainer) ? 1 : trainer->outputs);
    data->values = allocate(data->rows, data->columns * sizeof(float));
    Random random = random_seeded(index, 1);
    for (long i = 0; i < data->rows; i++) {
        Random world = random_seeded(index, 0);
        float *row = data->values + i * data->columns;
        trainer->draw(&world, &random, row, row + trainer->inputs);
    }
    return *data;
}

Training *training_new(const Trainer *trainer, const double *point) {
    Training *training = allocate(1, sizeof *training);
    *training = (Training){.trainer = trainer, .settings = trainer->fixed};
    uint64_t seed = 0;
    for (int i = 0; trainer->params[i]; i++)
        for (int k = 0; k < COUNT_OF(FIELDS) && !isnan(point[i]); k++)
            if (strncmp(trainer->params[i], FIELDS[k].prefix, strlen(FIELDS[k].prefix)) == 0) {
                memcpy((char *)&training->settings + FIELDS[k].offset, &point[i], sizeof(double));
                seed = mix_bits(seed + (uint64_t)(point[i] * 1e12));
            }
    training->random = random_seeded(trainer->repeatable ? 0 : seed, 2);
    return training;
}

void training_free(Training *training) {
    for (int i = 0; training && i < MOST_WEIGHT_MATRICES; i++)
        free(training->weights[i].values);
    free(training);
}

/* The gradient follows the values, and the optimiser's two moments follow that. */
Matrix training_weights(Training *training, int number, int rows, int columns, double deviation) {
    Matrix *weights = &training->weights[number];
    if (weights->values)
        return *weights;
    int size = rows * columns;
    float *values = allocate(size, 4 * sizeof *values);
    for (int i = 0; i < size; i++)
        values[i] = (float)(deviation * sqrt(12) * (random_uniform(&training->random) - 0.5));
    *weights =
        (Matrix){.rows = rows, .columns = columns, .values = values, .gradient = values + size};
    return *weights;
}

/* Keeps the moments of a dead unit from becoming subnormal, which is slow. */
static const float TINY = 1e-15f;

VECTORISED static void update(const Training *training, Matrix weights, float rate, float shrink) {
    const TrainingSettings *settings = &training->settings;
    int size = weights.rows * weights.columns;
    Optimiser optimiser = (Optimiser)settings->optimiser;
    float *w = weights.values, *g = weights.gradient, *m = g + size, *v = m + size;
    float beta1 = settings->momentum, beta2 = settings->beta2, wd = settings->wd, l1 = settings->l1;
    float gain1 = 1, gain2 = 1 - beta2, unbias = 1, floor = 1e-8f;
    if (optimiser == OPTIMISER_ADAM) {
        beta1 = 0.9f;
        gain1 = 1 - beta1;
        rate /= 1 - powf(beta1, (float)training->step);
        unbias = 1 / (1 - powf(beta2, (float)training->step));
    } else if (optimiser == OPTIMISER_ADAGRAD) {
        beta2 = gain2 = 1;
    } else if (optimiser == OPTIMISER_SGD) {
        unbias = 0;
        floor = 1;
    }
#pragma omp simd
    for (int i = 0; i < size; i++) {
        float slope = shrink * g[i] + wd * w[i] + (w[i] < 0 ? -l1 : l1) + TINY;
        m[i] = beta1 * m[i] + gain1 * slope;
        v[i] = beta2 * v[i] + gain2 * slope * slope;
        w[i] -= rate * m[i] / (sqrtf(unbias * v[i]) + floor);
        w[i] = fabsf(w[i]) < 1e-9f ? 0 : w[i];
        g[i] = 0;
    }
}

static void descend(Training *training, double progress) {
    const TrainingSettings *settings = &training->settings;
    double rate = settings->lr * (training->trainer->cosine ? (1 + cos(M_PI * progress)) / 2
                                                            : pow(settings->decay ?: 1, progress));
    if (progress < settings->warmup)
        rate *= 0.01 + 0.99 * progress / settings->warmup;
    double squares = 0;
    for (const Matrix *w = training->weights; settings->clip && w->values; w++)
        squares += cblas_sdot(w->rows * w->columns, w->gradient, 1, w->gradient, 1);
    double shrink = squares > square(settings->clip) ? settings->clip / sqrt(squares) : 1;
    training->step++;
    for (const Matrix *w = training->weights; w->values; w++) {
        update(training, *w, (float)rate, (float)shrink);
        training->seconds += OPERATION_SECONDS + 4 * MULTIPLICATION_SECONDS * w->rows * w->columns;
    }
}

/* Each of these sets the gradient of the batch's mean loss, and gives the sum of the metric. */

static double compare_outputs(Matrix out, Matrix targets) {
    double sum = 0;
    for (int i = 0; i < out.rows * out.columns; i++) {
        float miss = out.values[i] - targets.values[i];
        sum += (double)miss * miss / out.columns;
        out.gradient[i] = miss / (float)out.rows;
    }
    return sum;
}

VECTORISED static void exponentiate(float *x, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        x[i] = expf(max_float(x[i], -25));
}

static double compare_classes(const Training *training, Matrix out, Matrix targets) {
    float smoothing = training->settings.smoothing;
    double sum = 0;
    for (long r = 0; r < out.rows; r++) {
        float *logits = out.values + r * out.columns, top = logits[0];
        for (int c = 1; c < out.columns; c++)
            top = max_float(logits[c], top);
        for (int c = 0; c < out.columns; c++)
            out.gradient[r * out.columns + c] = logits[c] -= top;
    }
    exponentiate(out.gradient, out.rows * out.columns);
    for (long r = 0; r < out.rows; r++) {
        float *odds = out.gradient + r * out.columns, total = 0;
        int truth = (int)targets.values[r];
        for (int c = 0; c < out.columns; c++)
            total += odds[c];
        float logit = out.values[r * out.columns + truth];
        if (training->validating)
            sum += !trainer_maximises(training->trainer) ? logf(total) - logit
                   : isfinite(logit)                     ? (double)(logit == 0)
                                                         : NAN;
        odds[truth] -= (1 - smoothing) * total;
        for (int c = 0; c < out.columns; c++)
            odds[c] = (odds[c] / total - smoothing / (float)out.columns) / (float)out.rows;
    }
    return sum;
}

static double pass(Training *training, Matrix data, const int *rows, int count) {
    const Trainer *trainer = training->trainer;
    ScratchMark mark = scratch_mark();
    Matrix batch = {.rows = count,
                    .columns = data.columns,
                    .values = scratch(count, data.columns * sizeof(float))};
    for (long r = 0; r < count; r++)
        memcpy(batch.values + r * data.columns, data.values + (long)rows[r] * data.columns,
               data.columns * sizeof(float));
    Matrix x = matrix_columns(batch, 0, trainer->inputs);
    Matrix y = matrix_columns(batch, trainer->inputs, data.columns - trainer->inputs);
    double jitter = training->validating ? 0 : training->settings.jitter;
    for (int i = 0; jitter && i < count * x.columns; i++)
        x.values[i] += (float)(jitter * sqrt(12) * (random_uniform(&training->random) - 0.5));
    Tape *tape = training->tape = scratch(1, sizeof *tape);
    tape->count = 0;
    tape->multiplications = 0;
    Matrix out = trainer->model(training, x);
    double sum = classifies(trainer) ? compare_classes(training, out, y) : compare_outputs(out, y);
    if (!training->validating)
        tape_backward(tape);
    training->seconds +=
        (training->validating ? 1 : 3) *
        (tape->count * OPERATION_SECONDS + tape->multiplications * MULTIPLICATION_SECONDS);
    scratch_release(mark);
    return sum;
}

double training_epoch(Training *training) {
    const Trainer *trainer = training->trainer;
    Matrix data = examples_of(trainer);
    int *rows = allocate(data.rows, sizeof *rows), batch = (int)training->settings.batch;
    random_order(&training->random, trainer->examples, rows);
    training->validating = false;
    for (int first = 0; first + batch <= trainer->examples; first += batch) {
        pass(training, data, rows + first, batch);
        descend(training, (training->epoch + (double)first / trainer->examples) / trainer->epochs);
    }
    training->epoch++;
    training->validating = true;
    for (int i = 0; i < VALIDATION; i++)
        rows[i] = trainer->examples + i;
    double mean = pass(training, data, rows, VALIDATION) / VALIDATION;
    free(rows);
    double value = trainer->metric == METRIC_PERPLEXITY           ? exp(mean)
                   : trainer->metric == METRIC_PERCENT            ? 100 * mean
                   : trainer->metric == METRIC_ROOT_SQUARED_ERROR ? sqrt(mean)
                                                                  : mean;
    return isfinite(value) ? value * (trainer->unit ?: 1) : NAN;
}
