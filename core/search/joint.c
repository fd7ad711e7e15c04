#include "core/search/joint.h"

#include "core/search/descent.h"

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

/* Entropy search is about one optimum of one modelled outcome. */
static bool seeks_one_optimum(const Turn *turn) {
    return !is_front(turn) && snapshot_surrogate(turn->snapshot, 0) &&
           snapshot_study(turn->snapshot)->setup.outcomes[0].goal != GOAL_TARGET;
}

static Acquisition rule_of(const Turn *turn) {
    return acquisition_gain(turn->acquisition) >= 0 && seeks_one_optimum(turn) ? turn->acquisition
                                                                               : ACQUISITION_EI;
}

/* A plate only approximates an information gain, so the first few are still found exactly. */
bool joint_applies(const Turn *turn, int wanted) {
    return turn->acquisition != ACQUISITION_RANDOM &&
           turn->pending->count + (rule_of(turn) == ACQUISITION_EI ? wanted : 0) >= FEWEST_JOINT;
}

static Grounds draw_on(Plate **plate, const Turn *turn, Scoring scoring, int wanted,
                       double *point) {
    scoring.acquisition = rule_of(turn);
    scoring.pending = turn->pending;
    scoring.bold = !scoring.local && turn->acquisition == ACQUISITION_AUTO &&
                   seeks_one_optimum(turn) && turn_is_tabular(turn);
    if (!*plate)
        *plate = plate_new(turn->snapshot, scoring, turn->search, *turn->random, wanted);
    Grounds grounds = *plate ? plate_choose(*plate, point) : (Grounds){.score = NAN};
    grounds.trials = turn->tried->count;
    return grounds;
}

/* NULL where the exploiting step would have none either. */
static Surrogate *fit_local(const Turn *turn) {
    if (turn->acquisition != ACQUISITION_AUTO || !seeks_one_optimum(turn) ||
        domain_list(turn->search->domain, &(int){0}))
        return NULL;
    Surrogate *local = snapshot_fit_local(turn->snapshot);
    if (!local || surrogate_noise(local) <= MOST_LOCAL_NOISE)
        return local;
    surrogate_free(local);
    return NULL;
}

/* By the local model, for as long as that expects a gain that could be told from its noise. */
static Grounds close_in(Joint *joint, const Turn *turn, int wanted, double *point) {
    if (!joint->local)
        joint->local = fit_local(turn);
    if (joint->local) {
        Scoring scoring = {.local = joint->local, .fine = true, .cautious = true};
        Grounds grounds = draw_on(&joint->near, turn, scoring, wanted, point);
        if (grounds.score > fmax(LEAST_LOCAL_GAIN, 0.05 * surrogate_noise(joint->local)))
            return grounds;
    }
    joint->near_is_spent = true;
    return (Grounds){.score = NAN};
}

Grounds joint_choose(Joint *joint, const Turn *turn, int wanted, double *point) {
    /* These come first, as a plate takes note of the pending points only when it is made. */
    if (!joint->far && !joint->near && turn->acquisition == ACQUISITION_AUTO &&
        turn_may_seek_information(turn->snapshot, ACQUISITION_AUTO) &&
        descend_on_plate(turn, joint->descents, joint->descents + wanted, point)) {
        joint->descents++;
        return (Grounds){
            .acquisition = ACQUISITION_EI, .local = true, .trials = turn->tried->count};
    }
    Grounds grounds = {.score = NAN};
    if (is_front(turn) && !is_far_turn(turn->snapshot, turn->tried->turn))
        grounds = draw_on(&joint->near, turn, (Scoring){0}, wanted, point);
    else if (!is_front(turn) && !joint->near_is_spent && turn->tried->turn % 2 == 0)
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
