#include "ui/tui/demos.h"

#include "core/problems.h"
#include "core/thaw/demo.h"
#include "ui/tui/words.h"

#include <stdlib.h>
#include <string.h>

int demo_count(void) {
    return PROBLEM_COUNT + CURVE_PROBLEM_COUNT;
}

Demo demo_at(int index) {
    if (index < PROBLEM_COUNT)
        return (Demo){PROBLEMS[index].name, PROBLEMS[index].about};
    const CurveProblem *curves = &CURVE_PROBLEMS[index - PROBLEM_COUNT];
    return (Demo){curves->name, curves->about};
}

bool demo_setup(const char *name, uint64_t seed, Setup *setup, Error *error) {
    const Problem *problem = problem_find(name);
    /* A name may leave out its number of dimensions. */
    for (int i = 0; !problem && i < PROBLEM_COUNT; i++)
        if (strcspn(PROBLEMS[i].name, "0123456789") == strlen(name) &&
            !strncasecmp(PROBLEMS[i].name, name, strlen(name)))
            problem = &PROBLEMS[i];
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

bool open_new_study(App *app, const char *path, Setup *setup, Error *error) {
    Session *session = session_create(path, setup, NULL, 0, error);
    setup_free(setup);
    if (!session)
        return false;
    app_open(app, session);
    app_say(app, INK_ACCENT, "%s",
            app_study(app)->setup.problem
                ? "Space takes a step, and p plays"
                : "n suggests a trial; run it, and press Enter to type its result");
    return true;
}

uint64_t fresh_seed(void) {
    return arc4random() >> 1;
}
