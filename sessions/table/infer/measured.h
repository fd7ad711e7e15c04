/* Columns that hold results, though not the study's: other metrics, fold scores, ranks, run times.
 */
#pragma once

#include "sessions/table/infer/profile.h"

/* Gives them USE_RESULT. */
void measured_mark(Profiles *profiles);
/* Whether a setting that stayed stands after the results and hardly repeats, as a result would. */
bool measured_perhaps(const Profiles *profiles, const Profile *profile);
