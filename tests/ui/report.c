/* What the report recommends, and how it is put together. */
#include "models/support/memory.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(report, .timeout = 300);

static void import(const char *table) {
    CAIRN_OK("import", "s.cairn", temp_file("rows.csv", table));
}

static const char *page(void) {
    return CAIRN_OK("report", "s.cairn", "-");
}

/* What comes before the table of outcomes. */
static const char *opening(void) {
    const char *start = strstr(page(), "<h2>Recommendation");
    cr_assert(start);
    return until_end(strndup(start, strstr(start, "<h2>Outcomes") - start));
}

Test(report, opens_with_the_best_in_spec_and_says_how_sure_it_is) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--maximize", "y", "--require", "z<=2");
    assert_contains(opening(), "Run the first trials.");
    import("x,y,z\n1,10,1\n3,30,1.1\n4,41,1.2\n8,80,5\n");
    const char *parts[] = {"Use the settings of trial 3", "the highest of 3 results that qualify",
                           "It meets the specification.", "Measured once", "Repeat trial 3"};
    const char *text = opening();
    for (int i = 0; i < COUNT_OF(parts); i++)
        assert_contains(text, parts[i]);
    assert_contains(page(), "<strong>1.2 </strong><span class='tag good'>✓ met");
    assert_contains(page(), "3 of 4 meet it");
    CAIRN_OK("add", "s.cairn", "x=4", "y=39", "z=1.3");
    assert_contains(opening(), "Confirmed by repeats");
    assert_contains(opening(), "its settings average 40");
    cr_assert_not(strstr(opening(), "Repeat trial"));
    CAIRN_OK("add", "s.cairn", "x=4", "y=40", "z=2.5");
    assert_contains(opening(), "In doubt");
}

Test(report, a_lucky_reading_is_not_recommended) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--maximize", "y");
    import("x,y\n1,80\n1,84\n5,90\n5,60\n");
    assert_contains(opening(), "Use the settings of trial 1");
    assert_contains(opening(), "Trial 3 had a better single reading");
}

Test(report, with_nothing_in_spec_it_names_the_nearest_and_never_rounds_it_in) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--maximize", "y", "--require", "z<=2");
    import("x,y,z\n1,10,3\n3,30,2.0000001\n8,80,5\n");
    assert_contains(opening(), "Nothing meets the specification yet");
    assert_contains(opening(),
                    "Trial 2 comes nearest. Its z is 2.0000001, and should be at most 2.");
    assert_contains(page(), "✗ not met");
    cr_assert_not(strstr(page(), "recommended"));
}

Test(report, a_target_range_is_a_specification) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--target", "ph=7..7.4");
    import("x,ph\n1,5\n6,7.9\n");
    assert_contains(opening(), "The target is not met yet; trial 2 is nearest");
    CAIRN_OK("add", "s.cairn", "x=5", "7.3");
    assert_contains(opening(), "Stop searching: the target is met.");
}

Test(report, several_objectives_get_a_compromise_and_the_best_in_each) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--maximize", "y", "--minimize", "cost");
    import("x,y,cost\n1,10,1\n2,85,2\n3,90,9\n4,50,5\n");
    assert_contains(opening(), "Choose among 3 trade-offs");
    assert_contains(opening(), "trial 2, which gave y 85 and cost 2.");
    assert_contains(page(),
                    "<th>Trial 3<small>best in y</small></th><th>Trial 1<small>best in cost");
}

Test(report, a_sure_gain_comes_before_the_best_result) {
    CAIRN_OK("new", "s.cairn", "--seed", "1", "-p", "a=0..10", "-p", "b=0..10", "--maximize", "y");
    const char *table = "a,b,y\n";
    for (int a = 0; a <= 10; a += 2)
        for (int b = 0; b <= 10 && a + b <= 12; b += 2)
            table = until_end(format_text("%s%d,%d,%d\n", table, a, b, 3 * a + 2 * b));
    import(table);
    assert_contains(opening(), "is the best so far, but better is in sight");
    cr_assert_not(strstr(opening(), "Repeat trial"));
    CAIRN_OK("add", "s.cairn", "a=10", "b=10", "y=50");
    assert_contains(opening(), "Use the settings of trial 27");
}

Test(report, a_bounded_outcome_is_pictured_by_its_own_bound) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..9", "--maximize", "y", "--require", "z<=2", "--require",
             "w<=2");
    import("x,y,z,w\n1,1,1,3\n3,3,1.5,1\n8,8,5,1\n");
    const char *start = strstr(page(), "Evidence on z");
    const char *part = until_end(strndup(start, strstr(start, "</svg>") - start));
    assert_contains(part, "2 of 3 results are at most 2.");
    assert_contains(part, "out of spec: trial 3");
    assert_contains(part, "result: trial 1");
}

Test(report, both_themes_define_every_colour_that_a_picture_uses) {
    CAIRN_OK("new", "s.cairn", "-p", "a=0..9", "-p", "b=0..9", "--maximize", "y");
    import("a,b,y\n1,2,3\n7,1,9\n4,8,2\n8,8,5\n");
    const char *text = page(), *dark = strstr(text, "color-scheme:dark;");
    int used = 0;
    for (const char *at = text; (at = strstr(at, "var(--i")); at++, used++) {
        const char *name =
            until_end(format_text("--i%ld:#", strtol(at + strlen("var(--i"), NULL, 10)));
        cr_assert(strstr(text, name) < dark && strstr(dark, name), "%s", name);
    }
    cr_assert_gt(used, 0);
    assert_contains(text, "Predicted y");
    assert_contains(text, "trial 2\ny=9 \na=7 b=1</title>");
}

Test(report, stays_small_with_many_trials) {
    char *table = until_end(allocate(6000, 32)), *at = stpcpy(table, "x\tcost\n");
    for (int i = 0; i < 6000; i++)
        at += sprintf(at, "%g\t%d\n", i / 6000.0, 7);
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "cost");
    import(table);
    const char *text = page();
    assert_contains(text, "Only an even sample of the results is drawn.");
    cr_assert_lt(strlen(text), 600000);
}
