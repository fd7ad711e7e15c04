#include "core/space/spec.h"
#include "core/space/expression.h"
#include "models/support/memory.h"
#include "models/support/random.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(spec, .timeout = 300);

static Param parsed(const char *spec) {
    Param param;
    Error error = {0};
    cr_assert(spec_parse(spec, &param, &error), "%s: %s", spec, error.message);
    return param;
}

Test(spec, reads_what_people_type_and_writes_it_plainly) {
    static const char *const CASES[][2] = {
        {"temp=20..80", "temp=20..80"},
        {" T (°C) = -20 .. 80 ", "T (°C)=-20..80"},
        {"ph=8..9.8:0.1", "ph=8..9.8:0.1"},
        {"lr=1e-5..0.1:LOG", "lr=1e-05..0.1:log"},
        {"units=16..512:log:int", "units=16..512:int:log"},
        {"x=−1..1", "x=-1..1"},
        {"batch=64, 16, 32", "batch=16,32,64"},
        {"溶媒=DMF, THF ,water", "溶媒=DMF,THF,water"},
        {"s=\"1,4-dioxane\",C=O", "s=\"1,4-dioxane\",C=O"},
        {"data=../a,../b", "data=\"../a\",\"../b\""},
        {"salt=[Na+].[OH-],[K+].[F-]", "salt=[Na+].[OH-],[K+].[F-]"},
        {"n=16,32, 64", "n=16,32,64"},
        {"well=01,02,10", "well=1,2,10"},
        {"only=\"one\"", "only=\"one\""},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Param param = parsed(CASES[i][0]);
        char *text = spec_write(&param);
        cr_expect_str_eq(text, CASES[i][1]);
        free(text);
        param_free(&param);
    }
}

Test(spec, names_the_cause_of_each_mistake) {
    static const char *const CASES[][2] = {
        {"temp", "such as temp=20..80"},
        {"=1..2", "empty"},
        {"t=80..20", "must be below"},
        {"t=20-80", "neither a range"},
        {"t=a..b", "not a number"},
        {"t=0,5..1,5", "decimal point"},
        {"t=0...5", "two dots"},
        {"t=0..inf", "not a number"},
        {"lr=0..1:log", "start above 0"},
        {"t=0..1:2", "larger than the range"},
        {"t=0..1:-1", "positive step"},
        {"t=0.5..3:int", "whole numbers"},
        {"s=a,b,a", "twice"},
        {"s=1,1.0", "twice"},
        {"s=a,,b", "empty"},
        {"s=\"a,b", "unmatched"},
        {"s=THF,1,4-dioxane", "quotes"},
        {"s=dtbbpy,2,2'-bipyridine", "quotes"},
        {"s=TMEDA,N,N'-dimethylurea", "quotes"},
        {"s=BINAP,(R,R)-DIPAMP", "quotes"},
        {"t=[20,80]", "without brackets"},
        {"s={DMF, THF}", "without brackets"},
        {"c=0,5;1,5", "commas"},
        {"c=0,5, 1,2", "commas"},
        {"rpm=500,1,000", "commas"},
        {"s=1,10,100:log", "belongs to a range"},
        {"s=\xff,b", "UTF-8"},
        {"t=-1e308..1e308", "in size"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Param param;
        Error error = {0};
        cr_assert_not(spec_parse(CASES[i][0], &param, &error), "%s", CASES[i][0]);
        cr_expect(strstr(error.message, CASES[i][1]), "%s: %s", CASES[i][0], error.message);
        cr_expect_eq(error.status, STATUS_USAGE);
    }
}

Test(spec, any_accepted_text_round_trips) {
    static const char *const PIECES[] = {"1", "0.5", "-3",   "1e3",  "..", "..", ",",
                                         ",", ":",   ":log", ":int", "\"", "a",  "B",
                                         " ", "é",   "=",    "-",    "N",  "%"};
    Random random = random_seeded(1, 0);
    int accepted = 0;
    for (int i = 0; i < 30000; i++) {
        char spec[64] = "x=", *end = spec + 2;
        for (int n = 1 + random_below(&random, 7); n; n--)
            end = stpcpy(end, PIECES[random_below(&random, COUNT_OF(PIECES))]);
        Param first;
        if (!spec_parse(spec, &first, &(Error){0}))
            continue;
        accepted++;
        char *text = spec_write(&first);
        Param second = parsed(text);
        char *again = spec_write(&second);
        cr_assert(!strcmp(text, again) && first.kind == second.kind && first.count == second.count,
                  "%s", spec);
        free(text);
        free(again);
        param_free(&first);
        param_free(&second);
    }
    cr_expect_gt(accepted, 1000);
}

Test(spec, decimal_steps_print_as_typed) {
    Param ph = parsed("ph=8..9.8:0.1"), offset = parsed("x=-0.3..0.3:0.1");
    cr_expect_eq(param_choices(&ph), 19);
    cr_expect_str_eq(number_exact(param_snap(&ph, 8.31)).text, "8.3");
    cr_expect_eq(param_choice(&ph, 18), 9.8);
    cr_expect_str_eq(number_exact(param_choice(&offset, 3)).text, "0");
    param_free(&ph);
    param_free(&offset);
}

Test(spec, whole_numbers_get_equal_shares) {
    Param param = parsed("n=0..2:int");
    int counts[3] = {0};
    Random random = random_seeded(2, 0);
    for (int i = 0; i < 3000; i++)
        counts[(int)param_at(&param, random_uniform(&random))]++;
    for (int i = 0; i < 3; i++)
        cr_expect(abs(counts[i] - 1000) < 90);
    param_free(&param);
}

Test(spec, labels_match_exactly_first_and_by_case_only_if_unique) {
    Param param = parsed("smiles=C1CC1,c1cc1,Éther");
    double value = -1;
    Error error;
    cr_expect(param_read(&param, "c1cc1", &value, &error) && value == 1);
    cr_expect(param_read(&param, " éTHER ", &value, &error) && value == 2);
    cr_expect(!param_read(&param, "C1cc1", &value, &error) && strstr(error.message, "case"));
    param_free(&param);
}

Test(spec, numbers_are_decimal_and_whole) {
    double value = 0;
    cr_expect(number_parse(" 85 % ", &value) && value == 85);
    cr_expect(number_parse("−1.5e-3", &value) && value == -1.5e-3);
    static const char *const REFUSED[] = {"",    "%",   "1,5", "0x10", "1e999",
                                          "1 2", "5mg", "−",   "−-1"};
    for (int i = 0; i < COUNT_OF(REFUSED); i++)
        cr_expect_not(number_parse(REFUSED[i], &value), "%s", REFUSED[i]);
    cr_expect_str_eq(number_exact(0.1 + 0.2).text, "0.30000000000000004");
}

Test(spec, an_expression_needs_parameters) {
    Error error;
    cr_assert_null(expression_new(&(Space){0}, "min(a,b)", &error));
    cr_assert(strstr(error.message, "no parameters"));
}

Test(spec, a_name_and_its_labels_may_both_hold_an_equals_sign) {
    static const char *const CASES[][2] = {
        {"n=3 conc=1..5", "n=3 conc"},
        {"a=b ratio=0.5..1", "a=b ratio"},
        {"a=b ratio=1,2,4", "a=b ratio"},
        {"pH=7 buffer=PBS,Tris", "pH=7 buffer"},
        {"rate (k=on, n=3)=slow,fast", "rate (k=on, n=3)"},
        {"n=3 ligand=O=C,N=C", "n=3 ligand"},
        {"\"R=Me base\"=a,b", "R=Me base"},
        {"ligand=O=C1CC1,C=C", "ligand"},
        {"mode=k=1,k=2", "mode"},
        {"flags=--lr=0.1,--lr=0.2", "flags"},
        {"x=\"n=1..2\",b", "x"},
        {"\"best\" temp=1..2", "\"best\" temp"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Param param = parsed(CASES[i][0]);
        char *written = spec_write(&param);
        cr_expect_str_eq(param.name, CASES[i][1]);
        cr_expect_str_eq(written, CASES[i][0]);
        free(written);
        param_free(&param);
    }
}

Test(spec, any_name_with_any_labels_reads_back) {
    static const char *const PIECES[] = {"=", "\"", ",", "(", ")", "3", "..", "a", " b", ":"};
    srand48(1);
    for (int round = 0; round < 3000; round++) {
        char texts[3][32] = {"", "p", "q"}, *labels[] = {texts[1], texts[2]};
        for (int i = 0; i < 15; i++)
            strncat(texts[i % 3], PIECES[lrand48() % COUNT_OF(PIECES)], 2);
        labels[0] += texts[1][1] != ' ';
        Param param;
        if (!param_from_labels(text_trim(texts[0]), labels, 2, &param, &(Error){0}))
            continue;
        char *spec = spec_write(&param);
        Param back = parsed(spec);
        cr_assert_str_eq(back.name, param.name, "%s", spec);
        cr_assert(back.count == 2 && !strcmp(back.levels[0].label, labels[0]), "%s", spec);
        free(spec);
        param_free(&param);
        param_free(&back);
    }
}

Test(spec, a_condition_finds_names_that_hold_its_own_signs) {
    Space space = {0};
    Error error;
    static const char *const SPECS[] = {"n=1,2", "n=3 base=O=C,b", "dose if wet=1..2"};
    for (int i = 0; i < COUNT_OF(SPECS); i++) {
        Param param = parsed(SPECS[i]);
        cr_assert(space_put(&space, &param, &error));
    }
    cr_assert(space_set_condition(&space, "dose if wet if n=3 base=O=C", &error), "%s",
              error.message);
    cr_expect(space.params[2].parent == 1 && space.params[2].when[0] == 0);
    cr_assert(space_set_condition(&space, "dose if wet if n==2", &error), "%s", error.message);
    cr_expect(space.params[2].parent == 0 && space.params[2].when[0] == 2);
    space_free(&space);
}

static void expect_read_back(double value) {
    cr_expect_eq(strtod(number_exact(value).text, NULL), value, "%a", value);
}

Test(spec, a_number_is_written_briefly_and_reads_back_the_same) {
    Random random = random_seeded(2, 0);
    for (int power = -323; power <= 308; power++) {
        double above = pow(10, power), below = above;
        for (int i = 0; i < 12; i++) {
            expect_read_back(above = nextafter(above, INFINITY));
            expect_read_back(below = nextafter(below, 0));
            double drawn = random_uniform(&random) * pow(10, power);
            expect_read_back(-drawn);
            char typed[32];
            snprintf(typed, sizeof typed, "%.15g", drawn);
            cr_expect(power < -300 || !strcmp(number_exact(strtod(typed, NULL)).text, typed), "%s",
                      typed);
        }
    }
    expect_read_back(DBL_MAX);
    cr_expect_str_eq(number_exact(-0.0).text, "0");
}
