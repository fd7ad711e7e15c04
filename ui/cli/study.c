#include "ui/cli/command.h"

#include <stddef.h>

const Command *const STUDY_COMMANDS[] = {NULL};
