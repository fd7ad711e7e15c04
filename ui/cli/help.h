/* --help, printed from the table of commands. */
#pragma once

#include "ui/cli/command.h"

extern const Command *const HELP_COMMANDS[];

void print_overview(void);
void print_command_help(const Command *command);
