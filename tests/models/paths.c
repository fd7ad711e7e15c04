#include "models/alpha/paths.h"
#include "models/support/stats.h"

#include <criterion/criterion.h>
#include <math.h>

enum { COUNT = 14, WIDTH = 2, QUERIES = 8, DRAWS = 1500 };

TestSuite(paths, .timeout = 300);

/* `kernel` gets every vote, or none does if it is negative. */
static void expect_moments(int kernel, double noise) {
    static const double COLS[WIDTH] = {1, 1};
    Random random = random_seeded(1, 0);
    double x[COUNT][WIDTH], y[COUNT], queries[QUERIES][WIDTH];
    for (int i = 0; i < COUNT; i++) {
        for (int d = 0; d < WIDTH; d++)
            x[i][d] = random_uniform(&random);
        y[i] = sin(6 * x[i][0]) + 2 * x[i][1] - 1 + noise * random_normal(&random);
    }
    /* From an observation itself to well outside the cube, where the trend takes over. */
    for (int q = 0; q < QUERIES; q++)
        for (int d = 0; d < WIDTH; d++)
            queries[q][d] = x[q][d] + 0.004 * q * q * q;
    Dataset data = {.count = COUNT, .width = WIDTH, .cols = COLS, .x = *x, .y = y};
    const Pfn *network = network_get(&BASE_PFN_SLOT);
    Scales *scales = scales_infer(&network->kernels, &data);
    Regression *regression = regression_new(scales, &data);
    for (int k = 0; kernel >= 0 && k < KERNELS; k++)
        regression->kernels[k].probability = k == kernel;
    static double drawn[QUERIES][DRAWS];
    double mean[QUERIES], spread[QUERIES], values[QUERIES];
    for (int i = 0; i < DRAWS; i++) {
        Path *path = path_new(regression, &random);
        path_values(path, *queries, QUERIES, values);
        for (int q = 0; q < QUERIES; q++)
            drawn[q][i] = values[q];
        path_free(path);
    }
    regression_predict(regression, *queries, QUERIES, mean, spread);
    for (int q = 0; q < QUERIES; q++) {
        cr_expect_float_eq(mean_of(drawn[q], DRAWS), mean[q], 4 * spread[q] / sqrt(DRAWS),
                           "kernel %d, query %d", kernel, q);
        double ratio = deviation_of(drawn[q], DRAWS) / spread[q];
        cr_expect_float_eq(ratio, 1, 0.08, "kernel %d, query %d: %g", kernel, q, ratio);
    }
    regression_free(regression);
    scales_free(scales);
}

Test(paths, each_kernels_draws_have_its_mean_and_spread) {
    for (int kernel = 0; kernel < KERNELS; kernel++)
        expect_moments(kernel, 0);
}

Test(paths, draws_have_the_pooled_mean_and_spread_under_noise) {
    expect_moments(-1, 0.3);
}
