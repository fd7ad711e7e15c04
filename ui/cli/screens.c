/* The commands that show the screen, or save what it would show. */
#include "core/study/problems.h"
#include "ui/cli/command.h"
#include "ui/tui/demos.h"
#include "ui/tui/export.h"
#include "ui/tui/terminal.h"

#include <signal.h>
#include <string.h>

static bool show(App *app, bool ready, Error *error) {
    bool shown = ready && app_run(app, error);
    int signal = app->signal;
    app_leave(app);
    if (signal)
        raise(signal);
    return shown;
}

static bool run_open(const Arguments *arguments, Error *error) {
    Session *session = NULL;
    if (arguments->word_count && !(session = session_open(arguments->words[0], error)))
        return false;
    if (!terminal_check(error)) {
        session_close(session);
        return false;
    }
    App *app = app_new();
    app_open(app, session);
    return show(app, true, error);
}

static const char *demo_name(const Arguments *arguments) {
    return arguments->word_count ? arguments->words[0] : "branin";
}

static bool read_demo(const Arguments *arguments, Setup *setup, Error *error) {
    const char *acquisition = argument_text(arguments, "acquisition");
    uint64_t seed;
    return argument_seed(arguments, &seed, error) &&
           demo_setup(demo_name(arguments), seed, setup, error) &&
           argument_number(arguments, "noise", 0, &setup->noise, error) &&
           (!acquisition || acquisition_parse(acquisition, &setup->acquisition, error));
}

static bool run_demo(const Arguments *arguments, Error *error) {
    Setup setup = {0};
    if (!read_demo(arguments, &setup, error)) {
        setup_free(&setup);
        return false;
    }
    problem_declare_exact(&setup);
    App *app = app_new();
    return show(app, open_demo(app, demo_name(arguments), &setup, error), error);
}

static bool pick_outcome(App *app, const char *name, Error *error) {
    const Setup *setup = &app_study(app)->setup;
    while (name && app->outcome < setup->outcome_count &&
           strcmp(setup->outcomes[app->outcome].name, name) != 0)
        app->outcome++;
    return app->outcome < setup->outcome_count ||
           fail_usage(error, "this study has no outcome named '%s'", name);
}

static bool run_picture(const Arguments *arguments, Error *error) {
    const char *path = argument_text(arguments, "output");
    if (!path)
        return fail_usage(error, "say where the picture goes, as in --output figure.svg");
    Session *session =
        export_check_name(path, error) ? session_open(arguments->words[0], error) : NULL;
    if (!session)
        return false;
    App *app = app_new();
    app->headless = true;
    app_open(app, session);
    bool saved = pick_outcome(app, argument_text(arguments, "outcome"), error) &&
                 export_prepare(app, argument_text(arguments, "view"),
                                argument_text(arguments, "panel"), error) &&
                 export_view(app, path, error);
    app_free(app);
    return saved;
}

static const Command OPEN = {
    .name = "open",
    .usage = "[FILE]",
    .help = "show a study, or the start screen; the word open may be left out",
    .most_words = 1,
    .examples = "cairn\ncairn suzuki.cairn\n",
    .run = run_open,
};

static const Command DEMO = {
    .name = "demo",
    .usage = "[NAME]",
    .help = "step through a built-in problem on screen",
    .most_words = 1,
    .options =
        (const Option[]){
            {"noise", 0, "SD", "add noise with this standard deviation to every result"},
            {"seed", 0, "N", "make the demo repeatable"},
            {"acquisition", 0, "NAME", "how trials are chosen: auto, pes, mes, jes, ei or random"},
            {0},
        },
    .examples = "cairn demo\ncairn demo race\ncairn demo hartmann6 --noise 0.1 --acquisition pes\n",
    .run = run_demo,
};

static const Command PICTURE = {
    .name = "picture",
    .usage = "FILE",
    .help = "save a view as an SVG picture, or its numbers as CSV",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            {"output", 0, "FILE", "where it goes; the name ends in .svg or .csv"},
            {"view", 0, "NAME",
             "a tab of the screen, such as surfaces or front; by default the first"},
            {"panel", 0, "TITLE", "only the panel with this title, or a part of it"},
            {"outcome", 0, "NAME", "the outcome to picture; by default the first"},
            {0},
        },
    .examples = "cairn picture suzuki.cairn --view surfaces --output figure.svg\n"
                "cairn picture suzuki.cairn --panel 'best so far' --output progress.csv\n",
    .run = run_picture,
};

const Command *const SCREEN_COMMANDS[] = {&OPEN, &DEMO, &PICTURE, NULL};
