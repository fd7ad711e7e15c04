#pragma once

#include "ui/cli/command.h"

extern const Command BENCH_COMMAND;
