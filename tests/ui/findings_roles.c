/* What best, insight, predict and the report say of each role of a column, and of sources. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

TestSuite(findings_roles, .timeout = 300);

#define TEXT(...) ((const char *)until_end(format_text(__VA_ARGS__)))

/* The number at a path such as "predicted/params/x" in the first line; NAN if there is none. */
static double number_at(const char *line, const char *path) {
    json_t *root = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL), *item = root;
    cr_assert(root, "%s", line);
    char *rest = until_end(duplicate_text(path));
    for (char *key; (key = strsep(&rest, "/"));)
        item = json_is_array(item) ? json_array_get(item, *key - '0') : json_object_get(item, key);
    double number = json_is_number(item) ? json_number_value(item) : NAN;
    json_decref(root);
    return number;
}

/* Imports rows of x and h, both in 0..1, and of what `row` makes of them. */
static void import_rows(const char *file, const char *header, int count,
                        const char *(*row)(double x, double h)) {
    Random random = random_seeded(5, count);
    const char *table = TEXT("%s\n", header);
    for (int i = 0; i < count; i++) {
        double x = round(100 * random_uniform(&random)) / 100;
        double h = round(100 * random_uniform(&random)) / 100;
        table = TEXT("%s%g,%g,%s\n", table, x, h, row(x, h));
    }
    CAIRN_OK("import", file, temp_file("rows.csv", table));
}

static const char *drifting(double x, double h) {
    return TEXT("%.2f", 80 - 60 * square(x - h) - 20 * h);
}

Test(findings_roles, the_best_is_for_the_context_at_hand) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "x=0..1", "--context", "h", "--maximize", "y");
    import_rows("s.cairn", "x,h,y", 40, drifting);
    CAIRN_OK("add", "s.cairn", "x=0.5", "h=0.8", "y=58.6");
    const char *text = CAIRN_OK("best", "s.cairn");
    assert_contains(text, "For h=0.8, the latest context.");
    assert_contains(text, "but under h=");
    for (int i = 2; i <= 8; i += 6) {
        const char *best = CAIRN_OK("best", "s.cairn", "--json", "--fix", TEXT("h=0.%d", i));
        cr_assert_eq(number_at(best, "context/h"), i / 10.0);
        cr_assert_eq(number_at(best, "predicted/params/h"), i / 10.0);
        cr_assert_float_eq(number_at(best, "predicted/params/x"), i / 10.0, 0.1);
        cr_assert_float_eq(number_at(best, "measured/params/h"), i / 10.0, 0.1);
    }
    text = CAIRN_OK("insight", "s.cairn", "--fix", "h=0.2");
    assert_contains(text, "For h=0.2.");
    assert_contains(text, "context; the average runs from");
    text = CAIRN_OK("predict", "s.cairn", "x=0.2", "h=0.2", "--json");
    cr_assert_float_eq(number_at(text, "mean"), 76, 1.5);
    cr_assert_str_eq(text, CAIRN_OK("predict", "s.cairn", "x=0.2", "--fix", "h=0.2", "--json"));
    assert_contains(CAIRN_OK("best", "s.cairn", "--fix", "h=9"),
                    "no result is from a like context");
    cr_assert_eq(CAIRN("best", "s.cairn", "--fix", "x=0.5").status, 2);
}

Test(findings_roles, a_promising_trial_is_named_until_its_values_are_in) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--maximize", "y", "--require", "1<=z<=2", "--track",
             "t", "--label", "ELN");
    CAIRN_OK("add", "s.cairn", "x=0.2", "y=50", "ELN=<b>1");
    assert_contains(CAIRN_OK("best", "s.cairn"), "no result in spec has all its values yet");
    CAIRN_OK("tell", "s.cairn", "1", "z=1.5");
    CAIRN_OK("add", "s.cairn", "x=0.8", "y=90");
    const char *text = CAIRN_OK("best", "s.cairn");
    assert_contains(text, "y=50 in trial 1");
    assert_contains(text, "Trial 2 did better, with y=90, but still awaits z.");
    assert_contains(text, "z for trial 2; t for trials 1–2");
    cr_assert_eq(number_at(CAIRN_OK("best", "s.cairn", "--json"), "awaiting/trial"), 2);
    const char *page = CAIRN_OK("report", "s.cairn", "-");
    const char *parts[] = {"still awaited: z for trial 2",
                           "measure z, from 1 to 2",
                           "track t",
                           "&#60;b&#62;1",
                           ">awaited</td>",
                           "upper bound</text>",
                           "best if in spec"};
    for (int i = 0; i < COUNT_OF(parts); i++)
        assert_contains(page, parts[i]);
    CAIRN_OK("tell", "s.cairn", "2", "z=2");
    assert_contains(CAIRN_OK("best", "s.cairn"), "y=90 in trial 2");
}

static const char *rising(double x, double h) {
    return TEXT("%.1f,%.3f", fmin(99.5, 110 * x), 5 * h);
}

Test(findings_roles, every_outcome_is_predicted_within_its_limits) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "x=0..1.5", "-p", "h=0..1", "--maximize", "y",
             "--limits", "y=0..100", "--track", "t");
    import_rows("s.cairn", "x,h,y,t", 36, rising);
    CAIRN_OK("space", "s.cairn", "--compute", "cost=2*x+1");
    const char *best = CAIRN_OK("best", "s.cairn", "--json");
    cr_assert_leq(number_at(best, "predicted/high"), 100);
    cr_assert_float_eq(number_at(best, "predicted/outcomes/t/mean"),
                       5 * number_at(best, "predicted/params/h"), 0.3);
    cr_assert_eq(number_at(best, "predicted/outcomes/cost/low"),
                 2 * number_at(best, "predicted/params/x") + 1);
    cr_assert_leq(number_at(CAIRN_OK("predict", "s.cairn", "x=1.4", "--json"), "measured_high"),
                  100);
    assert_contains(CAIRN_OK("predict", "s.cairn", "x=0.35"), "Computed cost 1.7.");
    const char *text = CAIRN_OK("insight", "s.cairn");
    assert_contains(text, "== t ==");
    assert_contains(text, "There is no model to check: cost is computed as 2*x+1.");
    assert_contains(text, "no effect; the average stays near");
    CAIRN_OK("add", "s.cairn", "x=1.2", "h=0.5", "y=100");
    assert_contains(CAIRN_OK("insight", "s.cairn"), "has reached its limit, 100");
    cr_assert_eq(number_at(CAIRN_OK("insight", "s.cairn", "--json"), "headroom"), 0);
}

Test(findings_roles, a_computed_objective_is_as_low_as_the_bound_allows) {
    CAIRN_OK("new", "empty.cairn", "-p", "x=0..1", "--minimize", "cost", "--compute", "cost=10*x",
             "--require", "y>=55");
    assert_contains(CAIRN_OK("best", "empty.cairn"), "predicted  none");
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "x=0..1", "-p", "h=0..1", "--maximize", "t",
             "--require", "y>=55");
    import_rows("s.cairn", "x,h,y,t", 30, rising);
    CAIRN_OK("space", "s.cairn", "--minimize", "cost", "--compute", "cost=10*x", "--track", "t");
    const char *best = CAIRN_OK("best", "s.cairn", "--json");
    cr_assert_float_eq(number_at(best, "predicted/mean"), 5.2, 0.4);
    cr_assert_eq(number_at(best, "predicted/low"), number_at(best, "predicted/high"));
    assert_contains(CAIRN_OK("insight", "s.cairn"), "There is nothing to learn about cost");
    assert_contains(CAIRN_OK("insight", "s.cairn", "--json"), "\"held_out\":null");
    assert_contains(CAIRN_OK("report", "s.cairn", "-"), "as low as possible; computed as 10*x");
}

Test(findings_roles, a_target_range_is_met_anywhere_in_it) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--target", "visc=2000..4000");
    CAIRN_OK("add", "s.cairn", "x=0", "1000");
    CAIRN_OK("add", "s.cairn", "x=1", "4300");
    assert_contains(CAIRN_OK("insight", "s.cairn"), "The best visc is 300 from its target range.");
    CAIRN_OK("add", "s.cairn", "x=0.8", "3900");
    assert_contains(CAIRN_OK("insight", "s.cairn"), "The target is met: trial 3");
    assert_contains(CAIRN_OK("predict", "s.cairn", "x=0.6"), "with visc from 2000 to 4000");
}

Test(findings_roles, a_known_noise_says_whether_the_best_was_lucky) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--maximize", "y", "--known-noise", "y=2");
    CAIRN_OK("add", "s.cairn", "x=0", "50");
    CAIRN_OK("add", "s.cairn", "x=1", "80");
    cr_assert_null(strstr(CAIRN_OK("best", "s.cairn"), "Repeat it"));
    CAIRN_OK("add", "s.cairn", "x=0.7", "78");
    assert_contains(CAIRN_OK("best", "s.cairn"), "with a noise of 2, 1 other trial may be as good");
    CAIRN_OK("space", "s.cairn", "--known-noise", "y=0");
    cr_assert_null(strstr(CAIRN_OK("best", "s.cairn"), "Repeat it"));
}

static const char *hill(double x, double h) {
    return TEXT("%.2f", 90 - 200 * square(x - 0.7) + 10 * h);
}

static const char *ripples(double x, double h) {
    return TEXT("%.2f", sin(9 * h) + cos(14 * x));
}

Test(findings_roles, sources_are_weighed_and_never_the_best) {
    const char *files[] = {"good.cairn", "bad.cairn", "s.cairn"};
    for (int i = 0; i < COUNT_OF(files); i++)
        CAIRN_OK("new", files[i], "--seed", "1", "-p", "x=0..1", "-p", "h=0..1", "--maximize", "y");
    import_rows("good.cairn", "x,h,y", 30, hill);
    import_rows("bad.cairn", "x,h,y", 31, ripples);
    CAIRN_OK("space", "s.cairn", "--learn-from", "good.cairn", "--hunch", "x=0.6..0.8");
    const char *best = CAIRN_OK("best", "s.cairn", "--json");
    assert_contains(best, "\"measured\":null");
    cr_assert_float_eq(number_at(best, "predicted/params/x"), 0.7, 0.15);
    assert_contains(CAIRN_OK("best", "s.cairn"), "rests on the sources alone");
    assert_contains(CAIRN_OK("insight", "s.cairn"), "Matched: x, h, y.");
    double hunch = number_at(CAIRN_OK("insight", "s.cairn", "--json"), "hunches/0/weight");
    CAIRN_OK("space", "s.cairn", "--learn-from", "bad.cairn");
    import_rows("s.cairn", "x,h,y", 12, hill);
    const char *line = CAIRN_OK("insight", "s.cairn", "--json");
    cr_assert_gt(number_at(line, "sources/0/weight"), 4 * number_at(line, "sources/1/weight"), "%s",
                 line);
    cr_assert_eq(number_at(line, "sources/1/results"), 31);
    cr_assert_lt(number_at(line, "hunches/0/weight"), hunch);
    assert_contains(CAIRN_OK("report", "s.cairn", "-"), "30 results, trusted");
}

Test(findings_roles, runs_are_judged_and_forecast_with_their_other_outcomes) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "width=1..10", "--epochs", "6", "--maximize",
             "acc", "--limits", "acc=0..1", "--require", "ms<=55", "--compute", "size=width^2");
    for (int width = 1; width <= 10; width++)
        CAIRN_OK("add", "s.cairn", TEXT("width=%d", width), TEXT("%g", 0.05 * width),
                 TEXT("%g", 0.08 * width), TEXT("%g", 0.09 * width), TEXT("ms=%d", 10 * width));
    const char *best = CAIRN_OK("best", "s.cairn", "--json");
    cr_assert_eq(number_at(best, "measured/trial"), 5);
    cr_assert_eq(number_at(best, "measured/values/ms"), 50);
    cr_assert_leq(number_at(best, "predicted/outcomes/ms/mean"), 55);
    cr_assert_eq(number_at(best, "predicted/outcomes/size/mean"),
                 square(number_at(best, "predicted/params/width")));
    const char *lines = CAIRN_OK("predict", "s.cairn", "width=9.5", "--json");
    cr_assert_leq(number_at(lines, "high"), 1);
    cr_assert_lt(number_at(lines, "better"), 0.05);
    cr_assert_float_eq(number_at(strchr(lines, '\n'), "mean"), 95, 5);
    assert_contains(CAIRN_OK("insight", "s.cairn"), "the variation in ms");
    assert_contains(CAIRN_OK("report", "s.cairn", "-"), "computed as width^2");
}

Test(findings_roles, every_outcome_gives_one_chance_of_being_in_spec) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "x=0..1", "--maximize", "y", "--require",
             "z<=5");
    CAIRN_OK("import", "s.cairn",
             temp_file("t.csv",
                       "x,y,z\n0.1,1,1\n0.2,2,1.5\n0.3,3,1.8\n0.5,5,\n0.6,6,\n0.7,7,\n0.9,8,\n"));
    const char *objective = CAIRN_OK("predict", "s.cairn", "x=0.25", "--json");
    const char *bounded = strchr(objective, '\n');
    double success = number_at(objective, "success");
    cr_assert(success > 0.5 && success < 0.9, "%g", success);
    cr_assert_float_eq(number_at(bounded, "success"), success, 1e-9);
    cr_assert_float_eq(number_at(bounded, "better"), success, 1e-9);
}

Test(findings_roles, the_headroom_under_a_bound_is_of_the_allowed_region) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "x=0..1", "--maximize", "y", "--require",
             "z<=0.5");
    const char *table = "x,y,z\n0.499,49.9,0.499\n";
    for (int i = 0; i < 34; i++)
        table = TEXT("%s%g,%g,%g\n", table, i / 33.0, 100 * i / 33.0, i / 33.0);
    CAIRN_OK("import", "s.cairn", temp_file("t.csv", table));
    double headroom = number_at(CAIRN_OK("insight", "s.cairn", "--json"), "headroom");
    cr_assert(headroom >= 0.1 && headroom < 2, "%g", headroom);
}
