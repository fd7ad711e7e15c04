/* The groups of commands, and finding one by its name. */
#include "ui/cli/command.h"
#include "ui/cli/help.h"

#include <string.h>

const CommandGroup COMMAND_GROUPS[] = {
    {"On screen", SCREEN_COMMANDS},
    {"Studies", STUDY_COMMANDS, true},
    {"Corrections", CORRECTION_COMMANDS, true},
    {"Tables and insight", TABLE_COMMANDS, true},
    {"Running", RUN_COMMANDS},
    {"Help", HELP_COMMANDS},
    {0},
};

const Command *command_find(const char *name, Error *error) {
    if (!strcmp(name, COMPLETE_COMMAND.name))
        return &COMPLETE_COMMAND;
    Spelling spelling = {.typed = name};
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *command = group->commands; *command; command++) {
            if (!strcmp((*command)->name, name))
                return *command;
            spelling_consider(&spelling, (*command)->name);
        }
    if (spelling.nearest)
        error_set(error, STATUS_USAGE, "'%.100s' is not a command; did you mean '%s'?", name,
                  spelling.nearest);
    else
        error_set(error, STATUS_USAGE, "'%.100s' is not a command; 'cairn help' lists them", name);
    return NULL;
}

bool command_is_plain(const Command *command) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *member = group->commands; *member; member++)
            if (*member == command)
                return group->plain;
    return false;
}
