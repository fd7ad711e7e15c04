/* Activations are [width][positions][count], so that a convolution's shift is one copy and all that
 * differs between curves vectorises across them. */
#include "models/dabo/diffusion.h"

#include "models/nn/kernels.h"
#include "models/nn/layers.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <stdio.h>
#include <string.h>

enum { DEPTH = 4, TOKENS = 4, TOKEN = 64, SUMMARY = 128, KEY = 32, CLOCK = 16, NOISE_STEPS = 1000 };
static const int WIDTHS[DEPTH] = {32, 64, 96, 128};

/* Two width-3 convolutions, then cross-attention to the condition tokens. */
typedef struct {
    Linear first, second, film, query, key, value;
} Stage;

typedef struct {
    Mlp conditions[TOKENS], summary;
    Linear enter, leave, down[DEPTH - 1], up[DEPTH - 1];
    Stage falling[DEPTH], rising[DEPTH - 1];
    const float *position; /* [SHAPE_POINTS][WIDTHS[0]] */
    const float *profiles;
} UNet;

static Stage stage_load(Weights *weights, const char *side, int level) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, "%s.%d.", side, level);
    int width = WIDTHS[level];
    return (Stage){
        .first = linear_load(weights, prefix, "first", 3 * width, width, true),
        .second = linear_load(weights, prefix, "second", 3 * width, width, true),
        .film = linear_load(weights, prefix, "film", SUMMARY, 2 * width, true),
        .query = linear_load(weights, prefix, "query", width, KEY, false),
        .key = linear_load(weights, prefix, "key", TOKEN, KEY, false),
        .value = linear_load(weights, prefix, "value", TOKEN, width, false),
    };
}

static void bind(Weights *weights, void *out) {
    UNet *net = out;
    const int sizes[TOKENS] = {CLOCK, PROFILE_SIZE, CONFIG_CONDITIONS, CONFIG_CONDITIONS};
    for (int i = 0; i < TOKENS; i++)
        net->conditions[i] =
            mlp_load(weights, "conditions.", (char[]){'0' + i, 0}, sizes[i], 128, TOKEN);
    net->summary = mlp_load(weights, "", "summary", TOKENS * TOKEN, 256, SUMMARY);
    net->enter = linear_load(weights, "", "enter", 1, WIDTHS[0], true);
    net->leave = linear_load(weights, "", "leave", WIDTHS[0], 1, true);
    net->position = weights_tensor(weights, SHAPE_POINTS, WIDTHS[0], "position");
    net->profiles = weights_tensor(weights, DIFFUSION_PROFILES, PROFILE_SIZE, "profiles");
    for (int i = 0; i < DEPTH; i++)
        net->falling[i] = stage_load(weights, "falling", i);
    for (int i = 0; i < DEPTH - 1; i++) {
        char name[] = {'0' + i, 0};
        net->rising[i] = stage_load(weights, "rising", i);
        net->down[i] = linear_load(weights, "down.", name, 2 * WIDTHS[i], WIDTHS[i + 1], true);
        net->up[i] = linear_load(weights, "up.", name, WIDTHS[i + 1], 2 * WIDTHS[i], true);
    }
}

static UNet network;
NetworkSlot CURVE_DIFFUSION_SLOT = {.name = "curve-diffusion", .bind = bind, .network = &network};

const float *diffusion_profile(int index) {
    const UNet *net = network_get(&CURVE_DIFFUSION_SLOT);
    return net->profiles + index * PROFILE_SIZE;
}

typedef struct {
    int count;
    float *tokens;  /* [TOKENS][TOKEN][count] */
    float *summary; /* [SUMMARY][count] */
} Conditions;

/* In scratch, as are the results of the functions below. */
static float *applied(const Linear *layer, const float *x, int rows) {
    float *y = scratch(layer->outputs * rows, sizeof *y);
    linear_apply(layer, x, rows, y);
    return y;
}

static float *transposed(const float *x, int rows, int columns, float *out) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            out[c * rows + r] = x[r * columns + c];
    return out;
}

static Conditions condition(const UNet *net, const float *profile, const float *configs, int count,
                            float step) {
    Conditions made = {.count = count,
                       .tokens = scratch(TOKENS * TOKEN * count, sizeof(float)),
                       .summary = scratch(SUMMARY * count, sizeof(float))};
    float clock[CLOCK], token[TOKEN], no_curve[CONFIG_CONDITIONS] = {0};
    for (int i = 0; i < CLOCK / 2; i++) {
        clock[i] = sinf(step / NOISE_STEPS * (1 << i));
        clock[CLOCK / 2 + i] = cosf(step / NOISE_STEPS * (1 << i));
    }
    const float *shared[TOKENS] = {clock, profile, NULL, no_curve};
    float *own = scratch(CONFIG_CONDITIONS * count, sizeof *own);
    transposed(configs, count, CONFIG_CONDITIONS, own);
    for (int i = 0; i < TOKENS; i++) {
        float *out = made.tokens + i * TOKEN * count;
        if (shared[i]) {
            mlp_apply(&net->conditions[i], shared[i], 1, token);
            broadcast(token, TOKEN, count, out);
        } else {
            mlp_apply(&net->conditions[i], own, count, out);
        }
    }
    mlp_apply(&net->summary, made.tokens, count, made.summary);
    gelu(made.summary, SUMMARY * count);
    return made;
}

/* The position before, the position itself and the one after: [3 * width][rows]. */
static float *window(const float *x, int width, int rows, int count) {
    int size = width * rows;
    float *out = scratch(3 * size, sizeof *out), *after = out + 2 * size;
    memcpy(out + count, x, (size - count) * sizeof *x);
    memcpy(out + size, x, size * sizeof *x);
    memcpy(after, x + count, (size - count) * sizeof *x);
    for (int i = 0; i < width; i++) {
        memset(out + i * rows, 0, count * sizeof *x);
        memset(after + (i + 1) * rows - count, 0, count * sizeof *x);
    }
    return out;
}

/* Gives each curve's values [count] to all of its positions: out is [rows]. */
static void spread(const float *values, int count, int rows, float *out) {
    for (int r = 0, curve = 0; r < rows; r++, curve = curve + 1 < count ? curve + 1 : 0)
        out[r] = values[curve];
}

/* sum += a * values, with the values spread over the positions. */
VECTORISED static void add_product(const float *a, const float *values, int count, int rows,
                                   float *sum) {
    if (count == 1) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            sum[r] += a[r] * values[0];
        return;
    }
    for (int first = 0; first < rows; first += count)
#pragma omp simd
        for (int i = 0; i < count; i++)
            sum[first + i] += a[first + i] * values[i];
}

static void convolve(const Stage *stage, const Conditions *given, float *x, int rows) {
    int width = stage->first.outputs, count = given->count;
    float *hidden = scratch(width * rows, sizeof *hidden);
    rms_norm(x, width, rows, hidden);
    const float *first = applied(&stage->first, window(hidden, width, rows, count), rows);
    float *film = applied(&stage->film, given->summary, count);
    for (int i = 0; i < width * count; i++)
        film[i] += 1;
    for (int i = 0; i < width; i++) {
        spread(film + (width + i) * count, count, rows, hidden + i * rows);
        add_product(first + i * rows, film + i * count, count, rows, hidden + i * rows);
    }
    gelu(hidden, width * rows);
    linear_add(&stage->second, window(hidden, width, rows, count), rows, x);
}

static void attend(const Stage *stage, const Conditions *given, float *x, int rows) {
    int width = stage->first.outputs, count = given->count;
    float *normed = scratch(width * rows, sizeof *normed);
    float *shares = memset(scratch(TOKENS * rows, sizeof *shares), 0, TOKENS * rows * sizeof *x);
    rms_norm(x, width, rows, normed);
    const float *queries = applied(&stage->query, normed, rows);
    for (int t = 0; t < TOKENS; t++) {
        const float *keys = applied(&stage->key, given->tokens + t * TOKEN * count, count);
        for (int i = 0; i < KEY; i++)
            add_product(queries + i * rows, keys + i * count, count, rows, shares + t * rows);
    }
    for (int i = 0; i < TOKENS * rows; i++)
        shares[i] /= sqrtf(KEY);
    softmax(shares, TOKENS, rows);
    for (int t = 0; t < TOKENS; t++) {
        const float *values = applied(&stage->value, given->tokens + t * TOKEN * count, count);
        for (int i = 0; i < width; i++)
            add_product(shares + t * rows, values + i * count, count, rows, x + i * rows);
    }
}

static void stage_apply(const Stage *stage, const Conditions *given, float *x, int rows) {
    ScratchMark mark = scratch_mark();
    convolve(stage, given, x, rows);
    attend(stage, given, x, rows);
    scratch_release(mark);
}

/* Where a feature at a position lies once pairs of positions are joined: [2 * width][rows / 2]. */
static int paired(int feature, int position, int width, int positions) {
    return (position % 2 * width + feature) * (positions / 2) + position / 2;
}

/* Takes x from this level down to the narrowest and back, in place. */
static void descend(const UNet *net, const Conditions *given, int level, float *x) {
    int width = WIDTHS[level], count = given->count;
    int positions = SHAPE_POINTS >> level, rows = positions * count;
    stage_apply(&net->falling[level], given, x, rows);
    if (level == DEPTH - 1)
        return;
    float *pairs = scratch(width * rows, sizeof *pairs);
    for (int i = 0; i < width; i++)
        for (int p = 0; p < positions; p++)
            memcpy(pairs + paired(i, p, width, positions) * count, x + i * rows + p * count,
                   count * sizeof *x);
    float *below = applied(&net->down[level], pairs, rows / 2);
    descend(net, given, level + 1, below);
    linear_apply(&net->up[level], below, rows / 2, pairs);
    for (int i = 0; i < width; i++)
        for (int p = 0; p < positions; p++)
            for (int c = 0; c < count; c++)
                x[i * rows + p * count + c] += pairs[paired(i, p, width, positions) * count + c];
    stage_apply(&net->rising[level], given, x, rows);
}

void diffusion_predict(const float *profile, const float *configs, const float *shapes, int count,
                       float step, float *v) {
    const UNet *net = network_get(&CURVE_DIFFUSION_SLOT);
    ScratchMark mark = scratch_mark();
    int rows = SHAPE_POINTS * count;
    Conditions given = condition(net, profile, configs, count, step);
    float *x = applied(&net->enter, transposed(shapes, count, SHAPE_POINTS, v), rows);
    for (int i = 0; i < WIDTHS[0]; i++)
        for (int p = 0; p < SHAPE_POINTS; p++)
            for (int c = 0; c < count; c++)
                x[i * rows + p * count + c] += net->position[p * WIDTHS[0] + i];
    descend(net, &given, 0, x);
    transposed(applied(&net->leave, x, rows), SHAPE_POINTS, count, v);
    scratch_release(mark);
}

/* Steps lie closer together near the clean end. */
static double noise_level(int step, int steps) {
    return pow(1 - (double)step / steps, 1.5);
}

void diffusion_denoise(const float *profile, const float *configs, float *shapes, int count,
                       int steps) {
    ScratchMark mark = scratch_mark();
    float *v = scratch(count * SHAPE_POINTS, sizeof *v);
    for (int step = 0; step < steps; step++) {
        double now = noise_level(step, steps);
        double angle = (now - noise_level(step + 1, steps)) * M_PI / 2;
        float kept = cos(angle), removed = sin(angle);
        diffusion_predict(profile, configs, shapes, count, now * NOISE_STEPS, v);
        for (int i = 0; i < count * SHAPE_POINTS; i++)
            shapes[i] = kept * shapes[i] - removed * v[i];
    }
    scratch_release(mark);
}
