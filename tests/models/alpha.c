/* The α-PFN and the base PFN against the trainer's answers. */
#include "models/alpha/context.h"
#include "models/alpha/features.h"
#include "models/support/memory.h"
#include "tests/models/answers.h"

#include <criterion/criterion.h>
#include <math.h>

enum { QUERIES = 6 };
static const double TOLERANCE = 2e-3;

typedef struct {
    json_t *answers;
    const Regression *regression;
    const double *queries;
} Case;

static void for_each_case(NetworkSlot *slot, void (*check)(const Pfn *, const Case *)) {
    json_t *cases = answers_open("alpha-pfn");
    const Pfn *network = network_get(slot);
    cr_assert(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *answers = json_array_get(cases, i);
        Dataset data;
        double *cols = answer_numbers(answers, "input.cols", &data.width);
        double *y = answer_numbers(answers, "input.y", &data.count);
        double *x = answer_numbers(answers, "input.x", NULL);
        double *queries = answer_numbers(answers, "input.queries", NULL);
        data = (Dataset){.count = data.count,
                         .width = data.width,
                         .cols = cols,
                         .x = x,
                         .y = y,
                         .as_trained = true};
        Scales *scales = scales_infer(&network->kernels, &data);
        Regression *regression = regression_new(scales, &data);
        check(network, &(Case){answers, regression, queries});
        regression_free(regression);
        scales_free(scales);
        free(cols);
        free(x);
        free(y);
        free(queries);
    }
    json_decref(cases);
}

static void check_kernel_layers(const Pfn *network, const Case *c) {
    (void)network;
    json_t *expected = answer_at(c->answers, "kernel_layers");
    const Scales *scales = c->regression->scales;
    answer_expect_floats(expected, "log_weight", scales->log_weight, TOLERANCE);
    answer_expect_floats(expected, "log_noise", scales->log_noise, TOLERANCE);
    answer_expect_floats(expected, "log_trend", scales->log_trend, TOLERANCE);
    answer_expect_floats(expected, "odds", scales->odds, TOLERANCE);
    answer_expect(expected, "noise", &c->regression->noise, TOLERANCE);
    answer_expect(expected, "leader", &(double){c->regression->incumbent}, 0);

    double mean[QUERIES], spread[QUERIES];
    regression_predict(c->regression, c->queries, QUERIES, mean, spread);
    answer_expect(expected, "mean", mean, TOLERANCE);
    answer_expect(expected, "spread", spread, TOLERANCE);
    PointFeatures belief = regression_features(c->regression, c->queries, NULL, QUERIES, NULL);
    float features[QUERIES * POINT_FEATURES];
    for (int i = 0; i < COUNT_OF(features); i++)
        features[i] = belief.features[i % POINT_FEATURES * QUERIES + i / POINT_FEATURES];
    answer_expect_floats(expected, "features", features, TOLERANCE);
}

static void check_posterior(json_t *expected, const PfnOutput *said) {
    for (int noisy = 0; noisy < 2; noisy++) {
        double centre[QUERIES], scale[QUERIES], mean[QUERIES], entropy[QUERIES],
            log_mass[VALUE_BARS];
        for (int i = 0; i < QUERIES; i++) {
            const Bars *bars = noisy ? &said[i].y : &said[i].f;
            centre[i] = bars->centre;
            scale[i] = bars->scale;
            mean[i] = bars_mean(bars);
            entropy[i] = bars_entropy(bars);
        }
        for (int i = 0; i < VALUE_BARS; i++)
            log_mass[i] = logf((noisy ? said->y : said->f).mass[i]);
        json_t *bars = answer_at(expected, noisy ? "y" : "f");
        answer_expect(bars, "centre", centre, TOLERANCE);
        answer_expect(bars, "scale", scale, TOLERANCE);
        answer_expect(bars, "mean", mean, TOLERANCE);
        answer_expect(bars, "entropy", entropy, TOLERANCE);
        answer_expect(bars, "first_log_mass", log_mass, TOLERANCE);
    }
}

static void check_alpha(const Pfn *network, const Case *c) {
    Context *context = context_new(network, c->regression, c->regression->data.count, NULL);
    PfnOutput said[QUERIES];
    context_predict(context, c->queries, QUERIES, said);
    json_t *expected = answer_at(c->answers, "alpha_pfn");
    check_posterior(expected, said);
    double gains[QUERIES * GAIN_KINDS], headroom[HEADROOM_BARS];
    for (int i = 0; i < COUNT_OF(gains); i++)
        gains[i] = gain_mean(said[i / GAIN_KINDS].gains[i % GAIN_KINDS]);
    for (int i = 0; i < HEADROOM_BARS; i++)
        headroom[i] = logf(context_headroom(context)[i]);
    answer_expect(expected, "pes_mes_jes", gains, TOLERANCE);
    answer_expect(expected, "headroom_log_mass", headroom, TOLERANCE);
    context_free(context);
}

static void check_base(const Pfn *network, const Case *c) {
    static const char *const TOLD[] = {"base_pfn.neither", "base_pfn.x", "base_pfn.f",
                                       "base_pfn.both"};
    double *x = answer_numbers(c->answers, "input.optimum_x", NULL);
    double f = json_number_value(answer_at(c->answers, "input.optimum_f"));
    for (int told = 0; told < COUNT_OF(TOLD); told++) {
        Optimum optimum = {told & 1 ? x : NULL, told & 2 ? f : NAN};
        Context *context = context_new(network, c->regression, c->regression->data.count, &optimum);
        PfnOutput said[QUERIES];
        context_predict(context, c->queries, QUERIES, said);
        check_posterior(answer_at(c->answers, TOLD[told]), said);
        context_free(context);
    }
    free(x);
}

TestSuite(answers_alpha, .timeout = 300);

Test(answers_alpha, kernel_layers) {
    for_each_case(&ALPHA_PFN_SLOT, check_kernel_layers);
}

Test(answers_alpha, alpha_pfn) {
    for_each_case(&ALPHA_PFN_SLOT, check_alpha);
}

Test(answers_alpha, base_pfn) {
    for_each_case(&BASE_PFN_SLOT, check_base);
}
