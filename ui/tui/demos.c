#include "ui/tui/demos.h"

#include "core/simulation/demo.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "ui/present/wording.h"
#include "ui/tui/views/views.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROBLEMS = 2 };

static const struct {
    Demo demo;
    const char *problem;
} RACES[] = {
    {{"race", "PES, MES, JES, EI and random search race on Branin"}, "branin2"},
    {{"race-curves", "The freeze-thaw rules race on learning curves"}, "curves-medium"},
};

/* NULL if the name is not a race's. */
static const char *raced_problem(const char *name) {
    for (int i = 0; i < COUNT_OF(RACES); i++)
        if (!strcmp(RACES[i].demo.name, name))
            return RACES[i].problem;
    return NULL;
}

int demo_count(void) {
    return PROBLEM_COUNT + CURVE_PROBLEM_COUNT + COUNT_OF(RACES);
}

/* Two test functions, the curves and the races come first, and the other functions after them. */
Demo demo_at(int index) {
    int curves = index - FIRST_PROBLEMS, race = curves - CURVE_PROBLEM_COUNT;
    if (curves >= 0 && race < 0)
        return (Demo){CURVE_PROBLEMS[curves].name, CURVE_PROBLEMS[curves].about};
    if (race >= 0 && race < COUNT_OF(RACES))
        return RACES[race].demo;
    const Problem *problem =
        &PROBLEMS[curves < 0 ? index : FIRST_PROBLEMS + race - COUNT_OF(RACES)];
    return (Demo){problem->name, problem->about};
}

int demo_highlights(void) {
    return FIRST_PROBLEMS + CURVE_PROBLEM_COUNT + COUNT_OF(RACES);
}

bool demo_setup(const char *name, uint64_t seed, Setup *setup, Error *error) {
    name = raced_problem(name) ?: name;
    const Problem *problem = problem_choose(name);
    if (problem) {
        problem_setup(problem, setup);
        setup->seed = seed;
        return true;
    }
    if (curve_problem_find(name)) {
        curve_problem_setup(curve_problem_find(name), seed, setup);
        return true;
    }
    Phrase names = {0};
    for (int i = 0; i < demo_count(); i++)
        phrase_add(&names, "%s%s", i ? ", " : "", demo_at(i).name);
    return fail_usage(error, "there is no demo called %s; there are %s", name, names.text);
}

void show_new_study(App *app, Session *session) {
    app_open(app, session);
    app_say(app, INK_ACCENT, "%s",
            app_study(app)->setup.problem
                ? "Space takes a step, and p plays"
                : "n suggests a trial; run it, and press Enter to type its result");
}

bool open_in_memory(App *app, Setup *setup, Error *error) {
    Session *session = session_create(NULL, setup, NULL, 0, error);
    setup_free(setup);
    if (session)
        show_new_study(app, session);
    return session != NULL;
}

bool open_demo(App *app, const char *name, Setup *setup, Error *error) {
    bool opened = open_in_memory(app, setup, error);
    if (opened && raced_problem(name))
        show_race(app);
    return opened;
}

uint64_t fresh_seed(void) {
    uint32_t bits; /* few enough digits to type again */
    return getentropy(&bits, sizeof bits) ? (uint32_t)time(NULL) : bits;
}
