/* The commands that put questions to the model. */
#pragma once

#include "ui/cli/command.h"

extern const Command INSIGHT_COMMAND, PREDICT_COMMAND;
