/* The trainers: each one's data, model and search space. */
#include "tests/bench/trainers/training.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>

/* Models */

static Matrix dense(Training *training, int number, Matrix x, int outputs) {
    double deviation = (training->settings.init ?: 1) / sqrt(x.columns);
    return tape_dense(training->tape, x,
                      training_weights(training, number, x.columns + 1, outputs, deviation));
}

static Matrix activate(Training *training, Matrix x, Activation activation) {
    return tape_activate(training->tape, x, activation,
                         training->validating ? 0 : training->settings.dropout, &training->random);
}

static Matrix layers(Training *training, int first, Matrix x, Activation activation) {
    int last = first + (int)training->settings.depth;
    for (int i = first; i < last; i++)
        x = activate(training, dense(training, i, x, (int)training->settings.width), activation);
    return dense(training, last, x, training->trainer->outputs);
}

static Matrix relu_network(Training *training, Matrix x) {
    return layers(training, 0, x, ACTIVATION_RELU);
}

static Matrix tanh_network(Training *training, Matrix x) {
    return layers(training, 0, x, ACTIVATION_TANH);
}

static Matrix embed(Training *training, int number, int symbols, Matrix x) {
    Matrix table = training_weights(training, number, symbols, (int)training->settings.embedding,
                                    training->settings.init ?: 1);
    return tape_look_up(training->tape, table, x);
}

enum { USERS = 40, ITEMS = 30, TASTES = 3 };

static Matrix factorisation(Training *training, Matrix x) {
    Matrix users = embed(training, 0, USERS, matrix_columns(x, 0, 1));
    Matrix items = embed(training, 1, ITEMS, matrix_columns(x, 1, 1));
    Matrix weights = training_weights(training, 2, users.columns + 1, 1, 0.5);
    return tape_dense(training->tape, tape_multiply(training->tape, users, items), weights);
}

enum { LETTERS = 12, CONTEXT = 3 };

static Matrix language_model(Training *training, Matrix x) {
    Matrix letters = embed(training, 0, LETTERS, x);
    return layers(training, 1, matrix_reshaped(letters, CONTEXT * letters.columns),
                  ACTIVATION_TANH);
}

static Matrix autoencoder(Training *training, Matrix x) {
    int width = (int)training->settings.width;
    x = activate(training, dense(training, 0, x, width), ACTIVATION_RELU);
    return layers(training, 2, dense(training, 1, x, (int)training->settings.embedding),
                  ACTIVATION_RELU);
}

enum { SIGNAL = 16, MOTIF = 6, WINDOWS = SIGNAL - MOTIF + 1, MOTIFS = 5 };

/* An example's inputs are its windows, one after another. */
static Matrix convolution(Training *training, Matrix x) {
    x = dense(training, 0, matrix_reshaped(x, MOTIF), (int)training->settings.width);
    x = activate(training, tape_pool(training->tape, x, WINDOWS), ACTIVATION_RELU);
    return layers(training, 1, x, ACTIVATION_RELU);
}

enum { SEQUENCE = 6 };

static Matrix recurrence(Training *training, Matrix x) {
    int width = (int)training->settings.width;
    Matrix state = {0};
    for (int t = 0; t < SEQUENCE; t++) {
        Matrix sum = dense(training, 0, matrix_columns(x, 2 * t, 2), width);
        if (t)
            sum = tape_add(training->tape, sum, dense(training, 1, state, width));
        state = activate(training, sum, ACTIVATION_TANH);
    }
    return dense(training, 2, state, 1);
}

/* Data */

static float noise(Random *random, double deviation) {
    return (float)(deviation * random_normal(random));
}

/* The world's numbers for one of several things. */
static Random part_of(const Random *world, int part) {
    return random_seeded(world->state, part);
}

enum { PIXELS = 24, CLASSES = 8, STYLES = 3 };

static void draw_clusters(Random *world, Random *random, float *x, float *y) {
    int cluster = random_below(random, CLASSES * STYLES);
    Random centre = part_of(world, cluster);
    for (int i = 0; i < PIXELS; i++)
        x[i] = 0.3f + noise(&centre, 0.4) + noise(random, 0.4);
    *y = (float)(cluster % CLASSES);
}

static void draw_spirals(Random *world, Random *random, float *x, float *y) {
    (void)world;
    *y = (float)random_below(random, 3);
    double radius = sqrt(random_uniform(random)), angle = 6 * radius + 2 * M_PI / 3 * *y;
    x[0] = (float)(2 * radius * cos(angle)) + noise(random, 0.11);
    x[1] = (float)(2 * radius * sin(angle)) + noise(random, 0.11);
}

/* Friedman's first function, with five inputs that do not matter. */
static void draw_friedman(Random *world, Random *random, float *x, float *y) {
    (void)world;
    double u[10];
    for (int i = 0; i < COUNT_OF(u); i++) {
        u[i] = random_uniform(random);
        x[i] = (float)(3.5 * (u[i] - 0.5));
    }
    double value = 10 * sin(M_PI * u[0] * u[1]) + 20 * square(u[2] - 0.5) + 10 * u[3] + 5 * u[4];
    *y = (float)(value - 14) / 5 + noise(random, 0.2);
}

static void draw_ratings(Random *world, Random *random, float *x, float *y) {
    int user = random_below(random, USERS), item = random_below(random, ITEMS);
    Random tastes = part_of(world, user), traits = part_of(world, USERS + item);
    x[0] = (float)user;
    x[1] = (float)item;
    *y = 3 + noise(random, 0.6);
    for (int i = 0; i < TASTES; i++) {
        float taste = noise(&tastes, 0.8);
        *y += taste * noise(&traits, 0.8);
    }
}

enum { FEATURES = 8, TEACHER_UNITS = 12, TEACHER_CLASSES = 4 };

/* Labelled by a random network, and one in twenty at random. */
static void draw_taught(Random *world, Random *random, float *x, float *y) {
    double scores[TEACHER_CLASSES] = {0};
    int order[TEACHER_CLASSES];
    for (int i = 0; i < FEATURES; i++)
        x[i] = noise(random, 1);
    for (int unit = 0; unit < TEACHER_UNITS; unit++) {
        double sum = noise(world, 1);
        for (int i = 0; i < FEATURES; i++)
            sum += x[i] * noise(world, 0.45);
        for (int c = 0; c < TEACHER_CLASSES; c++)
            scores[c] += sin(sum) * noise(world, 1);
    }
    order_descending(scores, TEACHER_CLASSES, order);
    *y = (float)order[random_below(random, 20) ? 0 : random_below(random, TEACHER_CLASSES)];
}

/* Each letter depends on the last one, and on the pair of the two before that. */
static void draw_text(Random *world, Random *random, float *x, float *y) {
    int letters[CONTEXT + 1], order[LETTERS];
    for (int i = 0; i < CONTEXT; i++)
        x[i] = (float)(letters[i] = random_below(random, LETTERS));
    Random last = part_of(world, letters[2]);
    Random pair = part_of(world, LETTERS + letters[0] % 3 * 4 + letters[1] % 4);
    double scores[LETTERS];
    for (int i = 0; i < LETTERS; i++)
        scores[i] =
            noise(&last, 2) + noise(&pair, 2) - log(-log(fmax(random_uniform(random), 1e-12)));
    order_descending(scores, LETTERS, order);
    *y = (float)order[0];
}

/* A bump of any place, breadth and height, to be told from its noise. */
static void draw_bumps(Random *world, Random *random, float *x, float *y) {
    (void)world;
    double place = SIGNAL * random_uniform(random), breadth = 1 + 2 * random_uniform(random);
    double height = 0.5 + random_uniform(random);
    for (int i = 0; i < SIGNAL; i++) {
        y[i] = (float)(height * exp(-square((i - place) / breadth)));
        x[i] = y[i] + noise(random, 0.12);
    }
}

static void draw_motifs(Random *world, Random *random, float *x, float *y) {
    float signal[SIGNAL];
    int motif = random_below(random, MOTIFS), place = random_below(random, WINDOWS);
    Random shape = part_of(world, motif);
    for (int i = 0; i < SIGNAL; i++)
        signal[i] = noise(random, 0.5);
    for (int i = 0; i < MOTIF; i++)
        signal[place + i] += noise(&shape, 1);
    for (int i = 0; i < WINDOWS * MOTIF; i++)
        x[i] = signal[i / MOTIF + i % MOTIF];
    *y = (float)motif;
}

/* The adding problem: the sum of the two numbers that are marked. */
static void draw_sums(Random *world, Random *random, float *x, float *y) {
    (void)world;
    for (long t = 0; t < SEQUENCE; t++)
        x[2 * t] = (float)(2 * random_uniform(random) - 1);
    *y = noise(random, 0.05);
    for (int half = 0; half < 2; half++) {
        long marked = half * SEQUENCE / 2 + random_below(random, SEQUENCE / 2);
        x[2 * marked + 1] = 1;
        *y += x[2 * marked];
    }
}

enum { WORDS = 120, TOPICS = 3 };

/* Counts of words, of which few tell the topic. */
static void draw_documents(Random *world, Random *random, float *x, float *y) {
    int topic = random_below(random, TOPICS);
    Random words = part_of(world, topic);
    for (int i = 0; i < WORDS; i++) {
        double rate = 3.0 / (8 + i) * (random_below(&words, 10) ? 1 : 4);
        x[i] = (float)((random_uniform(random) < rate) + (random_uniform(random) < rate / 2));
    }
    *y = (float)topic;
}

/* The parity of three signs among six numbers, which is learnt only after a plateau. */
static void draw_parity(Random *world, Random *random, float *x, float *y) {
    (void)world;
    int ones = 0;
    for (int i = 0; i < 6; i++) {
        int bit = random_below(random, 2);
        x[i] = (float)(2 * bit - 1) + noise(random, 0.45);
        ones += i < 3 && bit;
    }
    *y = (float)(ones % 2);
}

const Trainer TRAINERS[] = {
    {.name = "clusters",
     .params = {"lr=1e-4..0.5:log", "wd=1e-6..1e-2:log", "dropout=0..0.6", "width=8..128:int:log",
                "batch=8..128:int:log", "optimiser=adam,sgd", "momentum=0..0.99 if optimiser=sgd",
                "beta2=0.9..0.999 if optimiser=adam"},
     .fixed = {.depth = 1},
     .epochs = 30,
     .cosine = true,
     .repeatable = true,
     .metric = METRIC_CROSS_ENTROPY,
     .best = 0.16392,
     .examples = 512,
     .inputs = PIXELS,
     .outputs = CLASSES,
     .draw = draw_clusters,
     .model = relu_network},
    {.name = "spirals",
     .params = {"lr=1e-3..3:log", "momentum=0..0.98", "width=4..48:int:log", "init=0.1..5:log",
                "batch=8..128:int:log", "decay=0.01..1:log"},
     .fixed = {.optimiser = OPTIMISER_SGD, .depth = 2},
     .epochs = 40,
     .metric = METRIC_CROSS_ENTROPY,
     .best = 0.02523,
     .examples = 384,
     .inputs = 2,
     .outputs = 3,
     .draw = draw_spirals,
     .model = tanh_network},
    {.name = "friedman",
     .params = {"lr=1e-4..0.3:log", "wd=1e-6..0.1:log", "l1=1e-6..1e-2:log", "width=8..64:int:log",
                "depth=1..3:int", "batch=8..128:int:log", "decay=0.01..1:log"},
     .fixed = {.optimiser = OPTIMISER_RMSPROP, .beta2 = 0.99},
     .epochs = 25,
     .repeatable = true,
     .metric = METRIC_SQUARED_ERROR,
     .unit = 25000,
     .best = 1694.6,
     .examples = 384,
     .inputs = 10,
     .outputs = 1,
     .draw = draw_friedman,
     .model = relu_network},
    {.name = "ratings",
     .params = {"lr=3e-3..3:log", "wd=1e-5..0.1:log", "embedding=2..32:int:log", "init=0.01..1:log",
                "momentum=0..0.95"},
     .fixed = {.optimiser = OPTIMISER_SGD, .batch = 32},
     .epochs = 20,
     .metric = METRIC_ROOT_SQUARED_ERROR,
     .best = 0.67466,
     .examples = 896,
     .inputs = 2,
     .outputs = 1,
     .draw = draw_ratings,
     .model = factorisation},
    {.name = "teacher",
     .params = {"lr=1e-4..0.3:log", "wd=1e-6..0.1:log", "dropout=0..0.5", "width=8..64:int:log",
                "depth=1..3:int", "batch=16..256:int:log", "warmup=0..0.2", "smoothing=0..0.3",
                "jitter=0..0.5"},
     .fixed = {.optimiser = OPTIMISER_ADAM, .beta2 = 0.999},
     .epochs = 50,
     .cosine = true,
     .metric = METRIC_PERCENT,
     .best = 78.711,
     .examples = 512,
     .inputs = FEATURES,
     .outputs = TEACHER_CLASSES,
     .draw = draw_taught,
     .model = relu_network},
    {.name = "text",
     .reported = true,
     .params = {"lr=1e-4..1:log", "optimiser=adam,sgd,rmsprop,adagrad", "wd=1e-6..0.03:log",
                "dropout=0..0.6", "embedding=2..16:int:log", "width=8..96:int:log",
                "batch=16..128:int:log"},
     .fixed = {.depth = 1, .beta2 = 0.99},
     .epochs = 30,
     .cosine = true,
     .repeatable = true,
     .metric = METRIC_PERPLEXITY,
     .best = 3.7253,
     .examples = 768,
     .inputs = CONTEXT,
     .outputs = LETTERS,
     .draw = draw_text,
     .model = language_model},
    {.name = "denoiser",
     .reported = true,
     .params = {"lr=1e-4..0.1:log", "wd=1e-7..1e-2:log", "width=8..96:int:log",
                "embedding=2..12:int", "init=0.1..3:log", "batch=8..128:int:log", "jitter=0..0.3",
                "decay=0.01..1:log"},
     .fixed = {.optimiser = OPTIMISER_ADAM, .depth = 1, .beta2 = 0.999},
     .epochs = 40,
     .metric = METRIC_SQUARED_ERROR,
     .best = 0.003946,
     .examples = 256,
     .inputs = SIGNAL,
     .outputs = SIGNAL,
     .draw = draw_bumps,
     .model = autoencoder},
    {.name = "motifs",
     .reported = true,
     .params = {"lr=1e-3..1:log", "momentum=0..0.98", "wd=1e-5..0.1:log", "width=4..48:int:log",
                "dropout=0..0.5", "batch=8..128:int:log"},
     .fixed = {.optimiser = OPTIMISER_SGD, .depth = 1},
     .epochs = 30,
     .cosine = true,
     .repeatable = true,
     .metric = METRIC_ACCURACY,
     .best = 0.9922,
     .examples = 384,
     .inputs = WINDOWS * MOTIF,
     .outputs = MOTIFS,
     .draw = draw_motifs,
     .model = convolution},
    {.name = "sums",
     .reported = true,
     .params = {"lr=1e-4..0.5:log", "clip=0.01..10:log", "width=4..32:int:log", "init=0.2..3:log",
                "batch=16..128:int:log", "beta2=0.8..0.999", "decay=0.01..1:log"},
     .fixed = {.optimiser = OPTIMISER_ADAM},
     .epochs = 25,
     .metric = METRIC_SQUARED_ERROR,
     .best = 0.006151,
     .examples = 384,
     .inputs = 2 * SEQUENCE,
     .outputs = 1,
     .draw = draw_sums,
     .model = recurrence},
    {.name = "topics",
     .reported = true,
     .params = {"lr=1e-3..10:log", "l1=1e-5..0.1:log", "wd=1e-5..1:log", "batch=4..128:int:log"},
     .fixed = {.optimiser = OPTIMISER_ADAGRAD},
     .epochs = 20,
     .repeatable = true,
     .metric = METRIC_CROSS_ENTROPY,
     .best = 0.22655,
     .examples = 256,
     .inputs = WORDS,
     .outputs = TOPICS,
     .draw = draw_documents,
     .model = relu_network},
    {.name = "parity",
     .reported = true,
     .params = {"lr=1e-3..1:log", "momentum=0..0.95", "wd=1e-5..0.03:log", "width=6..48:int:log",
                "depth=1..3:int", "init=0.3..3:log", "batch=16..128:int:log"},
     .fixed = {.optimiser = OPTIMISER_SGD},
     .epochs = 40,
     .cosine = true,
     .repeatable = true,
     .metric = METRIC_CROSS_ENTROPY,
     .best = 0.12558,
     .examples = 384,
     .inputs = 6,
     .outputs = 2,
     .draw = draw_parity,
     .model = relu_network},
};
