/* `--weights DIR`: other weights in place of those linked into the program. */
#pragma once

#include "models/support/error.h"

/* Loads and checks every network that has a file in `folder`; the rest keep the shipped weights.
 * Fails if there is none. Call before any network is used. */
bool networks_load(const char *folder, Error *error);
