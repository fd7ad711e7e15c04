#include "ui/cli/command.h"

#include <stddef.h>

const Command *const SCREEN_COMMANDS[] = {NULL};
