/* Trains a small network to tell two spirals apart: a command for cairn to tune.
 *
 *     cairn new spirals.cairn -p rate=1e-3..3:log -p width=4..64:int -p momentum=0..0.95 \
 *         --minimize loss --epochs 40
 *     cairn run spirals.cairn --budget 400 -- build/examples/spirals {rate} {width} {momentum}
 *
 * main() holds all that cairn asks of a program. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_WIDTH = 64, TRAINING = 1024, VALIDATION = 256, BATCH = 16, WHOLE_RUN = 40 };

typedef struct {
    double x, y;
    bool label;
} Sample;

/* A hidden unit's weights: tanh(x, y, bias), then its share of the output. */
enum { X, Y, BIAS, OUT, WEIGHTS };

/* Everything that training needs in order to go on exactly where it stopped. */
typedef struct {
    int epoch, width;
    unsigned short random[3];
    double weights[MAX_WIDTH][WEIGHTS], velocity[MAX_WIDTH][WEIGHTS];
} Checkpoint;

static void draw_samples(Sample *samples, int count) {
    unsigned short random[3] = {1, 2, 3};
    for (int i = 0; i < count; i++) {
        double radius = sqrt(erand48(random)), angle = 7 * radius + M_PI * (i % 2);
        samples[i].x = radius * cos(angle) + 0.2 * (erand48(random) - 0.5);
        samples[i].y = radius * sin(angle) + 0.2 * (erand48(random) - 0.5);
        samples[i].label = i % 2;
    }
}

static void initialise(Checkpoint *net, int width) {
    *net = (Checkpoint){.width = width, .random = {4, 5, 6}};
    for (int unit = 0; unit < width; unit++)
        for (int w = 0; w < WEIGHTS; w++)
            net->weights[unit][w] = (erand48(net->random) - 0.5) * (w == OUT ? 0.2 : 4);
}

/* The log-odds of the second spiral. */
static double forward(const Checkpoint *net, Sample sample, double *hidden) {
    double sum = 0;
    for (int unit = 0; unit < net->width; unit++) {
        const double *w = net->weights[unit];
        hidden[unit] = tanh(w[X] * sample.x + w[Y] * sample.y + w[BIAS]);
        sum += w[OUT] * hidden[unit];
    }
    return sum;
}

static void add_gradient(Checkpoint *net, Sample sample) {
    double hidden[MAX_WIDTH] = {0};
    double miss = (1 / (1 + exp(-forward(net, sample, hidden))) - sample.label) / BATCH;
    for (int unit = 0; unit < net->width; unit++) {
        double inner = miss * net->weights[unit][OUT] * (1 - hidden[unit] * hidden[unit]);
        double *velocity = net->velocity[unit];
        velocity[X] += inner * sample.x;
        velocity[Y] += inner * sample.y;
        velocity[BIAS] += inner;
        velocity[OUT] += miss * hidden[unit];
    }
}

static void train_epoch(Checkpoint *net, const Sample *samples, double rate, double momentum) {
    for (int step = 0; step < TRAINING / BATCH; step++) {
        for (int i = 0; i < BATCH; i++)
            add_gradient(net, samples[nrand48(net->random) % TRAINING]);
        for (int unit = 0; unit < net->width; unit++)
            for (int w = 0; w < WEIGHTS; w++) {
                net->weights[unit][w] -= rate * net->velocity[unit][w];
                net->velocity[unit][w] *= momentum;
            }
    }
    net->epoch++;
}

static double cross_entropy(const Checkpoint *net, const Sample *samples) {
    double sum = 0, hidden[MAX_WIDTH];
    for (int i = 0; i < VALIDATION; i++)
        sum += log1p(exp((samples[i].label ? -1 : 1) * forward(net, samples[i], hidden)));
    return sum / VALIDATION;
}

static bool load(Checkpoint *net, int width) {
    FILE *file = fopen("checkpoint", "rb");
    if (!file)
        return false;
    bool whole = fread(net, sizeof *net, 1, file) == 1;
    fclose(file);
    return whole && net->width == width;
}

/* Written, then renamed, so that an interruption never leaves half a checkpoint. */
static bool save(const Checkpoint *net) {
    FILE *file = fopen("checkpoint.new", "wb");
    if (!file)
        return false;
    bool whole = fwrite(net, sizeof *net, 1, file) == 1;
    return fclose(file) == 0 && whole && rename("checkpoint.new", "checkpoint") == 0;
}

int main(int argc, char **argv) {
    int width = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (width < 1 || width > MAX_WIDTH) {
        fprintf(stderr, "usage: spirals RATE WIDTH MOMENTUM, with WIDTH from 1 to %d\n", MAX_WIDTH);
        return 2;
    }
    double rate = strtod(argv[1], NULL), momentum = strtod(argv[3], NULL);
    static Sample samples[TRAINING + VALIDATION];
    draw_samples(samples, TRAINING + VALIDATION);

    /* 1. Go on from the checkpoint in the trial's own folder, if there is one. */
    const char *folder = getenv("CAIRN_DIR"), *stop = getenv("CAIRN_TO_EPOCH");
    bool keeps = folder && chdir(folder) == 0;
    static Checkpoint net;
    if (!keeps || !load(&net, width))
        initialise(&net, width);

    /* 2. Report each epoch at once, up to the one that cairn names. */
    for (long last = stop ? strtol(stop, NULL, 10) : WHOLE_RUN; net.epoch < last;) {
        train_epoch(&net, samples, rate, momentum);
        printf("cairn: epoch=%d loss=%.6g\n", net.epoch, cross_entropy(&net, samples + TRAINING));
        fflush(stdout);
    }

    /* 3. Save, and exit. */
    if (keeps && !save(&net)) {
        perror("checkpoint");
        return 1;
    }
    return 0;
}
