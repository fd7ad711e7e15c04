/* Decides what each imported row is to the study: word of one of its trials, or a new one. */
#pragma once

#include "sessions/table/import/pairing.h"

/* Fills a new matcher's pairings. Fails where only the user can tell a correction from another
 * experiment, and the options do not say. */
bool match_rows(Matcher *matcher, Error *error);
