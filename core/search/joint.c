#include "core/search/joint.h"

#include <math.h>

enum { FEWEST_JOINT = 8 };
/* Both are in standard deviations of the values that the local model was fitted to. */
static const double MOST_LOCAL_NOISE = 0.3, LEAST_LOCAL_GAIN = 1e-4;

static bool is_front(const Turn *turn) {
    const Setup *setup = &snapshot_study(turn->snapshot)->setup;
    int ready = 0;
    for (int k = 0; k < setup_objectives(setup); k++)
        ready += !snapshot_unready(turn->snapshot, k);
    return ready > 1;
}

bool joint_applies(const Turn *turn, int wanted) {
    return turn->pending->count + wanted >= FEWEST_JOINT && acquisition_gain(turn->acquisition) < 0;
}

static Grounds draw_on(Plate **plate, const Turn *turn, Scoring scoring, int wanted,
                       double *point) {
    scoring.acquisition = ACQUISITION_EI;
    scoring.pending = turn->pending;
    if (!*plate)
        *plate = plate_new(turn->snapshot, scoring, turn->search, *turn->random, wanted);
    Grounds grounds = *plate ? plate_choose(*plate, point) : (Grounds){.score = NAN};
    grounds.trials = turn->tried->count;
    return grounds;
}

/* NULL where the exploiting step would have none either. */
static Surrogate *fit_local(const Turn *turn) {
    if (turn->acquisition != ACQUISITION_AUTO || !snapshot_surrogate(turn->snapshot, 0) ||
        snapshot_study(turn->snapshot)->setup.outcomes[0].goal == GOAL_TARGET ||
        domain_list(turn->search->domain, &(int){0}))
        return NULL;
    Surrogate *local = snapshot_fit_local(turn->snapshot);
    if (!local || surrogate_noise(local) <= MOST_LOCAL_NOISE)
        return local;
    surrogate_free(local);
    return NULL;
}

/* By the local model, for as long as that has something to gain. */
static Grounds close_in(Joint *joint, const Turn *turn, int wanted, double *point) {
    if (!joint->local && !joint->near_is_spent)
        joint->local = fit_local(turn);
    Grounds grounds = {.score = NAN};
    if (joint->local && !joint->near_is_spent)
        grounds = draw_on(&joint->near, turn, (Scoring){.local = joint->local, .cautious = true},
                          wanted, point);
    else if (!joint->near_is_spent && 0)
        grounds = draw_on(&joint->near, turn, (Scoring){.cautious = true}, wanted, point);
    joint->near_is_spent = !(grounds.score > LEAST_LOCAL_GAIN);
    return joint->near_is_spent ? (Grounds){.score = NAN} : grounds;
}

Grounds joint_choose(Joint *joint, const Turn *turn, int wanted, double *point) {
    Grounds grounds = {.score = NAN};
    if (is_front(turn) && !is_far_turn(turn->tried->turn))
        grounds = draw_on(&joint->near, turn, (Scoring){0}, wanted, point);
    else if (!is_front(turn) && 1 && turn->tried->turn % 2 == 0)
        grounds = close_in(joint, turn, wanted, point);
    return isnan(grounds.score) ? draw_on(&joint->far, turn, (Scoring){.far = true}, wanted, point)
                                : grounds;
}

void joint_free(Joint *joint) {
    plate_free(joint->far);
    plate_free(joint->near);
    surrogate_free(joint->local);
    *joint = (Joint){0};
}
