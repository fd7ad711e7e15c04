/* A parameter from the values in its column. */
#pragma once

#include "sessions/table/infer/profile.h"

/* Fills `param`, for space_put() or param_free(). Leaves nothing to free on failure. */
bool guess_param(const Profiles *profiles, const Profile *profile, Param *param, Error *error);

/* Widens the bounds or levels of a parameter that the user gave to take in its whole column. */
bool guess_cover(const Profiles *profiles, const Profile *profile, Space *space, Error *error);

/* Gives a category the properties that go with its levels as descriptors, if they are enough to
 * stand in for the levels. Returns whether they were. */
bool guess_descriptors(const Profiles *profiles, const Profile *profile, Param *param);
