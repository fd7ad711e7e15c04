#include "models/dabo/da_pfn.h"
#include "models/dabo/drawn_task.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/models/answers.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(answers_dabo, .timeout = 300);
TestSuite(dabo, .timeout = 300);

enum { MOST = 16, ASKED = 3 };

/* Fills `out`, which holds `room`, and gives the count. */
static int read_floats(json_t *answers, const char *path, float *out, int room) {
    int count;
    double *numbers = answer_numbers(answers, path, &count);
    cr_assert_leq(count, room);
    for (int i = 0; i < count; i++)
        out[i] = numbers[i];
    free(numbers);
    return count;
}

static void check_forecasts(json_t *answers, const CurveToken *tokens, int total) {
    float asked[MOST * ASKED], above[MOST * ASKED];
    float parts[3][MOST * ASKED * FORECAST_COMPONENTS];
    read_floats(answers, "input.asked", asked, COUNT_OF(asked));
    for (int i = 0; i < total * ASKED; i++) {
        Forecast said;
        da_pfn_forecast(&(CurveQuery){&tokens[i / ASKED], (int)asked[i]}, 1, &said);
        above[i] = forecast_above(&said, tokens[0].best);
        for (int k = 0; k < FORECAST_COMPONENTS; k++) {
            parts[0][i * FORECAST_COMPONENTS + k] = logf(said.weight[k]);
            parts[1][i * FORECAST_COMPONENTS + k] = said.centre[k];
            parts[2][i * FORECAST_COMPONENTS + k] = logf(said.scale[k]);
        }
    }
    /* Freshly trained weights differ from run to run, and may be worse conditioned. */
    double tolerance = getenv("CAIRN_TEST_WEIGHTS") ? 2e-3 : 2e-4;
    answer_expect_floats(answers, "forecast.log_weight", parts[0], tolerance);
    answer_expect_floats(answers, "forecast.centre", parts[1], tolerance);
    answer_expect_floats(answers, "forecast.log_scale", parts[2], tolerance);
    answer_expect_floats(answers, "forecast.above_best", above, tolerance);
}

static void check_case(json_t *answers) {
    float x[MOST * 16], y[MOST * GRID_POINTS], lengths[MOST], epochs = 0;
    int total = read_floats(answers, "input.length", lengths, MOST), length[MOST], count = 0;
    int dims = read_floats(answers, "input.x", x, COUNT_OF(x)) / total;
    read_floats(answers, "input.y", y, COUNT_OF(y));
    read_floats(answers, "input.epochs", &epochs, 1);
    for (int i = 0; i < total; i++) {
        length[i] = (int)lengths[i];
        count += length[i] > 0;
    }
    Curves started = {count, dims, x, y, length};
    Curves fresh = {total - count, dims, x + count * dims, y + count * GRID_POINTS, length + count};
    CurveToken tokens[MOST];
    CurveContext *context = da_pfn_fit(&started, (int)epochs, tokens);
    da_pfn_read(context, &fresh, tokens + count);
    da_pfn_free(context);

    float features[MOST][DIFFICULTY_FEATURES], scores[MOST][DIFFICULTY_LEVELS];
    for (int i = 0; i < total; i++) {
        memcpy(features[i], tokens[i].difficulty.features, sizeof features[i]);
        memcpy(scores[i], tokens[i].difficulty.scores, sizeof scores[i]);
    }
    answer_expect_floats(answers, "features", (float *)features, 1e-4);
    answer_expect_floats(answers, "scores", (float *)scores, 1e-3);
    check_forecasts(answers, tokens, total);
}

Test(answers_dabo, da_pfn_matches_the_trainer) {
    json_t *cases = answers_open("da-pfn");
    cr_assert_gt(json_array_size(cases), 0);
    for (size_t i = 0; i < json_array_size(cases); i++)
        check_case(json_array_get(cases, i));
    json_decref(cases);
}

Test(answers_dabo, diffusion_matches_the_trainer) {
    json_t *answers = answers_open("curve-diffusion");
    float x[MOST * 3], level[MOST], configs[MOST * CONFIG_CONDITIONS], index = 0;
    float shapes[ASKED * SHAPE_POINTS], v[ASKED * SHAPE_POINTS];
    int count = read_floats(answers, "input.level", level, MOST);
    Curves points = {count, read_floats(answers, "input.x", x, COUNT_OF(x)) / count, x};
    read_floats(answers, "input.noise", shapes, COUNT_OF(shapes));
    read_floats(answers, "input.profile", &index, 1);
    for (int i = 0; i < count; i++) {
        float rank = 0;
        for (int other = 0; other < count; other++)
            rank += level[other] < level[i];
        config_condition(&points, level, i, rank / (count - 1), configs + i * CONFIG_CONDITIONS);
    }
    answer_expect_floats(answers, "config_condition", configs, 1e-3);

    const float *profile = diffusion_profile((int)index);
    diffusion_predict(profile, configs, shapes, ASKED, 400, v);
    answer_expect_floats(answers, "v_at_step_400", v, 1e-3);
    /* One alone and two together, since the two ways differ in their loops. */
    diffusion_denoise(profile, configs, shapes, 1, DDIM_STEPS);
    diffusion_denoise(profile, configs + CONFIG_CONDITIONS, shapes + SHAPE_POINTS, 2, DDIM_STEPS);
    answer_expect_floats(answers, "shape_after_50_steps", shapes, 2e-3);
    json_decref(answers);
}

static double plain_warping(const float *a, int n, const float *b, int m) {
    double cost[GRID_POINTS + 1][GRID_POINTS + 1] = {0};
    for (int i = 0; i <= n; i++)
        for (int j = !i; j <= m; j++)
            cost[i][j] = !i || !j
                             ? INFINITY
                             : fabsf(a[i - 1] - b[j - 1]) +
                                   fmin(cost[i - 1][j - 1], fmin(cost[i - 1][j], cost[i][j - 1]));
    return cost[n][m] / max_int(n, m);
}

Test(dabo, warping_equals_the_textbook_recurrence) {
    enum { COUNT = 70 };
    Random random = random_seeded(1, 0);
    float y[COUNT][GRID_POINTS];
    int length[COUNT];
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        length[i] = 1 + random_below(&random, GRID_POINTS);
        for (int j = 0; j < GRID_POINTS; j++)
            y[i][j] = j < length[i] ? random_uniform(&random) : NAN;
        for (int other = 0; other < i; other++)
            sum += plain_warping(y[i], length[i], y[other], length[other]);
    }
    Curves curves = {.count = COUNT, .y = (float *)y, .length = length};
    cr_expect_float_eq(mean_warping_distance(&curves), 2 * sum / COUNT / (COUNT - 1), 1e-6);
}

Test(dabo, a_forecast_agrees_with_its_own_bars) {
    Forecast said = {.count = 3,
                     .weight = {0.5f, 0.3f, 0.2f},
                     .centre = {0.4f, 0.98f, -0.1f},
                     .scale = {0.03f, 0.05f, 0.1f}};
    double mean = 0, excess = 0, above = 0;
    for (int bar = 0; bar < FORECAST_BARS; bar++) {
        double value = (bar + 0.5) / FORECAST_BARS;
        double mass = (bar ? forecast_above(&said, (double)bar / FORECAST_BARS) : 1) -
                      forecast_above(&said, (bar + 1.0) / FORECAST_BARS);
        mean += mass * value;
        excess += mass * fmax(value - 0.45, 0);
        above += mass * (value > 0.45);
    }
    cr_expect_float_eq(forecast_mean(&said), mean, 2e-4);
    cr_expect_float_eq(forecast_excess(&said, 0.45), excess, 2e-4);
    cr_expect_float_eq(forecast_above(&said, 0.45), above, 1e-5);
    cr_expect_float_eq(forecast_quantile(&said, 1 - above), 0.45, 1e-5);
    cr_expect_eq(forecast_above(&said, 1), 0);
}

Test(dabo, drawn_curves_end_near_their_levels) {
    enum { COUNT = 8 };
    Random random = random_seeded(2, 0);
    DrawnTask task = drawn_task_new(&random, profile_by_difficulty(5, 0), 64, 3);
    float y[COUNT * GRID_POINTS];
    drawn_task_curves(&task, 0, COUNT, 10, y);
    for (int i = 0; i < COUNT; i++)
        cr_expect_float_eq(y[(i + 1) * GRID_POINTS - 3], task.level[i], 0.05);
    drawn_task_free(&task);
}
