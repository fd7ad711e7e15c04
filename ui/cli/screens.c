/* The commands that show the screen. */
#include "core/study/problems.h"
#include "ui/cli/command.h"
#include "ui/tui/demos.h"
#include "ui/tui/terminal.h"

#include <signal.h>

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

const Command *const SCREEN_COMMANDS[] = {&OPEN, &DEMO, NULL};
