#include "models/dabo/da_pfn.h"

#include "models/dabo/effects.h"
#include "models/dabo/inputs.h"
#include "models/nn/kernels.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <cblas.h>
#include <stdlib.h>

enum {
    WIDTH = DA_PFN_WIDTH,
    LAYERS = 6,
    INPUTS = 288, /* the curve's inputs, its difficulty features, and zeros */
    PART = 64,    /* of the descriptor, for each level of difficulty */
    LOCAL = 2 * PART,
    TIMES = 5,
    CHUNK = 64,
};

typedef struct {
    const float *centre, *spread, *hardness; /* [DIFFICULTY_FEATURES] */
    Mlp levels[DIFFICULTY_LEVELS], encode, encode_task, horizon;
    Linear encode_difficulty, decode, refine, mixture;
    EffectsLayer effects[LAYERS / 2];
    Block blocks[LAYERS];
} DaPfn;

static void bind(Weights *weights, void *out) {
    DaPfn *net = out;
    net->centre = weights_tensor(weights, DIFFICULTY_FEATURES, 0, "descriptor.centre");
    net->spread = weights_tensor(weights, DIFFICULTY_FEATURES, 0, "descriptor.spread");
    net->hardness = weights_tensor(weights, DIFFICULTY_FEATURES, 0, "descriptor.hardness");
    for (int i = 0; i < DIFFICULTY_LEVELS; i++)
        net->levels[i] = mlp_load(weights, "descriptor.levels.", (char[]){'0' + i, 0},
                                  LEVEL_FEATURES[i + 1] - LEVEL_FEATURES[i], 128, PART);
    net->encode = mlp_load(weights, "", "encode", INPUTS, 256, WIDTH);
    net->encode_difficulty = linear_load(weights, "", "encode_difficulty", 3 * PART, WIDTH, false);
    net->encode_task = mlp_load(weights, "", "encode_task", PART, 128, WIDTH);
    for (int i = 0; i < LAYERS / 2; i++)
        net->effects[i] = effects_load(weights, i, WIDTH);
    for (int i = 0; i < LAYERS; i++)
        net->blocks[i] = block_load(weights, i, WIDTH, 4, 384);
    net->decode = linear_load(weights, "", "decode", WIDTH, WIDTH, true);
    net->horizon = mlp_load(weights, "", "horizon", TIMES, 64, 2 * WIDTH);
    net->refine = linear_load(weights, "", "refine", WIDTH, WIDTH, true);
    net->mixture = linear_load(weights, "", "mixture", WIDTH, 3 * FORECAST_COMPONENTS, true);
}

static DaPfn network;
NetworkSlot DA_PFN_SLOT = {.name = "da-pfn", .bind = bind, .network = &network};

struct CurveContext {
    const DaPfn *net;
    Curves started;
    CurveSummary summary;
    Difficulty task;
    float task_part[PART], task_token[WIDTH];
    float *latest; /* [count] */
    float *local;  /* [count][LOCAL]: the descriptors' configuration and curve parts */
    float *memory; /* [LAYERS][2 * WIDTH][count] */
    MainEffects effects[LAYERS / 2];
};

/* Some configurations on their way through the network, in scratch. */
typedef struct {
    int rows;
    float *x;               /* [dims][rows] */
    float *descriptor;      /* [3 * PART][rows] */
    float *tokens;          /* [WIDTH][rows] */
    float *gain, *distance; /* [count][rows] */
} TokenBatch;

static void put_column(const float *values, int width, float *x, int rows, int row) {
    for (int i = 0; i < width; i++)
        x[i * rows + row] = values[i];
}

static void get_column(const float *x, int rows, int row, float *values, int width) {
    for (int i = 0; i < width; i++)
        values[i] = x[i * rows + row];
}

/* Sets the scores, and gives the standardised features. */
static void rate(const DaPfn *net, Difficulty *difficulty, float *z) {
    for (int level = 0; level < DIFFICULTY_LEVELS; level++) {
        float sum = 0;
        for (int i = LEVEL_FEATURES[level]; i < LEVEL_FEATURES[level + 1]; i++) {
            z[i] = (feature_compress(i, difficulty->features[i]) - net->centre[i]) / net->spread[i];
            sum += z[i] * net->hardness[i];
        }
        difficulty->scores[level] =
            EASIEST_SCORE + (HARDEST_SCORE - EASIEST_SCORE) / (1 + bounded_exp(-sum));
    }
}

void da_pfn_rate(Difficulty *difficulty) {
    float z[DIFFICULTY_FEATURES];
    rate(network_get(&DA_PFN_SLOT), difficulty, z);
}

/* One level's part [PART][rows]: an MLP gives its direction and the score its length. */
static void describe(const DaPfn *net, int level, const float *z, const float *scores, int rows,
                     float *part) {
    mlp_apply(&net->levels[level], z + LEVEL_FEATURES[level] * rows, rows, part);
    /* Not rms_norm(): a direction can be so short that its epsilon would show. */
    for (int r = 0; r < rows; r++) {
        float length = max_float(cblas_snrm2(PART, part + r, rows), 1e-12f);
        cblas_sscal(PART, scores[level * rows + r] / length, part + r, rows);
    }
}

/* `self` is the configuration's number in the context, or -1. */
static CurveToken measure(const CurveContext *context, const Curves *curves, int index, int self) {
    const float *y = curves_y(curves, index);
    int length = curves->length[index];
    CurveToken token = {.own = length ? y[length - 1] : context->summary.usual,
                        .best = context->summary.best,
                        .length = length,
                        .difficulty = context->task};
    config_features(&context->started, context->latest, curves_x(curves, index), self,
                    token.difficulty.features);
    curve_features(y, length, token.difficulty.features);
    return token;
}

/* Begins `rows` of the curves, from number `first`, and their tokens[rows]. */
static TokenBatch embed(const CurveContext *context, const Curves *curves, int first, int rows,
                        CurveToken *tokens) {
    const DaPfn *net = context->net;
    TokenBatch batch = {
        .rows = rows,
        .x = scratch(curves->dims * rows, sizeof(float)),
        .descriptor = scratch(3 * PART * rows, sizeof(float)),
        .tokens = scratch(WIDTH * rows, sizeof(float)),
        .gain = scratch(context->started.count * rows, sizeof(float)),
        .distance = scratch(context->started.count * rows, sizeof(float)),
    };
    ScratchMark mark = scratch_mark();
    float *inputs = scratch(INPUTS * rows, sizeof *inputs), own[INPUTS] = {0};
    float *scores = scratch(DIFFICULTY_LEVELS * rows, sizeof *scores);
    for (int r = 0; r < rows; r++) {
        tokens[r] = measure(context, curves, first + r, curves == &context->started ? r : -1);
        curve_inputs(&context->summary, curves, first + r, own);
        rate(net, &tokens[r].difficulty, own + CURVE_INPUTS);
        put_column(own, INPUTS, inputs, rows, r);
        put_column(tokens[r].difficulty.scores, DIFFICULTY_LEVELS, scores, rows, r);
        put_column(curves_x(curves, first + r), curves->dims, batch.x, rows, r);
    }
    broadcast(context->task_part, PART, rows, batch.descriptor);
    for (int level = LEVEL_CONFIG; level < DIFFICULTY_LEVELS; level++)
        describe(net, level, inputs + CURVE_INPUTS * rows, scores, rows,
                 batch.descriptor + level * PART * rows);
    broadcast(context->task_token, WIDTH, rows, batch.tokens);
    mlp_add(&net->encode, inputs, rows, batch.tokens);
    linear_add(&net->encode_difficulty, batch.descriptor, rows, batch.tokens);
    scratch_release(mark);
    return batch;
}

/* Attention is stronger between configurations of like difficulty. */
VECTORISED static void modulate(const CurveContext *context, const TokenBatch *batch) {
    int count = context->started.count, size = count * batch->rows;
    float *gain = batch->gain;
    squared_distances(context->local, count, batch->descriptor + PART * batch->rows, LOCAL,
                      batch->rows, gain);
#pragma omp simd
    for (int i = 0; i < size; i++)
        gain[i] = 1 + 0.5f * bounded_exp(-gain[i]);
}

/* Runs the layers. `learner` is the context if the batch is its own curves, and otherwise NULL. */
static void transform(const CurveContext *context, CurveContext *learner, const TokenBatch *batch,
                      CurveToken *tokens) {
    const DaPfn *net = context->net;
    int count = context->started.count, rows = batch->rows;
    modulate(context, batch);
    for (int i = 0; i < LAYERS; i++) {
        float *memory = context->memory + i * 2 * WIDTH * count;
        if (i % 2 == 0) {
            if (learner)
                learner->effects[i / 2] = effects_fit(&net->effects[i / 2], batch->x,
                                                      context->started.dims, batch->tokens, count);
            effects_apply(&net->effects[i / 2], &context->effects[i / 2], batch->x, rows,
                          batch->tokens, batch->distance);
        }
        if (learner)
            block_remember(&net->blocks[i], batch->tokens, count, memory);
        block_apply(&net->blocks[i], memory, count, batch->distance, batch->gain, batch->tokens,
                    rows);
    }
    float *states = scratch(WIDTH * rows, sizeof *states);
    rms_norm(batch->tokens, WIDTH, rows, batch->tokens);
    linear_apply(&net->decode, batch->tokens, rows, states);
    for (int r = 0; r < rows; r++)
        get_column(states, rows, r, tokens[r].state, WIDTH);
}

/* The task's difficulty, which is added to every token. */
static void describe_task(CurveContext *context) {
    float z[DIFFICULTY_FEATURES];
    task_features(&context->started, context->task.features);
    rate(context->net, &context->task, z);
    describe(context->net, LEVEL_TASK, z, context->task.scores, 1, context->task_part);
    mlp_apply(&context->net->encode_task, context->task_part, 1, context->task_token);
}

CurveContext *da_pfn_fit(const Curves *started, int steps, CurveToken *tokens) {
    int count = started->count;
    CurveContext *context = allocate(1, sizeof *context);
    *context = (CurveContext){
        .net = network_get(&DA_PFN_SLOT),
        .started = *started,
        .summary = curves_summarise(started, steps),
        .latest = allocate(count, sizeof(float)),
        .local = allocate(count * LOCAL, sizeof(float)),
        .memory = allocate(count * LAYERS * 2 * WIDTH, sizeof(float)),
    };
    for (int i = 0; i < count; i++)
        context->latest[i] = curves_y(started, i)[started->length[i] - 1];
    describe_task(context);
    ScratchMark mark = scratch_mark();
    TokenBatch batch = embed(context, &context->started, 0, count, tokens);
    for (int i = 0; i < count; i++)
        get_column(batch.descriptor + PART * count, count, i, context->local + i * LOCAL, LOCAL);
    transform(context, context, &batch, tokens);
    scratch_release(mark);
    return context;
}

void da_pfn_free(CurveContext *context) {
    if (!context)
        return;
    for (int i = 0; i < LAYERS / 2; i++)
        effects_free(&context->effects[i]);
    free(context->latest);
    free(context->local);
    free(context->memory);
    free(context);
}

typedef struct {
    const CurveContext *context;
    const Curves *others;
    CurveToken *tokens;
} Reading;

static void read_chunk(void *argument, int chunk) {
    const Reading *job = argument;
    int first = chunk * CHUNK, rows = min_int(CHUNK, job->others->count - first);
    ScratchMark mark = scratch_mark();
    TokenBatch batch = embed(job->context, job->others, first, rows, job->tokens + first);
    transform(job->context, NULL, &batch, job->tokens + first);
    scratch_release(mark);
}

void da_pfn_read(const CurveContext *context, const Curves *others, CurveToken *tokens) {
    parallel_for((others->count + CHUNK - 1) / CHUNK, read_chunk,
                 &(Reading){.context = context, .others = others, .tokens = tokens});
}

/* Turns the last layer [3 * FORECAST_COMPONENTS][rows] into weights, offsets and scales. */
VECTORISED static void shape_mixture(float *raw, int rows) {
    int size = FORECAST_COMPONENTS * rows;
    float *offset = raw + size, *scale = offset + size;
    softmax(raw, FORECAST_COMPONENTS, rows);
#pragma omp simd
    for (int i = 0; i < size; i++) {
        offset[i] = 0.02f * sinhf(6 * tanhf(offset[i] / 6));
        scale[i] = expf(-4.6f + 5 * tanhf(scale[i] / 5));
    }
}

/* Each query's token, scaled and shifted by its time (FiLM), as [WIDTH][rows] in scratch. */
VECTORISED static float *look_ahead(const DaPfn *net, const CurveQuery *queries, int rows) {
    int size = WIDTH * rows;
    float *times = scratch(TIMES * rows, sizeof *times), *film = scratch(2 * size, sizeof *film);
    float *hidden = scratch(size, sizeof *hidden);
    for (int r = 0; r < rows; r++) {
        float time = queries[r].point + 1, length = queries[r].token->length;
        float gap = max_float(time - length, 1), growth = max_float(time / (length + 0.5f), 1);
        float when[] = {time / 25 - 1, logf(time) - 3, gap / 25 - 1, logf(gap) - 2,
                        logf(growth) - 2};
        put_column(when, TIMES, times, rows, r);
        put_column(queries[r].token->state, WIDTH, hidden, rows, r);
    }
    mlp_apply(&net->horizon, times, rows, film);
#pragma omp simd
    for (int i = 0; i < size; i++)
        hidden[i] = hidden[i] * (1 + film[i]) + film[size + i];
    gelu(hidden, size);
    linear_apply(&net->refine, hidden, rows, film);
    gelu(film, size);
#pragma omp simd
    for (int i = 0; i < size; i++)
        hidden[i] += film[i];
    return hidden;
}

static void forecast_chunk(const DaPfn *net, const CurveQuery *queries, int rows,
                           Forecast *forecasts) {
    ScratchMark mark = scratch_mark();
    int size = FORECAST_COMPONENTS * rows;
    float *raw = scratch(3 * size, sizeof *raw);
    linear_apply(&net->mixture, look_ahead(net, queries, rows), rows, raw);
    shape_mixture(raw, rows);
    for (int r = 0; r < rows; r++) {
        float own = queries[r].token->own, best = queries[r].token->best;
        float anchors[FORECAST_COMPONENTS] = {own, own, own, own, own, best, best, 0};
        forecasts[r].count = FORECAST_COMPONENTS;
        for (int k = 0; k < FORECAST_COMPONENTS; k++) {
            forecasts[r].weight[k] = raw[k * rows + r];
            forecasts[r].centre[k] = anchors[k] + raw[size + k * rows + r];
            forecasts[r].scale[k] = raw[2 * size + k * rows + r];
        }
    }
    scratch_release(mark);
}

void da_pfn_forecast(const CurveQuery *queries, int count, Forecast *forecasts) {
    const DaPfn *net = network_get(&DA_PFN_SLOT);
    for (int first = 0; first < count; first += CHUNK)
        forecast_chunk(net, queries + first, min_int(CHUNK, count - first), forecasts + first);
}
