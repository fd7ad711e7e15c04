/* The turn of rules for a large batch. It draws on two plates: one that looks far, and one that
 * closes in on the best result or fills the front's gaps. */
#pragma once

#include "core/search/plate.h"
#include "core/search/turn.h"

/* Start from a zeroed one. */
typedef struct {
    Plate *far, *near;
    Surrogate *local;
    int descents; /* the points so far that are steps of the quadratic model */
    bool near_is_spent;
} Joint;

/* Whether a turn is one of so many trials under way that they are chosen for what they do together.
 * `wanted` is how many points are still to choose, this one included. */
bool joint_applies(const Turn *turn, int wanted);
/* As turn_choose(). All its turns must have the same snapshot, search and set of pending points. */
Grounds joint_choose(Joint *joint, const Turn *turn, int wanted, double *point);
/* Leaves it zeroed. */
void joint_free(Joint *joint);
