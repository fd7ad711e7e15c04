/* Finds the command, runs it, and turns its error into a message and an exit status. */
#include "models/networks.h"
#include "models/support/workers.h"
#include "ui/cli/help.h"
#include "ui/cli/output.h"
#include "ui/cli/table_io.h"
#include "ui/cli/waiting.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first word that is neither a global option nor its value; or the final NULL. */
static char **first_word(char **argv) {
    while (*argv && **argv == '-')
        argv += !strcmp(*argv, "--weights") && argv[1] ? 2 : 1;
    return argv;
}

static bool names_a_file(const char *word) {
    return strpbrk(word, "./") || !access(word, F_OK);
}

static bool run(const Command *command, const Arguments *arguments, Error *error) {
    if (command_is_plain(command))
        waiting_start();
    if (command->run)
        return command->run(arguments, error);
    Session *session = session_open(arguments->words[0], error);
    bool ok = session && command->run_on(session, arguments, error);
    session_close(session);
    return ok;
}

static bool run_or_explain(const Command *command, bool named, const Arguments *arguments,
                           Error *error) {
    const char *weights = argument_text(arguments, "weights");
    if (argument_flag(arguments, "version"))
        puts("cairn " CAIRN_VERSION);
    else if (!argument_flag(arguments, "help"))
        return (!weights || networks_load(weights, error)) && run(command, arguments, error);
    else if (named)
        print_command_help(command);
    else
        print_overview();
    return true;
}

/* `audience` is set once the command is known. */
static bool dispatch(char **argv, Audience *audience, Error *error) {
    char **word = first_word(argv);
    const Command *command = *word ? command_find(*word, error) : NULL;
    bool named = command;
    if (named) {
        memmove(argv + 1, argv, (word - argv) * sizeof *argv);
        argv++;
    } else if (!*word || names_a_file(*word)) {
        command = command_find("open", error);
    }
    if (!command)
        return false;
    Arguments arguments;
    bool ok = arguments_parse(command, argv, &arguments, error) &&
              run_or_explain(command, named, &arguments, error);
    *audience = command_audience(command, &arguments);
    arguments_free(&arguments);
    return ok;
}

static void carry_on(int signal) {
    (void)signal;
}

int main(int argc, char **argv) {
    workers_start(argv);
    /* Not LC_NUMERIC: numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    /* A write past `ulimit -f` then fails as on a full disk. A handler, unlike SIG_IGN, is not
     * passed on to trials. */
    signal(SIGXFSZ, carry_on);

    Error error = {0};
    Audience audience = {.command_line = true};
    bool ok = dispatch(argv + (argc > 0), &audience, &error);
    if (ok && (fflush(stdout) || ferror(stdout)))
        ok = fail(&error, "cannot write the output: %s; any change to a study was saved",
                  strerror(errno));
    if (ok)
        return STATUS_OK;
    fflush(stdout);
    char *text = advice_text(&error, &audience);
    print_line(stderr, "cairn: %s", text);
    free(text);
    return error.status == STATUS_OK ? STATUS_FAILED : (int)error.status;
}
