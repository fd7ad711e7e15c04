/* Looking where no trial has been near. A front's search refines what it has found for as long as
 * the models rule out the rest, and they may be sure of that with no result from there. */
#pragma once

#include "core/search/turn_state.h"

/* The point that lies farthest from every trial, if that is far enough to hide a part of the front
 * and a trial there is likely to be usable. False otherwise, and on three turns of four. */
bool fill_void(const Turn *turn, double *point);
