/* The search from what is already known: sources and hunches. */
#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(prior, .timeout = 300);

static Error error;
#define MUST(call) cr_assert(call, "%s", error.message)

static void add_grid_as_candidates(Setup *setup) {
    for (int i = 0; i < 400; i++) {
        int count = 2 * setup->candidate_count++;
        APPEND(setup->candidates, count, (i % 20) / 20.0);
        APPEND(setup->candidates, count, floor(i / 20.0) / 20);
    }
}

static void learn_from_a_hill(Study *study) {
    Study *source = loop_study(SQUARE, NULL);
    loop_ask(source, (Request){.count = 30});
    loop_tell_all(source, loop_hill);
    APPEND(study->sources, study->source_count,
           (StudySource){.number = 1, .name = duplicate_text("spring"), .study = source});
}

Test(prior, a_source_replaces_the_start) {
    Study *study = loop_study(SQUARE, NULL);
    learn_from_a_hill(study);
    loop_run(study, loop_hill, 1);
    cr_expect_gt(study->trials->values[0], 0.97);
    assert_contains(study->trials->reason, "The source spring");
    study_free(study);
}

Test(prior, sources_serve_every_rule_and_shape) {
    enum { PLAIN, CONSTRAINED, TABLE, FRONT, BOUNDED, SHAPES };
    for (int i = 0; i < SHAPES * (ACQUISITION_EI + 1); i++) {
        int shape = i % SHAPES;
        Study *study = loop_study(SQUARE, shape == CONSTRAINED ? "a+b==0.8" : NULL);
        study->setup.acquisition = i / SHAPES;
        if (shape == TABLE)
            add_grid_as_candidates(&study->setup);
        if (shape >= FRONT)
            MUST(setup_add_outcome(&study->setup, shape == FRONT ? GOAL_MINIMIZE : GOAL_BOUND,
                                   shape == FRONT ? "sum" : "sum<=1.2", &error));
        learn_from_a_hill(study);
        for (int batch = 0; batch < 2; batch++) {
            cr_assert_eq(loop_ask(study, (Request){.count = 3}), 3);
            loop_tell_all(study, shape >= FRONT ? loop_hill_and_sum : loop_hill);
        }
        for (int n = 0; n < study->count; n++)
            assert_contains(study->trials[n].reason,
                            n < 3 ? "by the sources alone" : "Predicted y");
        cr_expect_gt(study_best(study, 0)->values[0], 0.95, "shape %d, rule %d", shape, i / SHAPES);
        study_free(study);
    }
}

Test(prior, a_hunch_leads_the_start_of_any_space) {
    const char *spaces[] = {SQUARE, SQUARE, SQUARE, "a=0..1:0.25;b=0,1,2", "a=0..1;b=p,q,r,s"};
    for (int i = 0; i < COUNT_OF(spaces); i++) {
        Study *study = loop_study(spaces[i], i == 1 ? "a+b==1" : NULL);
        if (i == 2)
            add_grid_as_candidates(&study->setup);
        MUST(setup_add_hunch(&study->setup, "a=0.7..0.8", &error));
        MUST(i < 4 || setup_add_hunch(&study->setup, "b=r", &error));
        loop_ask(study, (Request){.count = 6});
        int inside = 0;
        for (int n = 0; n < 6; n++)
            inside += !hunch_miss(&study->setup, study->trials[n].point);
        cr_expect(inside >= 3 && inside < 6, "space %d has %d", i, inside);
        assert_contains(study->trials->reason, "hunch");
        study_free(study);
    }
}

Test(prior, a_hunch_takes_more_of_the_start_only_while_it_gives_the_best) {
    for (int right = 0; right < 2; right++) {
        Study *study = loop_study("a=0..1;b=0..1;c=0..1;d=0..1", NULL);
        MUST(setup_add_hunch(&study->setup, "a=0.7..0.72", &error));
        for (int n = 0; n < 5; n++) {
            cr_expect_eq(hunch_stands(study), !n);
            loop_ask(study, (Request){.count = 1});
            Trial *trial = &study->trials[n];
            cr_expect_eq(!hunch_miss(&study->setup, trial->point), !n, "trial %d", n + 1);
            trial->values[0] = right ? -n : n;
            trial->status = TRIAL_DONE;
        }
        cr_expect_eq(hunch_stands(study), right);
        study_free(study);
    }
}

Test(prior, a_hunch_fades) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_add_hunch(&study->setup, "a=0.8..0.9", &error));
    const double inside[] = {0.85, 0}, outside[] = {0.3, 0};
    cr_expect_eq(hunch_weight(&study->setup, inside, 5), 1);
    cr_expect_lt(hunch_weight(&study->setup, outside, 5), 0.3);
    cr_expect_gt(hunch_weight(&study->setup, outside, 40), 0.95);
    loop_run(study, loop_hill, 20);
    cr_expect_gt(study_best(study, 0)->values[0], 0.999);
    study_free(study);
}
