/* The options that describe a setup, for `new` and for any command that takes the same ones. */
#pragma once

#include "core/setup.h"
#include "ui/cli/command.h"

/* Fills an empty setup from whichever of `new`'s options the command has and was given, all but
 * --from, and checks it. The caller frees it, also on failure. */
bool setup_from_arguments(const Arguments *arguments, Setup *setup, Error *error);
