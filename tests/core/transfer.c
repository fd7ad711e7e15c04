/* A surrogate that learns from sources. */
#include "core/surrogate/surrogate.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCES = 3, PROBES = 200 };

static Setup setup;
static Encoding *encoding;
static Observations own = {.width = 2}, sources[SOURCES];
static Surrogate *model;
static Random generator;
static double probes[PROBES][2];

/* Its peak, 80, is at (0.7, 0.3). */
static double hill(const double *x) {
    return 20 + 60 * exp(-6 * (square(x[0] - 0.7) + square(x[1] - 0.3)));
}

static double in_other_units(const double *x) {
    return 5 + hill(x) / 1000;
}

static double unrelated(const double *x) {
    return 50 + 20 * sin(11 * x[0]) * cos(9 * x[1]);
}

static double upside_down(const double *x) {
    return 100 - hill(x);
}

static void observe(Observations *observations, double (*function)(const double *), int count) {
    observations->width = 2;
    for (int i = 0; i < count; i++) {
        double x[] = {random_uniform(&generator), random_uniform(&generator)};
        observations_add(observations, x, function(x), observations->count + 1);
    }
}

static void fit(void) {
    surrogate_free(model);
    FitOptions options = {.preference.sign = 1, .sources = sources, .source_count = SOURCES};
    model = surrogate_fit(encoding, &own, options);
}

static void begin(void) {
    cr_assert(loop_setup(&setup, "a=0..1;b=0..1", NULL, &(Error){0}));
    encoding = encoding_new(&setup.space);
    generator = random_seeded(1, 0);
    for (int i = 0; i < 2 * PROBES; i++)
        probes[i / 2][i % 2] = random_uniform(&generator);
}

static void end(void) {
    surrogate_free(model);
    observations_free(&own);
    for (int s = 0; s < SOURCES; s++)
        observations_free(&sources[s]);
    encoding_free(encoding);
    setup_free(&setup);
}

TestSuite(transfer, .init = begin, .fini = end, .timeout = 300);

/* Of the predictions of the hill: the root mean square error, and the share in their 90% ranges. */
static double error_on_hill(double *coverage) {
    double error = 0;
    *coverage = 0;
    for (int i = 0; i < PROBES; i++) {
        PfnOutput output;
        surrogate_predict(model, probes[i], 1, &output);
        double above = bars_above(&output.y, surrogate_to_standard(model, hill(probes[i])));
        error += square(surrogate_to_user(model, bars_mean(&output.f)) - hill(probes[i])) / PROBES;
        *coverage += (fabs(above - 0.5) <= 0.45) / (double)PROBES;
    }
    return sqrt(error);
}

static const double *most_promising(void) {
    double means[PROBES];
    int order[PROBES];
    surrogate_moments(model, *probes, PROBES, means, NULL);
    order_descending(means, PROBES, order);
    return probes[order[0]];
}

Test(transfer, points_to_the_peak_with_honest_ranges_from_no_results_on) {
    observe(&sources[1], hill, 30);
    for (int count = 0; count <= 6; count++, observe(&own, hill, 1)) {
        fit();
        double coverage;
        cr_expect_lt(error_on_hill(&coverage), 15, "with %d", count);
        cr_expect_gt(hill(most_promising()), 72, "with %d", count);
        cr_expect_geq(coverage, 0.8, "with %d", count);
        cr_expect_eq(surrogate_observations(model)->count, count);
        cr_expect_gt(hill(surrogate_leads(model)->points), 70);
    }
}

Test(transfer, trusts_the_source_that_the_results_bear_out_whatever_its_units) {
    observe(&sources[0], unrelated, 40);
    observe(&sources[1], in_other_units, 40);
    observe(&sources[2], upside_down, 40);
    observe(&own, hill, 8);
    fit();
    cr_expect_gt(surrogate_source_weight(model, 1), 0.7);
    cr_expect_lt(surrogate_source_weight(model, 0), 0.1);
    cr_expect_lt(surrogate_source_weight(model, 2), 0.1);
    double shifts[SOURCES], coverage;
    double sizes[SOURCES] = {0};
    for (int i = 0; i < PROBES; i++) {
        surrogate_source_shifts(model, probes[i], shifts);
        for (int s = 0; s < SOURCES; s++)
            sizes[s] += fabs(shifts[s]) / PROBES;
    }
    cr_expect_gt(sizes[1], 5 * (sizes[0] + sizes[2]));
    surrogate_source_shifts(model, own.points, shifts);
    cr_expect_float_eq(shifts[1], 0, 0.02);
    cr_expect_lt(error_on_hill(&coverage), 3);
    cr_expect_geq(coverage, 0.8);
}

Test(transfer, a_misleading_source_fades) {
    observe(&sources[0], upside_down, 40);
    observe(&own, hill, 12);
    fit();
    cr_expect_lt(surrogate_source_weight(model, 0), 0.1);
    cr_expect_gt(hill(most_promising()), 65);
}

Test(transfer, one_result_in_other_units_widens_the_ranges) {
    observe(&sources[0], in_other_units, 30);
    observations_add(&own, (double[]){0.4, 0.3}, hill((double[]){0.4, 0.3}), 1);
    fit();
    double coverage;
    error_on_hill(&coverage);
    cr_expect_geq(coverage, 0.8);
}

Test(transfer, a_source_that_lacks_a_parameter_speaks_for_all_its_values) {
    observe(&sources[0], hill, 60);
    for (int i = 0; i < sources[0].count; i++)
        sources[0].points[2 * i + 1] = NAN;
    fit();
    double means[3];
    surrogate_moments(model, (double[]){0.7, 0, 0.7, 1, 0.1, 0.5}, 3, means, NULL);
    cr_expect_float_eq(means[0], means[1], 1e-6);
    cr_expect_gt(means[0], means[2] + 0.3);
}

Test(transfer, sources_with_nothing_to_teach_change_nothing) {
    sources[1].width = sources[2].width = 2;
    for (int i = 0; i < 4; i++) {
        observations_add(&sources[1], probes[i], 7, i);
        observations_add(&sources[2], (double[]){NAN, 0.5}, i, i);
    }
    fit();
    cr_expect_null(model);
    observe(&own, hill, 6);
    fit();
    Surrogate *cold = surrogate_fit(encoding, &own, (FitOptions){.preference.sign = 1});
    cr_expect_not(surrogate_has_sources(model));
    cr_expect_eq(surrogate_best_fitted(model), surrogate_best_fitted(cold));
    surrogate_free(cold);
}

Test(transfer, samples_and_conditioning_agree_with_the_moments) {
    enum { DRAWS = 400 };
    observe(&sources[0], hill, 15);
    observe(&sources[1], unrelated, 15);
    for (int count = 0; count <= 4; count += 2, observe(&own, hill, 2)) {
        fit();
        double values[DRAWS], mean, spread, after[2];
        surrogate_moments(model, probes[0], 1, &mean, &spread);
        for (int i = 0; i < DRAWS; i++) {
            SampledFunction *function = surrogate_sample(model, &generator);
            sampled_function_values(function, probes[0], 1, &values[i]);
            sampled_function_free(function);
        }
        cr_expect_float_eq(mean_of(values, DRAWS), mean, 0.2 * spread);
        cr_expect_float_eq(deviation_of(values, DRAWS), spread, 0.2 * spread);
        Surrogate *pending = surrogate_condition(model, probes[0], &(double){INFINITY}, 1);
        surrogate_moments(pending, probes[0], 1, &after[0], &after[1]);
        cr_expect_float_eq(after[0], mean, 0.1 * spread);
        cr_expect_lt(after[1], 0.6 * spread);
        surrogate_free(pending);
        Surrogate *told = surrogate_condition_on_optimum(model, (double[]){0.7, 0.3}, 90);
        PfnOutput output;
        surrogate_predict(told, (double[]){0.701, 0.3}, 1, &output);
        cr_expect_float_eq(surrogate_to_user(model, bars_mean(&output.f)), 90, 4);
        surrogate_free(told);
    }
}

Test(transfer, holds_a_result_out_of_the_weights_too) {
    observe(&sources[0], hill, 30);
    observe(&own, hill, 10);
    fit();
    HeldOut *held_out = surrogate_hold_out(model);
    int covered = 0;
    for (int i = 0; i < own.count; i++) {
        covered += held_out[i].low <= own.values[i] && own.values[i] <= held_out[i].high;
        cr_expect_float_eq(held_out[i].predicted, own.values[i], 8);
    }
    cr_expect_geq(covered, 8);
    free(held_out);
}

static double bowl(const double *x) {
    return 90 - 200 * square(x[0] - 0.7) + 10 * x[1];
}

static double dome(const double *x) {
    return -bowl(x);
}

Test(transfer, exact_results_tell_a_source_from_its_opposite) {
    observe(&sources[0], bowl, 30);
    observe(&sources[1], dome, 31);
    observe(&own, bowl, 12);
    fit();
    cr_expect_gt(surrogate_source_weight(model, 0), 0.6, "%g", surrogate_source_weight(model, 0));
    cr_expect_lt(surrogate_source_weight(model, 1), 0.1);
}

static double noise(const double *x) {
    return (double)(mix_bits((uint64_t)(1e9 * x[0])) % 100);
}

static double faint_hill(const double *x) {
    return hill(x) + 0.6 * noise(x);
}

Test(transfer, a_source_that_is_only_noise_is_not_trusted_to_begin_with) {
    observe(&sources[0], noise, 30);
    fit();
    cr_expect_lt(surrogate_trust(model), 0.1);
    observe(&sources[1], hill, 30);
    fit();
    cr_expect_lt(surrogate_source_weight(model, 0), 0.05);
    cr_expect_gt(surrogate_source_weight(model, 1), 0.4);
}

Test(transfer, a_faint_pattern_is_believed_once_other_sources_show_it_too) {
    double alone = 0, together = 0;
    for (int round = 0; round < 10; round++) {
        for (int s = 0; s < SOURCES; s++)
            observations_free(&sources[s]);
        memset(sources, 0, sizeof sources);
        observe(&sources[0], faint_hill, 16);
        fit();
        alone += surrogate_trust(model);
        observe(&sources[1], faint_hill, 16);
        observe(&sources[2], faint_hill, 16);
        fit();
        together += surrogate_trust(model);
    }
    cr_expect_gt(together, 1.4 * alone, "%g against %g", together, alone);
}

/* Doubt about the outcome's scale must not pass for a hope that the sources are upside down. */
Test(transfer, two_good_results_give_the_sources_worst_point_no_chance) {
    for (int s = 0; s < SOURCES; s++)
        observe(&sources[s], hill, 30);
    observations_add(&own, (double[]){0.7, 0.3}, 120, 1);
    observations_add(&own, (double[]){0.6, 0.4}, 105, 2);
    fit();
    double mean, spread;
    surrogate_moments(model, (double[]){0.1, 0.9}, 1, &mean, &spread);
    cr_expect_gt((surrogate_best_fitted(model) - mean) / spread, 1.7, "%g ± %g", mean, spread);
}

/* The 90% range of the outcome at a point. */
static void range_at(const double *point, double *low, double *high) {
    PfnOutput output;
    surrogate_predict(model, point, 1, &output);
    *low = surrogate_to_user(model, bars_quantile(&output.f, 0.05));
    *high = surrogate_to_user(model, bars_quantile(&output.f, 0.95));
}

/* From 10 to 94, and nearly level along b. */
static double ridge(const double *x) {
    return 10 + 80 * exp(-8 * square(x[0] - 0.6)) + 4 * x[1];
}

Test(transfer, a_first_batch_of_like_results_leaves_the_scale_to_the_sources) {
    observe(&sources[0], ridge, 20);
    for (int closer = 0; closer < 4; closer++) {
        double step = 0.2 / pow(5, closer);
        observations_free(&own);
        own = (Observations){.width = 2};
        for (int i = 0; i < 3; i++) {
            double x[] = {0.33, 1 - i * step};
            observations_add(&own, x, ridge(x), i + 1);
        }
        fit();
        for (int i = 0; i < 4; i++) {
            double x[] = {0.3 * i, 0.5}, low, high;
            range_at(x, &low, &high);
            cr_expect(low < ridge(x) && ridge(x) < high, "%g apart: %g is not in %g to %g", step,
                      ridge(x), low, high);
        }
    }
}

Test(transfer, one_result_that_a_source_foresaw_keeps_the_ranges_to_its_scale) {
    observe(&sources[0], ridge, 30);
    double best[] = {0.6, 1}, worst[] = {0, 0}, low, high;
    observations_add(&own, best, ridge(best), 1);
    fit();
    range_at(worst, &low, &high);
    cr_expect(low < ridge(worst) && ridge(worst) < high, "%g to %g", low, high);
    cr_expect_lt(high - low, 1.4 * (ridge(best) - ridge(worst)), "%g to %g", low, high);
}
