/* `cairn __complete -- WORD...`, which the shells' completions call with the words up to the
 * cursor. Its first line says what the shell should offer of its own: study, file, folder, rest
 * (another program's command line) or nothing. Each further line is a word, a colon and its help.
 */
#include "ui/cli/command.h"
#include "ui/tui/demos.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void offer_commands(void) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *command = group->commands; *command; command++)
            printf("%s:%s\n", (*command)->name, (*command)->help);
}

static void offer_options(const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        printf("--%s:%s\n", option->name, option->help);
        if (option->letter)
            printf("-%c:%s\n", option->letter, option->help);
    }
}

/* `owner` is the command or option that takes the word, which `placeholder` stands for. */
static void offer_values(const char *owner, const char *placeholder) {
    bool file = strstr(" NEW-FILE TABLE PAGE PROBLEM ", phrase_of(" %s ", placeholder).text);
    puts(file                           ? "file"
         : !strcmp(placeholder, "FILE") ? "study"
         : !strcmp(placeholder, "DIR")  ? "folder"
                                        : "nothing");
    if (!strcmp(placeholder, "COMMAND"))
        offer_commands();
    for (int i = 0; !strcmp(owner, "demo") && *placeholder && i < demo_count(); i++)
        printf("%s:%s\n", demo_at(i).name, demo_at(i).about);
    for (int i = 0; !strcmp(owner, "acquisition") && i < ACQUISITION_COUNT; i++)
        puts(acquisition_name(i));
}

/* The usage names a command's words before its first option. */
static void offer_word(const Command *command, int index) {
    char *usage = strndup(command->usage, strcspn(command->usage, "(")), *rest = usage;
    const char *word = "";
    for (int i = 0; i <= index && word && *word != '-'; i++)
        word = strtok_r(rest, " [].|", &rest);
    offer_values(command->name, word ? word : "");
    free(usage);
}

static bool run_complete(const Arguments *arguments, Error *error) {
    const Command *unnamed = command_find("open", error), *command = NULL;
    const Option *open = NULL; /* whose value comes next */
    const char *attached = NULL;
    int typed = 0;
    char **word = arguments->rest;
    for (; *word && word[1]; word++) {
        if (open) {
            open = NULL;
        } else if (!strcmp(*word, "--") && command && command->takes_rest) {
            return puts("rest") >= 0;
        } else if (word_is_option(*word)) {
            open = option_find(command ? command : unnamed, *word, &attached, error);
            open = open && open->value && !attached ? open : NULL;
        } else if (command || !(command = command_find(*word, error))) {
            command = command ? command : unnamed;
            typed++;
        }
    }
    const char *current = *word ? *word : "";
    if (!open && !strncmp(current, "--", 2) && strchr(current, '='))
        open = option_find(command ? command : unnamed, current, &attached, error);
    if (open) {
        offer_values(open->name, open->value ? open->value : "");
    } else if (*current == '-') {
        puts("nothing");
        offer_options(command ? command->options : NULL);
        offer_options(GLOBAL_OPTIONS);
    } else if (command) {
        offer_word(command, typed);
    } else {
        puts(*current ? "study" : "nothing");
        offer_commands();
    }
    return true;
}

const Command COMPLETE_COMMAND = {.name = "__complete",
                                  .usage = "-- WORD...",
                                  .help = "say what may come next",
                                  .takes_rest = true,
                                  .run = run_complete};
