/* How like the public curves are those from the diffusion model, and from a parametric prior. */
#include "models/dabo/drawn_task.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/curve_tasks.h"
#include "tests/bench/parametric_curves.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = GRID_POINTS, PER_TASK = 8, CURVES = 1024, CONFIGS = 192, DIMS = 6 };
enum { REAL, OTHER_REAL, DIFFUSION, PARAMETRIC, SOURCES };

void dsyev_(const char *job, const char *triangle, const int *n, double *a, const int *stride,
            double *values, double *work, const int *room, int *status);

typedef struct {
    float y[CURVES][N];
} Sample;

static void covariance(const Sample *sample, double *mean, double *matrix) {
    for (int i = 0; i < CURVES; i++)
        for (int j = 0; j < N; j++)
            mean[j] += sample->y[i][j] / CURVES;
    for (int i = 0; i < CURVES; i++)
        for (int j = 0; j < N * N; j++)
            matrix[j] +=
                (sample->y[i][j / N] - mean[j / N]) * (sample->y[i][j % N] - mean[j % N]) / CURVES;
}

/* Leaves the eigenvectors in the rows. */
static void eigenvalues(double *matrix, double *values) {
    double work[3 * N];
    int n = N, room = COUNT_OF(work), status;
    dsyev_("V", "U", &n, matrix, &n, values, work, &room, &status);
}

static double frechet_distance(const Sample *first, const Sample *second) {
    double mean[2][N] = {0}, a[N * N] = {0}, b[N * N] = {0}, half[N * N], values[N], sum = 0;
    covariance(first, mean[0], a);
    covariance(second, mean[1], b);
    for (int j = 0; j < N; j++)
        sum += square(mean[0][j] - mean[1][j]) + a[j * N + j] + b[j * N + j];
    /* With A = RᵀR, the product AB has the eigenvalues of the symmetric RBRᵀ. */
    eigenvalues(a, values);
    for (int j = 0; j < N * N; j++)
        a[j] *= sqrt(fmax(values[j / N], 0));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, b, N, 0, half, N);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, N, N, N, 1, half, N, a, N, 0, b, N);
    eigenvalues(b, values);
    for (int j = 0; j < N; j++)
        sum -= 2 * sqrt(fmax(values[j], 0));
    return sqrt(fmax(sum, 0));
}

static double apart(const float *a, const float *b) {
    double sum = 0;
    for (int j = 0; j < N; j++)
        sum += square(a[j] - b[j]);
    return sum;
}

static double mean_kernel(const Sample *a, const Sample *b, double width) {
    double sum = 0;
    for (int i = 0; i < CURVES; i++)
        for (int k = 0; k < CURVES; k++)
            sum += i == k ? 0 : exp(-apart(a->y[i], b->y[k]) / width);
    return sum / CURVES / (CURVES - 1);
}

/* With a Gaussian kernel as wide as the median distance between real curves. */
static double mean_discrepancy(const Sample *real, const Sample *other) {
    double squares[CURVES - 1];
    for (int i = 0; i < CURVES - 1; i++)
        squares[i] = apart(real->y[i], real->y[i + 1]);
    double width = 2 * bench_median(squares, CURVES - 1);
    return sqrt(fmax(mean_kernel(real, real, width) + mean_kernel(other, other, width) -
                         2 * mean_kernel(real, other, width),
                     0));
}

static void draw_real(const CurveTask *tasks, int count, Random *random, Sample *sample) {
    for (int i = 0; i < CURVES; i++) {
        const CurveTask *task = &tasks[random_below(random, count)];
        int row = random_below(random, task->setup.candidate_count);
        for (int j = 0; j < N; j++)
            sample->y[i][j] = curve_task_score(task, task->losses[row * N + j]);
    }
}

/* Neither prior is told anything of the public tasks. */
static void draw_priors(Random *random, Sample *diffusion, Sample *parametric) {
    for (int i = 0; i < CURVES; i += PER_TASK) {
        int profile = random_below(random, DIFFUSION_PROFILES);
        DrawnTask task = drawn_task_new(random, profile, CONFIGS, DIMS);
        drawn_task_curves(&task, 0, PER_TASK, DDIM_STEPS, (float *)(diffusion->y + i));
        float all[CONFIGS * N];
        parametric_curves(&task.landscape, random, all);
        for (int j = 0; j < PER_TASK * N; j++)
            parametric->y[i + j / N][j % N] = all[j];
        drawn_task_free(&task);
    }
}

static void print_distances(const char *view, const Sample *samples) {
    static const char *const NAMES[] = {"", "other public curves", "diffusion", "parametric"};
    for (int source = OTHER_REAL; source < SOURCES; source++)
        printf("| %s | %s | %.3f | %.3f |\n", view, NAMES[source],
               frechet_distance(&samples[REAL], &samples[source]),
               mean_discrepancy(&samples[REAL], &samples[source]));
}

BENCHMARK(fidelity, "distance from the public curves to those of each prior") {
    int count;
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    Sample *samples = allocate(SOURCES, sizeof *samples);
    Random random = random_seeded(1, 0);
    draw_real(tasks, count, &random, &samples[REAL]);
    draw_real(tasks, count, &random, &samples[OTHER_REAL]);
    draw_priors(&random, &samples[DIFFUSION], &samples[PARAMETRIC]);
    printf("| %d curves | From | Fréchet distance | MMD |\n| --- | --- | --- | --- |\n", CURVES);
    print_distances("As they are", samples);
    for (int i = 0; i < SOURCES * CURVES; i++) {
        float *y = samples[i / CURVES].y[i % CURVES];
        for (int j = 0; j < N; j++)
            y[j] -= y[N - 1];
    }
    print_distances("Less their last value", samples);
    free(samples);
    curve_tasks_free(tasks, count);
}
