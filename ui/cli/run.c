#include "ui/cli/command.h"

#include <stddef.h>

const Command *const RUN_COMMANDS[] = {NULL};
