/* The table of commands. Parsing, --help, the man page and the completions all come from it. */
#pragma once

#include "ui/options/arguments.h"

extern const Command BENCH_COMMAND, INSIGHT_COMMAND, PREDICT_COMMAND;
/* For the shells, and in no group. */
extern const Command COMPLETE_COMMAND;

/* The groups of --help. Each ends in NULL. */
extern const Command *const STUDY_COMMANDS[];
extern const Command *const CORRECTION_COMMANDS[];
extern const Command *const TABLE_COMMANDS[];
extern const Command *const RUN_COMMANDS[];
extern const Command *const SCREEN_COMMANDS[];

typedef struct {
    const char *title;
    const Command *const *commands;
    bool plain; /* its commands only print lines, and show no progress of their own */
} CommandGroup;

/* Ends in a zeroed one. */
extern const CommandGroup COMMAND_GROUPS[];
bool command_is_plain(const Command *command);

/* NULL if there is none, with a message that suggests the nearest. */
const Command *command_find(const char *name, Error *error);
