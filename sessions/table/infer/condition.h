/* Why a setting's cells are empty: it applies only under some values of another, or is None. */
#pragma once

#include "sessions/table/infer/profile.h"

/* Gives such settings their parent, or the level None, or both. */
void conditions_find(Profiles *profiles);
/* Puts the conditions into the space, once every setting has its parameter. */
void conditions_apply(const Profiles *profiles, Space *space);

/* The first row with a result that lacks the setting for no such reason; or -1. */
int condition_first_gap(const Profiles *profiles, const Profile *profile);
