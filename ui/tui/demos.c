#include "ui/tui/demos.h"

#include "core/simulation/demo.h"
#include "core/simulation/related.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "ui/present/wording.h"
#include "ui/tui/views/views.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROBLEMS = 2 };

/* A demo that shows another's problem in its own way. */
typedef struct {
    Demo demo;
    const char *problem;
    bool race, warm;
} Variant;

static const Variant VARIANTS[] = {
    {{"race", "PES, MES, JES, EI and random search race on Branin"}, "branin2", .race = true},
    {{"race-curves", "The freeze-thaw rules race on learning curves"},
     "curves-medium",
     .race = true},
    {{"warm", "Branin, learning from three earlier campaigns"}, "branin2", .warm = true},
    {{"race-warm", "A warm start races a cold one on Branin"},
     "branin2",
     .race = true,
     .warm = true},
    {{"warm-curves", "Learning curves, after three earlier sweeps"}, "curves-medium", .warm = true},
};

/* With no problem if the name is not a variant's. */
static Variant variant_of(const char *name) {
    for (int i = 0; i < COUNT_OF(VARIANTS); i++)
        if (!strcmp(VARIANTS[i].demo.name, name))
            return VARIANTS[i];
    return (Variant){0};
}

const char *demo_problem(const char *name) {
    return variant_of(name).problem ?: name;
}

int demo_count(void) {
    return PROBLEM_COUNT + CURVE_PROBLEM_COUNT + COUNT_OF(VARIANTS);
}

/* Two test functions, the curves and the variants come first, and the other functions after them.
 */
Demo demo_at(int index) {
    int curves = index - FIRST_PROBLEMS, variant = curves - CURVE_PROBLEM_COUNT;
    if (curves >= 0 && variant < 0)
        return (Demo){CURVE_PROBLEMS[curves].name, CURVE_PROBLEMS[curves].about};
    if (variant >= 0 && variant < COUNT_OF(VARIANTS))
        return VARIANTS[variant].demo;
    const Problem *problem =
        &PROBLEMS[curves < 0 ? index : FIRST_PROBLEMS + variant - COUNT_OF(VARIANTS)];
    return (Demo){problem->name, problem->about};
}

int demo_highlights(void) {
    return FIRST_PROBLEMS + CURVE_PROBLEM_COUNT + COUNT_OF(VARIANTS);
}

bool demo_setup(const char *name, uint64_t seed, Setup *setup, Error *error) {
    name = demo_problem(name);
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

static bool learn_related(Session *session, Error *error) {
    Study *study = study_copy(session_study(session));
    study_add_related(study, (CurveSource){0});
    bool done = true;
    for (int i = 0; done && i < study->source_count; i++)
        done = action_add_source(session, study->sources[i].name, study->sources[i].study, error);
    study_free(study);
    return done;
}

static bool open_problem(App *app, Setup *setup, bool warm, Error *error) {
    problem_declare_exact(setup);
    Session *session = session_create(NULL, setup, NULL, 0, error);
    setup_free(setup);
    if (session && warm && !learn_related(session, error)) {
        session_close(session);
        return false;
    }
    if (session)
        show_new_study(app, session);
    return session != NULL;
}

bool open_in_memory(App *app, Setup *setup, Error *error) {
    return open_problem(app, setup, false, error);
}

bool open_demo(App *app, const char *name, Setup *setup, Error *error) {
    bool opened = open_problem(app, setup, variant_of(name).warm, error);
    if (opened && variant_of(name).race)
        show_race(app);
    return opened;
}
