/* Draws under constraints, against exact moments and against brute force. */
#include "core/domain/constraints.h"
#include "core/domain/domain.h"
#include "core/search/suggest.h"
#include "core/space/expression.h"
#include "core/space/point_set.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(constraints, .timeout = 300);

Test(constraints, functions_are_not_misled_by_round_off) {
    static const struct {
        const char *text;
        double value;
    } CASES[] = {
        {"mod(a,0.1)", 0},        {"mod(0.7,0.2)", 0.1},   {"mod(10000.7,0.2)", 0.1},
        {"mod(-1,3)", 2},         {"1+7%4*2", 7},          {"floor(a/0.1)", 3},
        {"ceil(0.1*3/a)", 1},     {"floor(-a)", -1},       {"ceil(a)", 1},
        {"round(2.5)", 3},        {"round(-2.5)", -3},     {"round(1.005,2)", 1.01},
        {"round(0.35/0.1)", 4},   {"count(a,b,count)", 2}, {"count (a>1,count>1)", 1},
        {"not a>1", 1},           {"not a>0 or b==0", 1},  {"not (a>0 and b==0)", 0},
        {"1+(not not count)", 2}, {"count*2", 10},         {"!b", 1},
    };
    Study *study = loop_study("a=0..1;b=0..1;count=0..9:int", NULL);
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Error error;
        Expression *expression = expression_new(&study->setup.space, CASES[i].text, &error);
        cr_assert(expression, "%s: %s", CASES[i].text, error.message);
        double value = expression_value(expression, (double[]){0.3, 0, 5});
        cr_expect_eq(value, CASES[i].value, "%s gave %.17g", CASES[i].text, value);
        expression_free(expression);
    }
    study_free(study);
}

enum { DRAWS = 3000 };

/* DRAWS points, all checked. They last until the test ends. */
static const double *sample_of(const char *specs, const char *constraints) {
    Study *study = loop_study(specs, constraints);
    const Space *space = &study->setup.space;
    Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
    double *points = until_end(allocate(DRAWS, space->count * sizeof *points));
    Random random = random_seeded(2, 0);
    /* A single draw is the first of a walk, and so shows whether that has forgotten its start. */
    int found = 0;
    for (int n = 0; n < DRAWS / 2; n++)
        found += domain_draw(domain, &random, points + found * space->count);
    cr_assert_gt(found, 0.99 * DRAWS / 2, "%s: %d", constraints, found);
    found += domain_sample(domain, &random, DRAWS - found, points + found * space->count);
    cr_assert_eq(found, DRAWS, "%s", constraints);
    for (int i = 0; i < DRAWS * space->count; i++) {
        const Param *param = &space->params[i % space->count];
        cr_assert(param_contains(param, points[i]) &&
                  (!param->step || param_snap(param, points[i]) == points[i]));
        cr_assert(i % space->count || domain_permits(domain, points + i), "%s", constraints);
    }
    domain_free(domain);
    study_free(study);
    return points;
}

static void expect_moments(const double *values, int count, double mean, double deviation,
                           const char *name) {
    cr_expect_float_eq(mean_of(values, count), mean, 0.08 * deviation, "%s: mean %g, not %g", name,
                       mean_of(values, count), mean);
    cr_expect_float_eq(deviation_of(values, count), deviation, 0.07 * deviation,
                       "%s: deviation %g, not %g", name, deviation_of(values, count), deviation);
}

/* The sum of the first `terms` values of each point, each raised to `power`. */
static const double *sums_of(const double *points, int width, int terms, int power) {
    double *sums = until_end(allocate(DRAWS, sizeof *sums));
    for (int i = 0; i < DRAWS * width; i++)
        sums[i / width] += i % width < terms ? pow(points[i], power) : 0;
    return sums;
}

/* Each of k parts of a uniform simplex is Beta(1, k - 1). */
static double part_deviation(double k) {
    return sqrt((k - 1) / (k * k * (k + 1)));
}

Test(constraints, draws_are_even_over_a_simplex_and_a_ball) {
    for (int n = 3; n <= 24; n += 7) {
        const char *specs = loop_repeat("x#=0..1", ";", n), *sum = loop_repeat("x#", "+", n);
        const double *full = sample_of(specs, until_end(format_text("%s==1", sum)));
        expect_moments(full, DRAWS * n, 1.0 / n, part_deviation(n), "mixture");
        const double *solid = sample_of(specs, until_end(format_text("%s<=1", sum)));
        expect_moments(solid, DRAWS * n, 1.0 / (n + 1), part_deviation(n + 1), "simplex");
        expect_moments(sums_of(solid, n, n, 1), DRAWS, n / (n + 1.0), part_deviation(n + 1), "sum");
        const double *ball =
            sample_of(loop_repeat("x#=-1..1", ";", n),
                      until_end(format_text("%s<=1", loop_repeat("x#^2", "+", n))));
        expect_moments(ball, DRAWS * n, 0, 1 / sqrt(n + 2), "ball");
        expect_moments(sums_of(ball, n, n, 2), DRAWS, n / (n + 2.0),
                       sqrt(n / (n + 4.0) - square(n / (n + 2.0))), "radius");
    }
}

Test(constraints, draws_are_even_over_thin_and_bounded_regions) {
    const double *slab =
        sample_of(loop_repeat("x#=0..1", ";", 8),
                  until_end(format_text("0.999<=%s<=1.001", loop_repeat("x#", "+", 8))));
    expect_moments(slab, DRAWS * 8, 1.0 / 8, part_deviation(8), "slab");
    expect_moments(sums_of(slab, 8, 8, 1), DRAWS, 1, 0.002 / sqrt(12), "across the slab");
    /* Lower bounds leave a smaller simplex, and upper ones here an inverted one. */
    const char *four = "a+b+c+d==100";
    expect_moments(sums_of(sample_of("a=10..100;b=20..90;c=5..80;d=45..95", four), 4, 1, 1), DRAWS,
                   15, 20 * part_deviation(4), "lower bounds");
    expect_moments(sample_of("a=0..30;b=0..30;c=0..30;d=0..30", four), DRAWS * 4, 25,
                   20 * part_deviation(4), "upper bounds");
    /* Water takes up whatever the traces leave, so they are free. */
    expect_moments(sums_of(sample_of("a=0..1;b=0..0.01;c=0..5;d=90..100", four), 4, 1, 1), DRAWS,
                   0.5, 1 / sqrt(12), "traces");
    /* 20 steps among 6 parts are beta-binomial. */
    expect_moments(sample_of(loop_repeat("x#=0..20:int", ";", 6), "x0+x1+x2+x3+x4+x5==20"),
                   DRAWS * 6, 20.0 / 6, sqrt(20 * 26.0) * part_deviation(6), "steps");
    expect_moments(sums_of(sample_of(loop_repeat("x#=0..1", ";", 6), "x0<x1<x2<x3<x4<x5"), 6, 1, 1),
                   DRAWS, 1.0 / 7, part_deviation(7), "least of six");
    expect_moments(sums_of(sample_of("a=0..1;b=0..1;c=0..1;d=0..1", "a+b==1;b+c+d==1"), 4, 1, 1),
                   DRAWS, 2.0 / 3, part_deviation(3), "two sums");
}

/* shares[pattern] is of the points whose first `count` values are not 0 where its bits are set. */
static const double *shares_of(const double *points, int width, int count) {
    double *shares = until_end(allocate(1 << count, sizeof *shares));
    for (int n = 0; n < DRAWS; n++) {
        int pattern = 0;
        for (int i = 0; i < count; i++)
            pattern |= (points[n * width + i] != 0) << i;
        shares[pattern] += 1.0 / DRAWS;
    }
    return shares;
}

Test(constraints, either_or_is_drawn_on_both_sides_however_it_is_spelt) {
    static const char *const RULES[] = {
        "a==0 or b==0",       "a*b==0",         "min(a,b)==0",  "not (a>0 and b>0)",
        "count(a,b)<=1",      "(a>0)+(b>0)<2",  "a*b<=0",       "0==abs(2*a*b*t)",
        "(a>0)*(b!=0)==0",    "a>0 ? b==0 : 1", "a*b<1e-9",     "(a<=0 || b<=0) && t>0",
        "sign(a)+sign(b)<=1", "a+b==max(a,b)",  "(a>0)!=(b>0)", "b<=10*(a==0)",
    };
    static const char *const SPACES[] = {"a=0..10;b=0..10;t=20..80",
                                         "a=0..10:0.1;b=0..10:0.1;t=20..80",
                                         "a=0..10:0.5;b=0..10:0.5;t=20,80"};
    for (int i = 0; i < COUNT_OF(RULES) * COUNT_OF(SPACES); i++) {
        const char *rule = RULES[i / COUNT_OF(SPACES)], *specs = SPACES[i % COUNT_OF(SPACES)];
        const double *points = sample_of(specs, rule), *shares = shares_of(points, 3, 2);
        cr_expect(shares[1] > 0.2 && shares[2] > 0.2 && shares[0] < 0.2, "%s in %s: %g %g %g", rule,
                  specs, shares[0], shares[1], shares[2]);
        cr_expect_float_eq(mean_of(sums_of(points, 3, 2, 1), DRAWS) / (1 - shares[0]), 5.1, 0.4,
                           "%s in %s: the amounts are uneven", rule, specs);
    }
}

Test(constraints, none_or_at_least_so_much_is_drawn_on_both_sides) {
    static const char *const RULES[] = {"a==0 or a>=2", "not 0<a<2", "a*(a-2)>=0", "a>=2*(a>0)",
                                        "a<=0.01 or a>=2"};
    for (int i = 0; i < 2 * COUNT_OF(RULES); i++) {
        const double *points =
            sample_of(i % 2 ? "a=0..50;t=0..1" : "a=0..50:0.1;t=0..1", RULES[i / 2]);
        double low = 0;
        for (int n = 0; n < DRAWS; n++)
            low += (points[2 * n] < 2) / (double)DRAWS;
        cr_expect(low > 0.1 && low < 0.5, "%s: %g", RULES[i / 2], low);
    }
}

Test(constraints, every_set_of_ingredients_is_drawn) {
    static const struct {
        const char *rule;
        int least, most;
    } CASES[] = {{"count(x0,x1,x2,x3,x4,x5)<=3", 1, 3},
                 {"(x0>0)+(x1>0)+(x2>0)+(x3>0)+(x4>0)+(x5>0)==2", 2, 2},
                 {"(x0==0)+(x1==0)+(x2==0)+(x3==0)+(x4==0)+(x5==0)>=4", 1, 2},
                 {"count(x0,x1,x2,x3,x4,x5)>=5", 5, 6},
                 {"2<=count(x0,x1,x2,x3,x4,x5)<4", 2, 3}};
    for (int i = 0; i < 4 * COUNT_OF(CASES); i++) {
        const char *specs = loop_repeat(i % 2 ? "x#=0..100" : "x#=0..100:0.5", ";", 6);
        char *rules = until_end(
            format_text("%s%s", CASES[i / 4].rule, i & 2 ? ";x0+x1+x2+x3+x4+x5==100" : ""));
        const double *shares = shares_of(sample_of(specs, rules), 6, 6);
        for (int pattern = 1; pattern < 64; pattern++) {
            int used = __builtin_popcount(pattern);
            cr_expect_eq(shares[pattern] > 0,
                         used >= CASES[i / 4].least && used <= CASES[i / 4].most, "%s: %#x has %g",
                         rules, pattern, shares[pattern]);
        }
    }
}

Test(constraints, rules_of_every_kind_hold_together_among_many_parts) {
    enum { PARTS = 24 };
    char *rules = until_end(format_text(
        "%s==100;3<=count(%s)<=4;%s;x0*x1==0;x2==0 or x3>=20", loop_repeat("x#", "+", PARTS),
        loop_repeat("x#", ",", PARTS), loop_repeat("x#==0 or x#>=5", ";", PARTS)));
    for (int stepped = 0; stepped < 2; stepped++) {
        const double *points =
            sample_of(loop_repeat(stepped ? "x#=0..60:0.5" : "x#=0..60", ";", PARTS), rules);
        int uses[PARTS] = {0};
        for (int i = 0; i < DRAWS * PARTS; i++)
            uses[i % PARTS] += points[i] > 0;
        for (int i = 0; i < PARTS; i++)
            cr_expect_gt(uses[i], 10, "x%d", i);
    }
}

Test(constraints, whole_multiples_and_levels_are_drawn_widely) {
    const double *points = sample_of("width=64..4096:int;heads=2..128:int", "mod(width,heads)==0");
    PointSet distinct = {.width = 2};
    for (int n = 0; n < DRAWS; n++) {
        cr_assert_eq((int)points[2 * n] % (int)points[2 * n + 1], 0);
        point_set_add(&distinct, points + 2 * n);
    }
    cr_expect_gt(distinct.count, DRAWS / 2);
    point_set_free(&distinct);
    expect_moments(sums_of(sample_of("a=0..10;t=0..1", "mod(a,0.25)==0"), 2, 1, 1), DRAWS, 5, 2.9,
                   "quarters");
    /* Of the levels, one is open to a fifth of the range, and the other to all of it. */
    points = sample_of("s=THF,DMF;temp=0..100", "s!=THF or temp<=20");
    cr_expect_float_eq(shares_of(points, 2, 1)[0], 1.0 / 6, 0.03);
    points = sample_of("a=0..10;s=none,x,y;t=0..1", "(s==none)==(a==0)");
    cr_expect(shares_of(points, 3, 2)[0] > 0.1 && shares_of(points, 3, 2)[3] > 0.3);
}

Test(constraints, a_thin_branch_gets_a_share_and_skews_nothing_else) {
    const double *points = sample_of("a=0..10;b=0..10;c=0..10", "(a<=2 and b<=2 and c<=2) or a>=5");
    double corner = 0;
    for (int n = 0; n < DRAWS; n++)
        corner += (points[3 * n] < 5) / (double)DRAWS;
    cr_expect(corner > 0.2 && corner < 0.4, "%g", corner);
    const double *shares =
        shares_of(sample_of("loading=0..5;metal=none,Pd,Ni", "metal!=none or loading==0"), 2, 2);
    cr_expect(shares[0] > 0.2 && shares[2] < 0.001, "%g %g", shares[0], shares[2]);
}

Test(constraints, a_mixture_is_even_within_each_branch) {
    const double *points =
        sample_of(loop_repeat("x#=0..1", ";", 6), "x0+x1+x2+x3+x4+x5==1;x0*x1==0;x0*x2==0");
    double values[DRAWS];
    int count = 0;
    for (const double *x = points; x != points + 6 * DRAWS; x += 6)
        if (x[1] && x[2])
            values[count++] = x[2];
    cr_assert_gt(count, DRAWS / 3);
    expect_moments(values, count, 1.0 / 5, part_deviation(5), "without x0");
}

Test(constraints, a_sum_is_met_on_steps_that_seldom_agree) {
    const double *points =
        sample_of("a=0..100:7;b=0..100:3;c=0..100:5;d=0..100:1.1;t=0..1", "a+b+c+d==100");
    PointSet distinct = {.width = 4};
    for (int n = 0; n < DRAWS; n++)
        point_set_add(&distinct, points + 5 * n);
    int count = 0;
    for (int a = 0; a <= 100; a += 7)
        for (int b = 0; a + b <= 100; b += 3)
            for (int d = 0; a + b + d <= 100; d += 11)
                count += (a + b + d) % 5 == 0;
    cr_expect_gt(distinct.count, 0.9 * count, "%d of %d", distinct.count, count);
    point_set_free(&distinct);
}

/* Random rules over a, b, c and d, whole from 0 to 4, and s, one of three levels. Each is written
 * as text and, by plain C, as its truth at every point. */
enum { SIDE = 5, CELLS = SIDE * SIDE * SIDE * SIDE * 3 };

typedef struct {
    const char *text;
    bool holds[CELLS];
} RandomRule;

static int digit(int cell, int place) {
    return cell / (int)pow(SIDE, place) % SIDE;
}

static int cell_of(const double *point) {
    return (int)(point[0] +
                 SIDE * (point[1] + SIDE * (point[2] + SIDE * (point[3] + SIDE * point[4]))));
}

static void draw_comparison(Random *random, RandomRule *rule) {
    static const char *const SIGNS[] = {"<=", "==", ">", "==", "!=", ">="};
    static const char *const FORMS[] = {"W",
                                        "W+X+Y",
                                        "W*X",
                                        "min(W,X)",
                                        "count(W,X,Y,Z)",
                                        "mod(W+X,3)",
                                        "2*W-X",
                                        "(W>1)+(X==0)+(s==q)",
                                        "floor(W/2)+X",
                                        "W+X+Y+Z-4",
                                        "abs(W-X)",
                                        "W*X+Y*Z"};
    int order[4], form = random_below(random, COUNT_OF(FORMS)),
                  sign = random_below(random, COUNT_OF(SIGNS));
    int bound = random_below(random, 2) * random_below(random, 5);
    random_order(random, 4, order);
    char *text = until_end(format_text("%s%s%d", FORMS[form], SIGNS[sign], bound));
    for (char *at = text; (at = strpbrk(at, "WXYZ"));)
        *at = (char)('a' + order[*at - 'W']);
    rule->text = text;
    for (int cell = 0; cell < CELLS; cell++) {
        int w = digit(cell, order[0]), x = digit(cell, order[1]), y = digit(cell, order[2]),
            z = digit(cell, order[3]);
        int values[] = {w,
                        w + x + y,
                        w * x,
                        min_int(w, x),
                        !!w + !!x + !!y + !!z,
                        (w + x) % 3,
                        2 * w - x,
                        (w > 1) + !x + (digit(cell, 4) == 1),
                        w / 2 + x,
                        w + x + y + z - 4,
                        abs(w - x),
                        w * x + y * z};
        int v = values[form];
        rule->holds[cell] =
            (bool[]){v <= bound, v == bound, v > bound, v == bound, v != bound, v >= bound}[sign];
    }
}

static void draw_rule(Random *random, int depth, RandomRule *rule) {
    enum { AND, OR, NOT, LEVEL, KINDS };
    int kind = depth ? random_below(random, KINDS + 1) : KINDS;
    if (kind == KINDS) {
        draw_comparison(random, rule);
        return;
    }
    RandomRule other;
    draw_rule(random, depth - 1, rule);
    draw_rule(random, depth - 1, &other);
    rule->text = until_end(kind == NOT     ? format_text("not (%s)", rule->text)
                           : kind == LEVEL ? format_text("s==p or (%s)", rule->text)
                                           : format_text("(%s) %s (%s)", rule->text,
                                                         kind == AND ? "and" : "or", other.text));
    for (int cell = 0; cell < CELLS; cell++) {
        bool a = rule->holds[cell], b = other.holds[cell];
        rule->holds[cell] = (bool[]){a && b, a || b, !a, a || !digit(cell, 4)}[kind];
    }
}

/* Several rules at once. Gives how many points meet them. */
static int draw_rules(Random *random, RandomRule *all) {
    draw_rule(random, 2, all);
    for (int more = 1 + random_below(random, 3); more--;) {
        RandomRule rule;
        draw_rule(random, more, &rule);
        all->text = until_end(format_text("%s;%s", all->text, rule.text));
        for (int cell = 0; cell < CELLS; cell++)
            all->holds[cell] &= rule.holds[cell];
    }
    int count = 0;
    for (int cell = 0; cell < CELLS; cell++)
        count += all->holds[cell];
    return count;
}

static const char GRID[] = "a=0..4:int;b=0..4:int;c=0..4:int;d=0..4:int;s=p,q,r";
/* With a continuous parameter the domain cannot be listed, and so must be solved. */
static const char UNLISTED[] = "a=0..4:int;b=0..4:int;c=0..4:int;d=0..4:int;s=p,q,r;t=0..1";

static void check_reach(const Setup *setup, const RandomRule *rule, int count) {
    Domain *domain = domain_new(setup, NULL, &(Error){0});
    Random random = random_seeded(1, 0);
    bool seen[CELLS] = {0};
    double points[64][6], near[6], reach[6] = {0.3, 0.3, 0.3, 0.3, 0.3, 0.3};
    for (int round = 0; count && round < 2000; round++)
        for (int n = domain_sample(domain, &random, 64, points[0]); n--;) {
            int cell = cell_of(points[n]);
            cr_assert(rule->holds[cell], "%s", rule->text);
            cr_assert(round || !domain_near(domain, &random, points[n], reach, near) ||
                      rule->holds[cell_of(near)]);
            count -= !seen[cell];
            seen[cell] = true;
        }
    cr_expect_eq(count, 0, "%s: %d points are never drawn", rule->text, count);
    domain_free(domain);
}

Test(constraints, random_rules_agree_with_brute_force) {
    for (int seed = 0; seed < 200; seed++) {
        Random random = random_seeded(seed, 1);
        RandomRule rule;
        int count = draw_rules(&random, &rule), listed;
        Setup setup;
        Error error = {0};
        cr_assert_eq(loop_setup(&setup, UNLISTED, rule.text, &error), count > 0,
                     "%s: %d points; %s", rule.text, count, error.message);
        cr_assert(count || strstr(error.message, "infeasible"), "%s", error.message);
        if (!count)
            continue;
        check_reach(&setup, &rule, count);
        Domain *domain = domain_new(&setup, (double[]){NAN, NAN, NAN, NAN, NAN, 0}, &error);
        domain_list(domain, &listed);
        cr_expect_eq(listed, count, "%s", rule.text);
        domain_free(domain);
        setup_free(&setup);
    }
}

static double peak[4];

static void bumpy(const double *x, double *y) {
    *y = 0.4 * sin(x[4] * peak[0]);
    for (int i = 0; i < 4; i++)
        *y += cos(0.9 * (x[i] - peak[i]));
}

Test(constraints, the_best_prediction_is_the_best_of_all_points) {
    int cases = 0;
    for (int seed = 0; cases < 40; seed++) {
        Random random = random_seeded(seed, 2);
        RandomRule rule;
        if (draw_rules(&random, &rule) < 30)
            continue;
        bool listed = cases++ % 2;
        Study *study = loop_study(listed ? GRID : UNLISTED, rule.text);
        for (int i = 0; i < 4; i++)
            peak[i] = 4 * random_uniform(&random);
        loop_ask(study, (Request){.count = 20, .acquisition = ACQUISITION_RANDOM});
        loop_tell_all(study, bumpy);
        Snapshot *snapshot = snapshot_fit(study);
        double best[6];
        Posterior found, other;
        cr_assert(snapshot_best(snapshot, 0, best, &found) && rule.holds[cell_of(best)]);
        double most = found.mean;
        for (int cell = 0; cell < CELLS; cell++) {
            for (int i = 0; i < 5; i++)
                best[i] = digit(cell, i);
            if (rule.holds[cell]) {
                snapshot_predict(snapshot, 0, best, 1, &other);
                most = fmax(most, other.mean);
            }
        }
        cr_expect(most < found.mean + 1e-3, "%s: %g, not %g", rule.text, found.mean, most);
        snapshot_free(snapshot);
        study_free(study);
    }
}

Test(constraints, only_a_tie_between_numbers_is_an_equation) {
    static const struct {
        const char *text;
        bool equation;
    } CASES[] = {
        {"a+b+c==10", true},   {"a<5 and b==2*c", true},   {"a*a+b*b==25", true},
        {"a+b<=10", false},    {"a*b==0", false},          {"min(a,b)==0", false},
        {"a==0||b==0", false}, {"count(a,b,c)==2", false}, {"(a>0)+(b>0)==1", false},
        {"s==x", false},       {"mod(a,2)==0", false},     {"a<1 or(b==2)", false},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Study *study = loop_study("a=0..10;b=0..10;c=0..10;s=x,y", CASES[i].text);
        Constraints *constraints = constraints_new(&study->setup, &(Error){0});
        cr_expect_eq(constraints_have_equation(constraints), CASES[i].equation, "%s",
                     CASES[i].text);
        constraints_free(constraints);
        study_free(study);
    }
}

Test(constraints, multiples_are_drawn_evenly) {
    /* 411 of the 15,376 pairs are allowed, and 8 of them have 16 heads. */
    const double *points = sample_of("d=64..1024:int;heads=1..16:int", "d%heads==0;(d/heads)%8==0");
    int corner = 0, most_heads = 0;
    for (const double *point = points; point != points + 2 * DRAWS; point += 2) {
        corner += point[0] == 1024 && point[1] == 16;
        most_heads += point[1] == 16;
    }
    cr_expect_lt(corner, 0.01 * DRAWS);
    cr_expect_float_eq((double)most_heads / DRAWS, 8.0 / 411, 0.01);
}

Test(constraints, other_languages_forms_are_refused_with_what_to_write) {
    static const struct {
        const char *text, *advice;
    } CASES[] = {
        {"a<=10%+n", "percentage"},
        {"a+n <= 50% - a", "percentage"},
        {"a+n==100%", "percentage"},
        {"n & (n-1) == 0", "bits"},
        {"(n & 1) == 0", "bits"},
        {"s in (x,y)", "x==a or x==b"},
        {"n not in [1,2]", "x==a or x==b"},
        {"if s==x then a>1", "not A or B"},
        {"s==x => a>1", "not A or B"},
        {"s=x", "=="},
        {"a//n>1", "floor"},
        {"a>0 xor n>1", "!="},
    };
    Setup setup;
    Error error;
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        cr_assert_not(loop_setup(&setup, "a=0..100;n=1..16:int;s=x,y", CASES[i].text, &error));
        cr_expect(strstr(error.message, CASES[i].advice), "%s", error.message);
    }
    study_free(loop_study("in=0..9:int;n=1..16:int;s=if,xor", "(in>0) & (n % 2==0) | s==if"));
}

Test(constraints, factors_of_a_product_are_drawn_evenly) {
    const double *points = sample_of("batch=8..1024:int;steps=1..64:int", "batch*steps==1024");
    int uses[65] = {0};
    for (int n = 0; n < DRAWS; n++)
        uses[(int)points[2 * n + 1]]++;
    for (int steps = 1; steps <= 64; steps *= 2)
        cr_expect_float_eq((double)uses[steps] / DRAWS, 1.0 / 7, 0.03, "%d", steps);
}
