#include "ui/cli/command.h"

#include <stddef.h>

const Command *const CORRECTION_COMMANDS[] = {NULL};
