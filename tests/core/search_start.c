/* The starting design, and what counts towards it. */
#include "core/domain/check.h"
#include "core/domain/design.h"
#include "core/space/spec.h"
#include "core/thaw/policy.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(start, .timeout = 300);

static const char CUBE[] = "a=0..1;b=0..1;c=0..1";
static const char PLATE[] =
    "ligand=A,B,C,D,E,F,G,H,I,J,K,L;base=p,q,r,s;solvent=u,v,w,x;temp=90,105,120";

static void hill(const double *x, double *y) {
    *y = -square(x[0] - 0.3) - square(x[1] - 0.6) - square(x[2] - 0.5);
}

static Trial *latest(Study *study) {
    return &study->trials[study->count - 1];
}

static void replicate(Study *study, bool weighed) {
    double point[3];
    memcpy(point, latest(study)->point, sizeof point);
    Trial *trial = study_add(study, study->count + 1, point);
    trial->reason = duplicate_text("A replicate.");
    point[0] += weighed ? 1e-3 : 0;
    trial_move(&study->setup.space, trial, point);
}

Test(start, replicates_and_added_results_leave_the_sequence_alone) {
    for (int epochs = 0; epochs <= 20; epochs += 20) {
        Study *plain = loop_study(CUBE, NULL);
        plain->setup.epochs = epochs;
        Study *busy = study_copy(plain);
        loop_ask(plain, (Request){.count = 8});
        for (int i = 0; i < 8; i++) {
            loop_ask(busy, (Request){0});
            cr_expect(
                point_equal(&plain->setup.space, latest(busy)->point, plain->trials[i].point));
            replicate(busy, i % 2);
            if (i == 2)
                study_add(busy, busy->count + 1, (double[]){0.1, 0.2, 0.3});
            if (i == 4)
                busy->trials[0].status = busy->trials[1].status = TRIAL_DROPPED;
        }
        study_free(plain);
        study_free(busy);
    }
}

/* Unlike one bowl, which would get more exploiting turns. */
static void waves(const double *x, double *y) {
    *y = sin(7 * x[0]) + cos(8 * x[1]) + sin(6 * x[2]);
}

Test(start, the_rules_take_turns_whatever_comes_between) {
    enum { REPLICATE, ADD, DROP, REPLACE, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        Study *study = loop_study(CUBE, NULL);
        study->setup.outcomes[0].has_noise = true; /* of 0, as the waves may pass for noise */
        loop_run(study, waves, 8);
        Random random = random_seeded(1, 0);
        for (int i = 0; i < 6; i++) {
            loop_ask(study, (Request){0});
            cr_expect(!strncmp(latest(study)->reason, i % 2 ? "EI" : "JES", 2),
                      "kind %d, step %d: %s", kind, i, latest(study)->reason);
            if (kind == REPLICATE)
                replicate(study, i % 2);
            if (kind == DROP)
                loop_ask(study, (Request){0});
            if (kind == DROP || kind == REPLACE)
                latest(study)->status = TRIAL_DROPPED;
            if (kind == ADD || kind == REPLACE)
                study_add(study, study->count + 1, (double[]){random_uniform(&random), 0.5, 0.5});
            loop_tell_all(study, waves);
        }
        study_free(study);
    }
}

Test(start, replicates_do_not_end_it_early) {
    Study *study = loop_study(CUBE, NULL);
    for (int i = 0; i < 8; i++) {
        loop_ask(study, (Request){0});
        assert_contains(latest(study)->reason,
                        until_end(format_text("Starting point %d of 8", i + 1)));
        replicate(study, false);
        loop_tell_all(study, hill);
    }
    study_free(study);
}

/* The most uses of any of the parameter's levels from `first` on, less the fewest. */
static int imbalance(const Study *study, int index, int first) {
    const Param *param = &study->setup.space.params[index];
    int most = 0, fewest = study->count;
    for (int k = first; k < param_choices(param); k++) {
        int uses = 0;
        for (int i = 0; i < study->count; i++)
            uses += study->trials[i].point[index] == param_choice(param, k);
        most = max_int(most, uses);
        fewest = min_int(fewest, uses);
    }
    return most - fewest;
}

/* Asks for `count` both at once and singly, which must come to the same. Frees neither. */
static void ask_both_ways(Study *study, int count, const double *fixed) {
    Study *singly = study_copy(study);
    cr_assert_eq(loop_ask(study, (Request){.count = count, .fixed = fixed}), count);
    for (int i = 0; i < count; i++) {
        loop_ask(singly, (Request){.fixed = fixed});
        cr_assert(point_equal(&study->setup.space, study->trials[i].point, singly->trials[i].point),
                  "trial %d", i + 1);
    }
    study_free(singly);
}

static void add_candidates(Setup *setup, Random *random) {
    setup->candidates = allocate(576 * 4, sizeof(double));
    for (int n = 0; n < 576; n++)
        if (random_below(random, n % 12 ? 2 : 4) == 0)
            memcpy(setup->candidates + 4 * setup->candidate_count++,
                   (double[]){n % 12, n / 12 % 4, n / 48 % 4, 90 + 15 * (int)(n / 192)},
                   sizeof(double[4]));
}

Test(start, a_plate_balances_every_factor) {
    enum { PLAIN, MIXED, RULE, MIXED_RULE, FIXED, TABLE, EPOCHS, KINDS };
    static const int SIZES[] = {12, 7, 24, 96};
    for (int n = 0; n < KINDS * COUNT_OF(SIZES); n++) {
        int kind = n % KINDS, size = SIZES[n / KINDS];
        Study *study = loop_study(kind == MIXED || kind == MIXED_RULE
                                      ? until_end(format_text("%s;x=0..1;z=0..1", PLATE))
                                      : PLATE,
                                  kind == RULE         ? "solvent!=u or temp<=105"
                                  : kind == MIXED_RULE ? "x+z==1;base!=p or x<=0.2"
                                                       : NULL);
        study->setup.seed = n;
        study->setup.epochs = kind == EPOCHS ? 20 : 0;
        Random random = random_seeded(n, 0);
        if (kind == TABLE)
            add_candidates(&study->setup, &random);
        ask_both_ways(study, size, kind == FIXED ? (double[]){NAN, NAN, NAN, 105} : NULL);
        /* The last points of a round may find their combination ruled out. */
        int slack = kind == TABLE || (kind == FIXED && size > 24) ? 2 : 0;
        for (int i = 0; i < (kind == FIXED ? 3 : 4); i++) {
            int uneven = size % (int)param_choices(&study->setup.space.params[i]) != 0;
            cr_expect_leq(imbalance(study, i, 0), max_int(uneven, i || size > 24 ? slack : 0),
                          "kind %d, size %d, factor %d", kind, size, i);
        }
        study_free(study);
    }
}

Test(start, a_plate_pairs_its_levels_evenly) {
    for (int seed = 0; seed < 5; seed++) {
        Study *study = loop_study(PLATE, NULL);
        study->setup.seed = seed;
        loop_ask(study, (Request){.count = 24});
        unsigned pairs = 0;
        for (int i = 0; i < 24; i++)
            pairs |= 1U << (int)(4 * study->trials[i].point[1] + study->trials[i].point[2]);
        cr_expect_geq(__builtin_popcount(pairs), 15);
        study_free(study);
    }
}

Test(start, conditional_levels_are_balanced_where_they_apply) {
    Study *study = loop_study("metal=none,Pd,Ni;ligand=A,B,C,D;t=0..1", NULL);
    cr_assert(space_set_condition(&study->setup.space, "ligand if metal=Pd,Ni", &(Error){0}));
    Study *fixed = study_copy(study);
    ask_both_ways(study, 12, NULL);
    cr_expect(!imbalance(study, 0, 0) && !imbalance(study, 1, 0));
    ask_both_ways(fixed, 8, (double[]){NAN, 2, NAN});
    cr_expect_eq(imbalance(fixed, 0, 1), 0);
    for (int i = 0; i < 8; i++)
        cr_expect_eq(fixed->trials[i].point[1], 2);
    study_free(study);
    study_free(fixed);
}

Test(start, a_fixed_value_applies_or_is_refused_by_name) {
    Study *study = loop_study("a=0..1;b=0..1;c=0..1;metal=none,Pd;ligand=A,B", NULL);
    Error error;
    cr_assert(space_set_condition(&study->setup.space, "ligand if metal=Pd", &error) &&
              space_set_condition(&study->setup.space, "c if ligand=B", &error));
    for (int i = 0; i < 14; i++) {
        loop_ask(study, (Request){.acquisition = i == 5 ? ACQUISITION_RANDOM : ACQUISITION_AUTO,
                                  .fixed = (double[]){NAN, NAN, 0.25, NAN, NAN}});
        cr_expect(latest(study)->point[2] == 0.25 && latest(study)->point[3] == 1);
        loop_tell_all(study, hill);
    }
    const double REFUSED[][5] = {{NAN, NAN, 0.25, 0, NAN}, {0.5, 0.5, 0.25, NAN, NAN}};
    for (int i = 0; i < COUNT_OF(REFUSED); i++) {
        cr_assert_not(
            study_suggest(study, &(Request){.fixed = REFUSED[i]}, &(Proposals){0}, &error));
        assert_contains(error.message,
                        i ? "c applies only where ligand is B" : "c cannot be fixed");
    }
    study_free(study);
}

Test(start, a_shared_conditional_value_is_one_wherever_it_applies) {
    for (int seed = 0; seed < 4; seed++) {
        Study *study = loop_study("metal=none,Pd;loading=1..5;t=0..1", NULL);
        study->setup.seed = seed;
        cr_assert(space_set_condition(&study->setup.space, "loading if metal=Pd", &(Error){0}));
        loop_ask(study, (Request){.count = 6, .shared = (bool[]){false, true, false}});
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 6; i++) {
            low = fmin(low, study->trials[i].point[1]);
            high = fmax(high, study->trials[i].point[1]);
        }
        cr_expect(low == high && !imbalance(study, 0, 0));
        study_free(study);
    }
}

Test(start, it_fills_a_simplex_as_evenly_as_its_moments_say) {
    enum { SIZE = 24 };
    for (int n = 3; n <= 24; n *= 2) {
        Study *study = loop_study(loop_repeat("x#=0..1", ";", n),
                                  until_end(format_text("%s<=1", loop_repeat("x#", "+", n))));
        loop_ask(study, (Request){.count = SIZE});
        double values[SIZE * 24], sums[SIZE] = {0}, deviation = sqrt(n / square(n + 1) / (n + 2));
        for (int i = 0; i < SIZE * n; i++)
            sums[i % SIZE] += values[i] = study->trials[i % SIZE].point[i / SIZE];
        /* Random points would stray by a fifth of a deviation on each axis. */
        double error = 0;
        for (int i = 0; i < n; i++)
            error += square((mean_of(values + i * SIZE, SIZE) - 1.0 / (n + 1)) / deviation) / n;
        cr_expect_lt(sqrt(error), 0.16, "%d parts: %g", n, sqrt(error));
        cr_expect_float_eq(deviation_of(values, SIZE * n) / deviation, 1, 0.12, "%d parts: %g", n,
                           deviation_of(values, SIZE * n) / deviation);
        cr_expect_float_eq(mean_of(sums, SIZE), n / (n + 1.0), 0.6 * deviation, "%d parts", n);
        study_free(study);
    }
}

Test(start, it_visits_every_branch) {
    for (int seed = 0; seed < 12; seed++) {
        const char *step = seed % 2 ? ":0.1" : "";
        Study *study = loop_study(
            until_end(format_text("a=0..10%s;b=0..10%s;c=0..10%s;t=20..80", step, step, step)),
            "a*b==0;c==0 or c>=2");
        study->setup.seed = seed;
        loop_ask(study, (Request){.count = 8});
        int uses[3] = {0};
        for (int i = 0; i < 8 * 3; i++)
            uses[i % 3] += study->trials[i / 3].point[i % 3] > 0;
        cr_expect(uses[0] >= 2 && uses[1] >= 2 && uses[0] + uses[1] >= 7 && uses[2] >= 3 &&
                      uses[2] < 8,
                  "%d %d %d", uses[0], uses[1], uses[2]);
        study_free(study);
    }
}

Test(start, a_shared_conditional_value_is_the_same_with_epochs) {
    for (int seed = 1; seed <= 6; seed++) {
        Study *study = loop_study("optimizer=adam,sgd,lion;momentum=0..1;lr=0..1", NULL);
        study->setup.epochs = 5;
        study->setup.seed = seed;
        cr_assert(
            space_set_condition(&study->setup.space, "momentum if optimizer=sgd", &(Error){0}));
        Proposals batch;
        Request request = {.count = 6, .shared = (bool[]){false, true, false}};
        cr_assert(thaw_suggest(study, &request, &batch, &(Error){0}));
        double momentum = NAN;
        int uses = 0;
        for (int i = 0; i < batch.count; i++)
            if (!isnan(batch.items[i].point[1])) {
                momentum = uses++ ? momentum : batch.items[i].point[1];
                cr_expect_eq(batch.items[i].point[1], momentum, "seed %d", seed);
            }
        cr_expect_eq(uses, 2, "seed %d", seed);
        proposals_free(&batch);
        study_free(study);
    }
}

Test(start, it_is_short_where_categories_outnumber_ranges) {
    static const struct {
        const char *specs;
        int size;
    } CASES[] = {{PLATE, 5}, {"a=u,v;b=p,q;c=0..1", 5}, {"a=u,v;b=0..1;c=1,2,3", 8}, {CUBE, 8}};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Study *study = loop_study(CASES[i].specs, NULL);
        cr_expect_eq(design_size(&study->setup), CASES[i].size, "%s", CASES[i].specs);
        study_free(study);
    }
}
