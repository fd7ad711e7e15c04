/* The surrogate's five operations, on observations that belong to no study. */
#include "core/surrogate/surrogate.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static Setup setup;
static Encoding *encoding;
static Observations observations = {.width = 1};
static Surrogate *model;

/* A bowl with its bottom, 100, at 63, and no observation between 50 and 80. */
static double bowl(double x) {
    return 100 + square(x - 63) / 10;
}

static void begin(void) {
    static const double PLACES[] = {20, 28, 35, 44, 50, 80, 86, 93, 100};
    cr_assert(loop_setup(&setup, "x=20..100", NULL, &(Error){0}));
    encoding = encoding_new(&setup.space);
    for (int i = 0; i < 9; i++)
        observations_add(&observations, &PLACES[i], bowl(PLACES[i]), 900 - i);
    model = surrogate_fit(encoding, &observations, (FitOptions){.preference.sign = -1});
}

static void end(void) {
    surrogate_free(model);
    observations_free(&observations);
    encoding_free(encoding);
    setup_free(&setup);
}

TestSuite(surrogate, .init = begin, .fini = end, .timeout = 300);

static double spread_at(const Surrogate *surrogate, double x) {
    double mean, spread;
    surrogate_moments(surrogate, &x, 1, &mean, &spread);
    return spread;
}

Test(surrogate, predicts_between_its_observations) {
    double x = 63, mean;
    PfnOutput output;
    surrogate_moments(model, &x, 1, &mean, NULL);
    surrogate_predict(model, &x, 1, &output);
    cr_expect_float_eq(surrogate_to_user(model, mean), 100, 5);
    cr_expect_float_eq(surrogate_to_user(model, bars_mean(&output.f)), 100, 5);
    cr_expect_gt(mean, surrogate_best_fitted(model), "less is better");
}

Test(surrogate, conditioning_removes_doubt_there_and_leaves_the_base_alone) {
    double x = 65, most = INFINITY, before = spread_at(model, x);
    Surrogate *conditioned = surrogate_condition(model, &x, &most, 1);
    cr_expect_lt(spread_at(conditioned, x), 0.7 * before);
    cr_expect_eq(surrogate_size(conditioned), 10);
    for (int i = 0; i < 9; i++)
        cr_expect_float_eq(surrogate_fitted(conditioned)[i], surrogate_fitted(model)[i], 0.02);
    surrogate_free(conditioned);
    cr_expect_eq(spread_at(model, x), before);
}

Test(surrogate, holds_out_each_observation_under_its_own_id) {
    HeldOut *held_out = surrogate_hold_out(model);
    for (int i = 0; i < 9; i++) {
        cr_expect_eq(held_out[i].trial, 892 + i);
        cr_expect_eq(held_out[i].measured, observations.values[8 - i]);
        cr_expect(held_out[i].low < held_out[i].predicted &&
                  held_out[i].predicted < held_out[i].high);
        cr_expect_float_eq(held_out[i].predicted, held_out[i].measured, 20);
    }
    free(held_out);
}

Test(surrogate, sampled_functions_have_the_posteriors_moments) {
    enum { SAMPLES = 400 };
    Random random = random_seeded(1, 0);
    double x = 63, values[SAMPLES], mean, spread;
    for (int i = 0; i < SAMPLES; i++) {
        SampledFunction *function = surrogate_sample(model, &random);
        sampled_function_values(function, &x, 1, &values[i]);
        sampled_function_free(function);
    }
    surrogate_moments(model, &x, 1, &mean, &spread);
    cr_expect_float_eq(mean_of(values, SAMPLES), mean, 0.2 * spread);
    cr_expect_float_eq(deviation_of(values, SAMPLES), spread, 0.25 * spread);
}

Test(surrogate, a_local_model_covers_only_its_trust_region) {
    Surrogate *local = surrogate_fit_local(model, &observations, (double[]){80});
    cr_assert(local && surrogate_is_local(local));
    cr_expect(surrogate_covers(local, (double[]){70}));
    cr_expect_not(surrogate_covers(local, (double[]){25}));
    cr_expect(surrogate_covers(model, (double[]){25}));
    surrogate_free(local);
}

static Surrogate *fit_with_noise(double noise) {
    return surrogate_fit(
        encoding, &observations,
        (FitOptions){.preference.sign = -1, .keep_shape = true, .has_noise = true, .noise = noise});
}

static double users_noise(const Surrogate *surrogate) {
    return surrogate_to_user(surrogate, 0) -
           surrogate_to_user(surrogate, surrogate_noise(surrogate));
}

Test(surrogate, heeds_a_known_noise) {
    for (int noise = 2; noise <= 32; noise *= 4) {
        Surrogate *noisy = fit_with_noise(noise);
        cr_expect_float_eq(users_noise(noisy), noise, 0.1 * noise);
        surrogate_free(noisy);
    }
}

Test(surrogate, an_exact_result_leaves_no_doubt_unless_a_repeat_differs) {
    Random random = random_seeded(1, 0);
    for (int i = 0; i < observations.count; i++)
        observations.values[i] += 30 * random_normal(&random);
    Surrogate *exact = fit_with_noise(0);
    for (int i = 0; i < observations.count; i++) {
        const Observations *kept = surrogate_observations(exact);
        PfnOutput output;
        surrogate_predict(exact, observed_point(kept, i), 1, &output);
        cr_expect_float_eq(surrogate_to_user(exact, bars_mean(&output.f)), kept->values[i], 0.5);
        cr_expect_lt(bars_quantile(&output.y, 0.95) - bars_quantile(&output.y, 0.05), 0.05);
    }
    surrogate_free(exact);
    observations_add(&observations, &(double){50}, observations.values[4] + 40, 1);
    Surrogate *contradicted = fit_with_noise(0);
    cr_expect_gt(users_noise(contradicted), 10);
    surrogate_free(contradicted);
}

Test(surrogate, a_context_needs_no_range) {
    static const double BOUNDS[][2] = {{-INFINITY, INFINITY}, {NAN, NAN}, {40, 40}, {0, INFINITY}};
    for (int i = 0; i < 4; i++)
        for (int count = 0; count <= 3; count++) {
            Param humidity = {.context = true, .low = BOUNDS[i][0], .high = BOUNDS[i][1]};
            double points[] = {NAN, 40, 70};
            Space space = {.params = &humidity, .count = 1};
            Encoding *covering = encoding_of_setup(
                &(Setup){.space = space},
                &(Observations){.width = space.count, .count = count, .points = points}, NULL, 0);
            double x[3];
            encode(covering, points, 3, x);
            cr_expect(isfinite(x[0] + x[1] + x[2] + encoding_span(covering, 0)));
            cr_expect(count < 3 || (x[1] >= 0 && x[1] < 0.6 && x[2] == 1));
            encoding_free(covering);
        }
}

Test(surrogate, a_price_list_does_not_stand_for_its_levels) {
    static const double DESCRIPTORS[] = {5, 5, 9, 1, 2, 3, 7, 1, 4};
    for (int columns = 1; columns <= 3; columns += 2) {
        Setup priced;
        cr_assert(loop_setup(&priced, "ligand=A,B,C", NULL, &(Error){0}));
        param_describe(&priced.space.params[0], DESCRIPTORS, columns);
        cr_assert(setup_add_outcome(&priced, GOAL_MINIMIZE, "cost", &(Error){0}));
        for (int computed = 0; computed < 2; computed++) {
            priced.outcomes[1].formula = computed ? duplicate_text("ligand==C") : NULL;
            Encoding *made = encoding_of_setup(&priced, &(Observations){.width = 1}, NULL, 0);
            cr_expect_eq(made->width, !computed ? columns : columns == 1 ? 3 : 6);
            double x[6];
            encode(made, &(double){1}, 1, x);
            cr_expect(!computed || (x[0] == 0 && x[1] == 1 && x[2] == 0));
            encoding_free(made);
        }
        setup_free(&priced);
    }
}

Test(surrogate, a_context_that_only_a_source_varied_has_a_column) {
    Setup humid = {
        .space = {.params = &(Param){.context = true, .low = 40, .high = 40}, .count = 1}};
    Encoding *made = encoding_of_setup(&humid, &(Observations){.width = 1}, &observations, 1);
    double x;
    encode(made, &(double){40}, 1, &x);
    cr_expect_float_eq(x, 0.25, 1e-9);
    encoding_free(made);
}

Test(surrogate, a_new_substrate_may_be_unlike_the_two_that_were_alike) {
    Setup lab;
    cr_assert(loop_setup(&lab, "x=0..1;substrate=A,B,C", NULL, &(Error){0}));
    Encoding *columns = encoding_new(&lab.space);
    Observations yields = {.width = 2};
    for (int i = 0; i < 40; i++)
        observations_add(&yields, (double[]){i / 39.0, i % 2}, 10 + 85 * sin(i / 13.0), i);
    Surrogate *fitted = surrogate_fit(columns, &yields, (FitOptions){.preference.sign = 1});
    const double points[] = {0.5, 0, 0.5, 2};
    PfnOutput outputs[2];
    surrogate_predict(fitted, points, 2, outputs);
    surrogate_allow_for_new_levels(fitted, points, 2, outputs);
    cr_expect_gt(surrogate_to_user(fitted, bars_quantile(&outputs[0].f, 0.05)), 90);
    cr_expect_lt(surrogate_to_user(fitted, bars_quantile(&outputs[1].f, 0.05)), 70);
    surrogate_free(fitted);
    observations_free(&yields);
    encoding_free(columns);
    setup_free(&lab);
}

/* A fitted model of `count` random points of a space, with noise added to `truth`. */
typedef struct {
    Setup setup;
    Encoding *encoding;
    Observations results;
    Surrogate *model;
    double (*truth)(const double *point);
    Random random;
} Sampled;

static void draw_point(Sampled *s, double *point) {
    for (int i = 0; i < s->setup.space.count; i++)
        point[i] = param_at(&s->setup.space.params[i], random_uniform(&s->random));
}

static void sample_and_fit(Sampled *s, const char *specs, int count, double noise,
                           FitOptions options) {
    cr_assert(loop_setup(&s->setup, specs, NULL, &(Error){0}));
    s->encoding = encoding_new(&s->setup.space);
    s->results.width = s->setup.space.count;
    s->random = random_seeded(3, 0);
    double point[MAX_PARAMS];
    for (int i = 0; i < count; i++) {
        draw_point(s, point);
        observations_add(&s->results, point, s->truth(point) + noise * random_normal(&s->random),
                         i);
    }
    options.preference.sign = 1;
    options.kernels_only = options.keep_shape = true;
    s->model = surrogate_fit(s->encoding, &s->results, options);
}

/* The root mean square, at new points. Frees the rest. */
static double error_at_end(Sampled *s) {
    enum { POINTS = 300 };
    double point[MAX_PARAMS], mean, sum = 0;
    for (int i = 0; i < POINTS; i++) {
        draw_point(s, point);
        surrogate_moments(s->model, point, 1, &mean, NULL);
        sum += square(surrogate_to_user(s->model, mean) - s->truth(point));
    }
    surrogate_free(s->model);
    observations_free(&s->results);
    encoding_free(s->encoding);
    setup_free(&s->setup);
    return sqrt(sum / POINTS);
}

static double waves(const double *x) {
    return sin(6 * x[0]) * cos(4 * x[1]) + x[2];
}

static const char CUBE[] = "a=0..1;b=0..1;c=0..1";

Test(surrogate, hundreds_of_results_give_the_noise) {
    Sampled s = {.truth = waves};
    sample_and_fit(&s, CUBE, 700, 0.2, (FitOptions){0});
    cr_expect_float_eq(-users_noise(s.model), 0.2, 0.04);
    cr_expect_lt(error_at_end(&s), 0.07);
}

Test(surrogate, results_that_are_not_kept_still_average_out_noise) {
    Sampled s = {.truth = waves};
    sample_and_fit(&s, CUBE, 8000, 0.3, (FitOptions){.has_noise = true, .noise = 0.3});
    cr_expect_lt(surrogate_size(s.model), 2000);
    cr_expect_lt(error_at_end(&s), 0.04);
}

Test(surrogate, held_out_results_are_a_fair_sample_of_many) {
    Sampled s = {.truth = waves};
    sample_and_fit(&s, CUBE, 5000, 0.3, (FitOptions){0});
    HeldOut *held_out = surrogate_hold_out(s.model);
    int count = surrogate_observations(s.model)->count, inside = 0;
    for (const HeldOut *h = held_out; h != held_out + count; h++) {
        cr_assert_eq(h->measured, s.results.values[h->trial]);
        inside += h->measured >= h->low && h->measured <= h->high;
    }
    cr_expect_float_eq((double)inside / count, 0.9, 0.04);
    free(held_out);
    cr_expect_lt(error_at_end(&s), 0.07);
}

Test(surrogate, thousands_of_exact_results_are_predicted_closely) {
    Sampled s = {.truth = waves};
    sample_and_fit(&s, CUBE, 2000, 0, (FitOptions){0});
    const Observations *kept = surrogate_observations(s.model);
    for (int i = 0; i < kept->count; i++) {
        cr_assert_eq(kept->values[i], s.results.values[kept->ids[i]]);
        cr_assert_float_eq(surrogate_to_user(s.model, surrogate_fitted(s.model)[i]),
                           kept->values[i], 0.005);
    }
    cr_expect_lt(error_at_end(&s), 0.002);
}

static double level_effects(const double *x) {
    return sin(square(x[0] + 1)) + cos(square(x[1] + 2)) + sin(3 * x[2]);
}

Test(surrogate, levels_that_act_alone_need_few_results_each) {
    Sampled s = {.truth = level_effects};
    sample_and_fit(&s, "a=A,B,C,D,E,F,G,H;b=I,J,K,L,M,N,O,P;c=Q,R,S,T,U,V", 36, 0, (FitOptions){0});
    cr_expect_lt(error_at_end(&s), 0.01);
}
