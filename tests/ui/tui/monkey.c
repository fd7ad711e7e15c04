/* Any keys, at any size, on any study. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/live.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <uniwidth.h>

TestSuite(monkey, .timeout = 300);

/* None has a slash, so whatever is saved stays in the temporary folder. */
static const char *const TEXTS[] = {
    "0",      "3",      "-2.5",    "1e300",   "-1e308", "1e-300",           "nan",
    "failed", "x=0..2", "new=a,b", "x<=0.5",  "y>=1",   "日本\033[31m\xff", "x",
    "y=0..1", "y=0",    "w=2*x",   "1<=y<=2", "w=1..2", "x=0.2..0.4",       "-",
    "y=",     "air"};

static Key bound_key(const App *app, Random *random) {
    ActionGroup groups[MAX_GROUPS];
    const KeyAction *actions = groups[random_below(random, dispatch_groups(app, groups))].actions;
    int count = 0;
    while (actions[count].name)
        count++;
    const char *keys = actions[random_below(random, count)].keys;
    while (strchr(keys, ' ') && random_below(random, 3))
        keys = strchr(keys, ' ') + 1;
    return key_named(keys);
}

static Key any_key(const App *app, Random *random) {
    static const char *const IN_DIALOGS[] = {"Enter", "Enter", "Enter", "Escape",
                                             "Tab",   "Down",  "Left",  "Backspace"};
    int choice = random_below(random, 10);
    if (choice == 0)
        return (Key){KEY_CLICKED + random_below(random, 2),
                     .x = random_below(random, app->grid.width + 3) - 1,
                     .y = random_below(random, app->grid.height + 3) - 1};
    if (app->dialog.data && choice < 4)
        return (Key){KEY_PASTED, .text = TEXTS[random_below(random, COUNT_OF(TEXTS))]};
    if (app->dialog.data)
        return key_named(IN_DIALOGS[random_below(random, COUNT_OF(IN_DIALOGS))]);
    return choice < 3 ? key_named(choice == 1 ? "n" : "Enter") : bound_key(app, random);
}

/* Every row is exactly as wide as the screen, and holds only what is printable. */
static bool is_sound(const Grid *grid) {
    for (int y = 0; y < grid->height; y++) {
        const Cell *row = grid->cells + y * grid->width;
        for (int x = 0; x < grid->width; x++) {
            int width = uc_width(row[x].codes[0], "UTF-8");
            if (width < 1 || (width == 2 && (++x == grid->width || row[x].codes[0])))
                return false;
        }
    }
    return true;
}

/* $MONKEY_SEED tries other sequences. */
static void play(App *app) {
    enum { KEYS = 500 };
    const char *seed = getenv("MONKEY_SEED");
    Random random =
        random_seeded(seed ? strtoull(seed, NULL, 10) : 1, mix_bits(*criterion_current_test->name));
    for (int i = 0; i < KEYS; i++) {
        Key key = any_key(app, &random);
        app->quit = app->playing = false;
        app_key(app, &key);
        if (app->live)
            live_serve(app);
        /* Jobs finish at chosen keys only, so that a failure can be repeated. */
        if (random_below(&random, 8) == 0 || app->held_count)
            screen_settle(app);
        if (app->view->update)
            app->view->update(app, app_state(app, app->view));
        theme_set((int[]){TRUE_COLOURS, 256, 16, 8, 0}[random_below(&random, 5)],
                  random_below(&random, 2));
        app_draw(app, random_below(&random, 200), random_below(&random, 60));
        if (!is_sound(&app->grid))
            cr_assert_fail("after key %d:\n%s", i, (char *)until_end(grid_text(&app->grid)));
    }
    screen_close(app);
}

Test(monkey, from_the_start_screen) {
    play(screen_open(NULL));
}

Test(monkey, line) {
    play(screen_demo("hills"));
}

Test(monkey, mixed_space) {
    play(screen_open(session_of(
        NULL,
        WORDS("x=0..1", "溶媒\033[2J=水,\033]0;x\a,c", "lr=1e-5..1:log", "n=1..3:int", "one=5"),
        0)));
}

Test(monkey, categories_until_exhausted) {
    play(screen_open(session_of(NULL, WORDS("x=a,b,c", "k=16,32,64"), 0)));
}

/* Enough results for every page. `constraint` may be NULL. */
static void play_after_steps(Words specs, const char *constraint) {
    Setup setup = setup_of(specs, 0);
    cr_assert(!constraint || setup_add_constraint(&setup, constraint, &(Error){0}));
    App *app = screen_open(session_create(NULL, &setup, NULL, 0, &(Error){0}));
    setup_free(&setup);
    for (int i = 0; i < 12; i++) {
        screen_keys(app, until_end(format_text("n Enter '%d' Enter", i * i % 7)));
        screen_settle(app);
    }
    screen_expect(app, "", "12 done");
    play(app);
}

Test(monkey, mixture) {
    play_after_steps(WORDS("x=0..1", "y2=0.1..0.6", "w=0..1:0.05", "v=0..0.2", "k=a,b"),
                     "x+y2+w+v==1");
}

Test(monkey, many_parameters_and_levels) {
    play_after_steps(WORDS("x=0..1", "k=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p", "m=u,v,w", "n=1..60:int",
                           "lr=1e-4..1:log", "a=0..1", "b=0..1", "c=1,2,4", "d=0..1"),
                     NULL);
}

Test(monkey, epochs) {
    play(screen_open(session_of(NULL, WORDS("x=0..1"), 5)));
}

Test(monkey, drawn_curves) {
    App *app = screen_demo("curves-hard");
    screen_keys(app, "Space Space Space Space Space Space Space Space Space Space");
    screen_settle(app);
    cr_assert_geq(study_epochs_spent(app_study(app)), 10);
    play(app);
}

/* Enough results for every answer and a front, with a target and a bound among the outcomes. */
static void play_with_goals(Words goals) {
    Setup setup = setup_of(WORDS("x=0..1", "k=a,b"), 0);
    for (int i = 0; i < goals.count; i++) {
        const char *goal = goals.items[i];
        cr_assert(setup_add_outcome(&setup,
                                    strchr(goal, '<')   ? GOAL_BOUND
                                    : strchr(goal, '=') ? GOAL_TARGET
                                                        : GOAL_MINIMIZE,
                                    goal, &(Error){0}));
    }
    App *app = screen_open(session_create(NULL, &setup, NULL, 0, &(Error){0}));
    setup_free(&setup);
    for (int i = 0; i < 9; i++)
        screen_keys(app, until_end(format_text("A '%d' Tab '%d' Tab '%d' Tab '0.%d' Tab 'a' Enter",
                                               i, i * i % 7, i % 4, i)));
    screen_expect(app, "", "9 done");
    play(app);
}

Test(monkey, two_objectives_and_a_bound) {
    play_with_goals(WORDS("cost", "waste<=2"));
}

Test(monkey, three_objectives) {
    play_with_goals(WORDS("cost", "ph=2"));
}

/* A column of every role, with values awaited, two contexts met, and a source. */
static App *open_campaign(bool with_epochs) {
    App *app = screen_open(NULL);
    temp_file("old.csv", "x,k,y\n0.1,a,1\n0.5,b,6\n0.8,a,3\n0.3,b,5\n");
    CAIRN_OK("new", "old.cairn", "--from", "old.csv", "--maximize", "y");
    CAIRN_OK("new", "a.cairn", "--context", "air", "-p", "x=0..1", "-p", "k=a,b", "--context",
             "day=Mon", "--label", "ELN", "--maximize", "y", "--minimize", "cost", "--compute",
             "cost=ln(x-0.05)", "--require", "0<=waste<=2", "--track", "pd", "--limits", "y=0..100",
             "--known-noise", "y=0", "--hunch", "k=b", "--seed", "1",
             with_epochs ? "--epochs=5" : "--target=v=2..4");
    if (!with_epochs)
        CAIRN_OK("space", "a.cairn", "--learn-from", "old.cairn");
    app_open(app, session_open("a.cairn", &(Error){0}));
    return app;
}

static void play_campaign(bool with_epochs) {
    App *app = open_campaign(with_epochs);
    for (int i = 0; i < 9; i++)
        CAIRN_OK("add", "a.cairn", until_end(format_text("x=0.%d", i)), i % 2 ? "k=a" : "k=b",
                 i < 4 ? "air=30" : "air=70", i < 2 ? "day=Tue" : "day=Mon",
                 until_end(format_text("y=%d", i * i % 7)), i % 3 ? "waste=1" : "pd=4",
                 with_epochs || i == 8 ? "ELN=日本" : until_end(format_text("v=%d", i)));
    app_refresh(app);
    screen_expect(app, "", "air=70");
    play(app);
}

Test(monkey, every_role) {
    play_campaign(false);
}

Test(monkey, every_role_with_epochs) {
    play_campaign(true);
}

Test(monkey, every_role_and_no_results) {
    play(open_campaign(false));
}

Test(monkey, warm_start) {
    play(screen_demo("warm"));
}

Test(monkey, wild_results_and_none_in_the_space) {
    static const char *const VALUES[] = {"1.7e308", "-1.7e308", "5e-324", "3", "4", "4", "-1e50"};
    App *app = screen_open(session_of(NULL, WORDS("x=0..1", "z=1..9:log"), 0));
    for (int i = 0; i < COUNT_OF(VALUES); i++)
        screen_keys(app, until_end(format_text("A '%s' Tab '%d' Tab '2' Enter", VALUES[i], i + 2)));
    screen_expect(app, "", "7 done");
    play(app);
}

Test(monkey, live_run) {
    static char *const COMMAND[] = {"sh", "-c", "echo cairn: epoch=$CAIRN_TO_EPOCH y=$0", "{x}",
                                    NULL};
    App *app = screen_open(session_of("a.cairn", WORDS("x=0..1"), 5));
    screen_run(app, (RunOptions){.command = COMMAND, .budget = 40, .workers = 2});
    play(app);
}
