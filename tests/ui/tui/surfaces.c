/* The Surfaces view's pages, and that what they mark is true. */
#include "ui/tui/views/surfaces/surfaces.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/ui/tui/driver.h"
#include "ui/present/maps/parallel.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static App *app;

static void end(void) {
    if (app)
        app_free(app);
}

TestSuite(surfaces, .fini = end, .timeout = 300);

static void open_with(const char *table) {
    CAIRN_OK("import", "s.cairn", temp_file("rows.csv", table));
    app = screen_open(session_open(temp_path("s.cairn"), &(Error){0}));
}

static const char *numbers_of(const char *view) {
    CAIRN_OK("picture", "s.cairn", "--view", view, "--output", "f.svg");
    cr_expect_null(strstr(file_content(temp_path("f.svg"), NULL), "nan"));
    CAIRN_OK("picture", "s.cairn", "--view", view, "--output", "f.csv");
    return file_content(temp_path("f.csv"), NULL);
}

static const Cell *cell_at(const Plot *plot, const double *point) {
    double x, y;
    int column, row;
    cut_locate(&surfaces_of(app)->cut, &app_study(app)->setup.space, point, &x, &y);
    cr_assert(plot_cell(plot, x, y, &column, &row));
    return canvas_cell(plot->area, column, row);
}

Test(surfaces, one_parameter_s_plots_share_a_wide_axis) {
    app = screen_demo("hills");
    screen_expect(app, "Space Space Space Space Space", "5 done");
    const Surfaces *surfaces = surfaces_of(app);
    for (int width = 80; width <= 160; width *= 2) {
        screen_text(app, width, width * 3 / 10);
        cr_assert_eq(surfaces->plot_count, 1 + RULE_LAYERS);
        for (const Plot *plot = surfaces->plots; plot <= surfaces->plots + RULE_LAYERS; plot++)
            cr_expect(plot->area.x == surfaces->plots->area.x && plot->area.width == width - 9);
        const Plot *gains = surfaces->plots + 1;
        for (int gain = 1; gain < GAIN_KINDS; gain++)
            cr_expect(gains[gain].y.high == gains->y.high &&
                      gains[gain].area.height == gains->area.height);
    }
}

Test(surfaces, the_prediction_and_the_truth_share_their_colours) {
    app = screen_demo("branin");
    screen_expect(app, "Space Space Space Space Space Space t", "Truth");
    const Heatmap *predicted = chart_heatmap(surfaces_of(app)->plots[0].chart),
                  *truth = chart_heatmap(surfaces_of(app)->plots[1].chart);
    cr_expect(predicted->scale.low == truth->scale.low &&
              predicted->scale.high == truth->scale.high && predicted->skew == truth->skew);
    cr_expect_geq(predicted->scale.high, 308); /* Branin at (-5, 0) */
}

/* The results are noisy, which makes a rule's score differ from its plain gain. */
Test(surfaces, each_rule_s_pick_is_at_the_peak_of_its_picture) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..10", "--maximize", "y", "--seed", "1");
    open_with("x,y\n0.7,26\n2.6,49\n4.3,25\n5.7,55\n6.2,69\n6.8,74\n6.8,69\n9.2,21\n");
    screen_expect(app, "", "as each rule scores them");
    const Surfaces *surfaces = surfaces_of(app);
    for (Layer rule = 0; rule < RULE_LAYERS; rule++) {
        const Pick *pick = &current_choices(app, surfaces)->rules[rule];
        double peak = 0;
        for (int i = 0; i < surfaces->slice->columns; i++)
            peak = fmax(peak, surfaces->slice->layers[rule][i]);
        cr_expect_eq(proposal_of(pick)->by, rule_of_layer(rule));
        cr_expect_float_eq(rule_score(&pick->posterior, rule), peak, 0.03 * peak, "rule %d", rule);
    }
    assert_contains(numbers_of("surfaces"), "\nPicks,MES,JES,");
}

Test(surfaces, categories_get_a_table_of_what_was_measured) {
    CAIRN_OK("new", "s.cairn", "-p", "ligand=XPhos,tri-tert-butylphosphine,PPh3", "-p",
             "base=KOAc,CsF", "--maximize", "y", "--seed", "1");
    open_with("ligand,base,y\nXPhos,KOAc,20\nXPhos,KOAc,30\nXPhos,CsF,35\n"
              "tri-tert-butylphosphine,CsF,80\ntri-tert-butylphosphine,CsF,82\n");
    const char *screen = screen_expect(app, "", "3 untried");
    cr_expect(strstr(screen, "25 (2)") && strstr(screen, "35 (1)") && strstr(screen, "81 (2)"));
    const LevelEffect *levels = surfaces_of(app)->ranking.effects.params[0].levels;
    cr_expect(levels[0].value == 1 && levels[1].value == 0 && levels[2].unknown);
    cr_expect(levels[0].low < levels[0].mean && levels[0].mean < levels[0].high);
    const char *numbers = numbers_of("table");
    assert_contains(numbers, "\nMeasured y,y,,base,KOAc,ligand,XPhos,,,25\n");
    assert_contains(numbers, "\nMeasured y,results,\"PPh3, CsF\",,,,,,,0\n");
    assert_contains(numbers, "\nEffects on y,\"ligand, central 90%\"");
    screen_expect(app, "X", "3 untried");
    screen_expect(app, "- X", "4 untried");
}

Test(surfaces, a_mixture_is_a_triangle_that_is_grey_out_of_spec) {
    CAIRN_OK("new", "s.cairn", "-p", "a=0..100", "-p", "b=0..100", "-p", "c=0..100", "--constraint",
             "a+b+c==100", "--maximize", "y", "--require", "v<=50", "--seed", "1");
    const char *table = "a,b,c,y,v\n";
    for (int b = 0; b <= 100; b += 25)
        for (int c = 0; b + c <= 100; c += 25)
            table = until_end(
                format_text("%s%d,%d,%d,%d,%d\n", table, 100 - b - c, b, c, 2 * b + c, b + 5));
    open_with(table);
    const char *screen = screen_expect(app, "", "grey: out of spec");
    cr_expect(strstr(screen, "EI in spec") && !strstr(screen, "PES"));
    const Surfaces *surfaces = surfaces_of(app);
    cr_expect_eq(ink_role(cell_at(surfaces->plots, (double[]){55, 33, 12})->style.paper),
                 INK_MODEL);
    cr_expect_eq(ink_role(cell_at(surfaces->plots, (double[]){25, 62, 13})->style.paper), INK_DIM);
    screen_expect(app, "Left Left Up Z S-Down c", "1 pending");
    const double *point = app_trial(app)->point;
    cr_expect_float_eq(point[0] + point[1] + point[2], 100, 1e-9);
    cr_expect_float_eq(point[1], surfaces->cut.through[1], 1e-3);
    assert_contains(numbers_of("ternary"), "\nPredicted y,out of spec,15,b,100,c,0,,,\n");
}

Test(surfaces, many_parameters_get_profiles_on_one_scale_by_importance) {
    CAIRN_OK("new", "s.cairn", "-p", "a=0..1", "-p", "b=0..1", "-p", "c=0..1", "-p", "d=0..1", "-p",
             "e=0..1", "--maximize", "y", "--seed", "1");
    Random random = random_seeded(1, 0);
    const char *table = "a,b,c,d,e,y\n";
    for (int i = 0; i < 25; i++) {
        double x[5];
        for (int k = 0; k < COUNT_OF(x); k++)
            x[k] = random_uniform(&random);
        table = until_end(format_text("%s%g,%g,%g,%g,%g,%g\n", table, x[0], x[1], x[2], x[3], x[4],
                                      9 * x[3] - 4 * x[1]));
    }
    open_with(table);
    screen_expect(app, "", "Parallel coordinates");
    const Surfaces *surfaces = surfaces_of(app);
    cr_assert(surfaces->plot_count == 5 && surfaces->plot_params[0] == 3 &&
              surfaces->plot_params[1] == 1);
    cr_expect(surfaces->plots[4].y.low == surfaces->plots[0].y.low &&
              surfaces->plots[4].y.high == surfaces->plots[0].y.high);
    double was = surfaces->cut.through[1];
    screen_expect(app, "Down S-Right Z", "zoom ×4");
    cr_expect_gt(surfaces->cut.through[1], was);
    cr_expect_float_eq(surfaces->plots[1].x.high - surfaces->plots[1].x.low, 0.25, 1e-9);
    screen_expect(app, "v", "b → · d ↑");
    const char *numbers = numbers_of("profiles");
    cr_expect(strstr(numbers, "\ne,predicted,,e,1,y,") &&
              strstr(numbers, "\nParallel coordinates,y,25,"));
}

Test(surfaces, a_bound_far_below_the_worst_results_stays_in_sight) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..5", "--maximize", "y", "--require", "v<=2", "--seed",
             "1");
    open_with("x,y,v\n0,20,0.3\n1,41,0.6\n2,55,1.1\n3,74,2.9\n4,80,9\n5,62,30\n");
    screen_expect(app, "", "log↑");
    cr_expect_gt(axis_share(&surfaces_of(app)->plots[1].y, 2), 0.25);
}

Test(surfaces, a_parallel_axis_says_when_lines_end_beyond_it) {
    CAIRN_OK("new", "s.cairn", "-p", "a=0..9", "-p", "b=0..9", "-p", "c=0..9", "-p", "d=0..9",
             "--minimize", "y", "--seed", "1");
    const char *table = "a,b,c,d,y\n";
    for (int i = 0; i < 10; i++)
        table = until_end(format_text("%s%d,%d,%d,%d,%g\n", table, i, i * 3 % 10, i * 7 % 10, 9 - i,
                                      8.93855e-5 * pow(3.7, i)));
    open_with(table);
    const char *screen = screen_expect(app, "", "8.94e-05 log");
    cr_expect_null(strstr(screen, "<="));
    screen_expect(app, "A '1e30' Tab '1' Tab '1' Tab '1' Tab '1' Enter", ">=");
}

Test(surfaces, a_long_front_is_sampled_and_never_drawn_as_beaten) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..40", "--maximize", "y", "--minimize", "cost");
    const char *table = "x,y,cost\n";
    for (int x = 0; x < 40; x++)
        table = until_end(format_text("%s%d,%d,%d\n", table, x, x, x % 4 ? x : 1000));
    open_with(table);
    cr_expect_null(strstr(screen_expect(app, "", "EI of the front"), "PES"));
    ParallelLines lines = parallel_lines(app_study(app), 0, 12);
    cr_expect_eq(lines.count, 12);
    for (int i = 0; i < lines.count; i++)
        cr_expect_eq(lines.items[i].leading, lines.items[i].trial % 4 != 0);
    cr_expect(lines.items[4].trial == 1 && lines.items[11].trial == 39);
    free(lines.items);
}

Test(surfaces, a_narrow_triangle_never_shows_half_an_amount) {
    CAIRN_OK("new", "s.cairn", "-p", "hardener=0..100", "-p", "softener=0..100", "-p",
             "stiffener=0..100", "--constraint", "hardener+softener+stiffener==100", "--maximize",
             "y", "--require", "v<=50", "--seed", "1");
    open_with("hardener,softener,stiffener,y,v\n100,0,0,1,9\n0,100,0,5,60\n0,0,100,3,20\n"
              "50,50,0,7,40\n30,30,40,6,30\n");
    for (int width = 80; width <= 100; width += 2) {
        const char *screen = screen_text(app, width, 24);
        cr_expect(!strstr(screen, "ener 1…") && !strstr(screen, "ener 10…"), "%s", screen);
    }
}

Test(surfaces, the_best_has_room_for_its_longest_levels) {
    CAIRN_OK("new", "s.cairn", "-p", "ligand=A,B,C,BrettPhos", "-p", "base=D,E,F,CsOPiv", "-p",
             "solvent=G,H,I,dioxane", "--maximize", "y", "--seed", "1");
    open_with("ligand,base,solvent,y\nA,D,G,1\nB,E,H,2\nC,F,I,3\nBrettPhos,CsOPiv,dioxane,9\n");
    assert_contains(strstr(screen_expect(app, "", "measured in trial 4"), "measured in trial 4"),
                    "solvent=dioxane");
}
