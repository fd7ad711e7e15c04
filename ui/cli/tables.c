#include "ui/cli/command.h"

#include <stddef.h>

const Command *const TABLE_COMMANDS[] = {NULL};
