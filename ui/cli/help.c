#include "ui/cli/help.h"

#include "ui/cli/output.h"

#include <string.h>

static void print_options(const char *title, const Option *options) {
    Columns columns = {.count = 2, .indent = 2};
    for (const Option *option = options; option->name; option++) {
        char letter[] = {'-', option->letter, ',', 0};
        columns_add(&columns, "%3s --%s %s", option->letter ? letter : "", option->name,
                    option->value ? option->value : "");
        columns_add(&columns, "%s", option->help);
    }
    printf("\n%s:\n", title);
    columns_print(&columns, stdout);
}

static void print_examples(const char *lines) {
    puts("\nExamples:");
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        printf("  %.*s\n", (int)(end - lines), lines);
}

void print_overview(void) {
    puts("cairn finds the best settings for an experiment or a training run, step by step.\n"
         "\n"
         "Usage: cairn                  the start screen\n"
         "       cairn FILE             open a study\n"
         "       cairn COMMAND ...");
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const Command *const *command = group->commands; *command; command++)
            printf("  %-9s %s\n", (*command)->name, (*command)->help);
    }
    print_options("Options of every command", GLOBAL_OPTIONS);
    print_examples("cairn new suzuki.cairn -p temp=20..80 -p solvent=DMF,THF --maximize yield\n"
                   "cairn ask suzuki.cairn\n"
                   "cairn tell suzuki.cairn 1 81.2\n"
                   "cairn best suzuki.cairn\n");
    puts("\nExit status: 0, or 1 for a failure, 2 for wrong usage, 3 when nothing is left to ask.");
}

void print_command_help(const Command *command) {
    printf("cairn %s: %s\n\nUsage: cairn %s %s\n", command->name, command->help, command->name,
           command->usage);
    if (command->options)
        print_options("Options", command->options);
    if (command->examples)
        print_examples(command->examples);
}

static bool run_help(const Arguments *arguments, Error *error) {
    if (!arguments->word_count) {
        print_overview();
        return true;
    }
    const Command *command = command_find(arguments->words[0], error);
    if (command)
        print_command_help(command);
    return command;
}

static const Command HELP = {
    .name = "help",
    .usage = "[COMMAND]",
    .help = "list the commands, or explain one with examples",
    .most_words = 1,
    .examples = "cairn help new\n",
    .run = run_help,
};

const Command *const HELP_COMMANDS[] = {&HELP, NULL};
