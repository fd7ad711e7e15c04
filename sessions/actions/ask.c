/* The actions that make trials pending. */
#include "sessions/actions/actions.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/results.h"
#include "sessions/store/internal.h"
#include "sessions/store/invariants.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Request *request; /* NULL unless the proposals may be computed again */
    const Proposals *proposals;
    int position; /* of the study that they came from */
    int run;
    bool measure;
    Asked *asked;
} Offer;

static Trial *accept_one(Change *change, const Proposal *proposal, Error *error) {
    Trial *trial = proposal->trial ? change_trial(change, proposal->trial, error)
                                   : change_add(change, proposal->point);
    if (!trial)
        return NULL;
    if (proposal->trial &&
        (trial->status != TRIAL_FROZEN || trial->epochs_run != proposal->from_epoch)) {
        error_set(error, STATUS_FAILED, "trial %d has moved on meanwhile; ask again", trial->id);
        return NULL;
    }
    trial->status = TRIAL_PENDING;
    trial->to_epoch = proposal->to_epoch;
    free(trial->reason);
    trial->reason = text_mend(duplicate_text(proposal->reason));
    change_lease(change, trial->id);
    return trial;
}

static void describe_pending(Change *change, const Setup *setup, const char *verb,
                             const Trial *trial) {
    char *settings = point_write(&setup->space, trial->point);
    bool stint = setup->epochs && trial->status == TRIAL_PENDING;
    if (stint && trial->to_epoch == trial->epochs_run + 1)
        change_describe(change, "%s trial %d, epoch %d: %s", verb, trial->id, trial->to_epoch,
                        settings);
    else if (stint)
        change_describe(change, "%s trial %d, epochs %d to %d: %s", verb, trial->id,
                        trial->epochs_run + 1, trial->to_epoch, settings);
    else if (trial->status == TRIAL_PENDING)
        change_describe(change, "%s trial %d: %s", verb, trial->id, settings);
    else
        change_describe(change, "%s trial %d: %s%s %s", verb, trial->id,
                        trial_phrase(setup, trial).text, setup->epochs ? ", with" : " at",
                        settings);
    free(settings);
}

static bool accept_all(Change *change, const Study *study, const Offer *offer,
                       const Proposals *proposals, Error *error) {
    Asked *asked = offer->asked;
    const char *verb = offer->measure ? "measured" : "asked";
    if (proposals->count > MAX_BATCH)
        return fail_usage(error, "a batch can have at most %d trials", MAX_BATCH);
    change->run = offer->run;
    for (int i = 0; i < proposals->count; i++) {
        Trial *trial = accept_one(change, &proposals->items[i], error);
        if (!trial || (offer->measure && !trial_measure(change, trial, error)))
            return false;
        asked->ids[asked->count++] = trial->id;
        if (proposals->count == 1)
            describe_pending(change, &study->setup, verb, trial);
    }
    if (proposals->count > 1)
        change_describe(change, "%s %s", verb, trials_phrase(asked->ids, asked->count).text);
    return true;
}

static bool check_not_pending(const Study *study, const Proposals *proposals, Error *error) {
    PointSet offered = {.width = study->setup.space.count};
    for (int i = 0; i < proposals->count; i++)
        if (!proposals->items[i].trial)
            point_set_add(&offered, proposals->items[i].point);
    bool ok = true;
    for (const Trial *trial = study->trials; ok && trial < study->trials + study->count; trial++)
        if (trial->status == TRIAL_PENDING && point_set_find(&offered, trial->point) >= 0)
            ok = fail(error, "that point is pending already, as trial %d", trial->id);
    point_set_free(&offered);
    return ok;
}

static bool decide_offer(Change *change, const Study *study, void *context, Error *error) {
    const Offer *offer = context;
    const Request *request = offer->request;
    if (session_position(change->session) == offer->position)
        return accept_all(change, study, offer, offer->proposals, error);
    if ((!request || request->fixed || request->shared) &&
        !change_expect_setup(change, offer->position, error))
        return false;
    if (!request)
        return check_not_pending(study, offer->proposals, error) &&
               accept_all(change, study, offer, offer->proposals, error);
    Proposals fresh = {0};
    bool ok =
        suggest(study, request, &fresh, error) && accept_all(change, study, offer, &fresh, error);
    proposals_free(&fresh);
    return ok;
}

static bool take_offer(Session *session, Offer offer, Error *error) {
    Asked unwanted;
    offer.asked = offer.asked ? offer.asked : &unwanted;
    offer.asked->count = 0;
    bool ok = session_change(session, ACTION_ASK, decide_offer, &offer, error);
    if (!ok)
        offer.asked->count = 0;
    return ok;
}

static bool check_fixed(const Space *space, const double *fixed, Error *error) {
    for (int i = 0; fixed && i < space->count; i++)
        if (!param_contains(&space->params[i], fixed[i]))
            return fail_usage(error, "%s=%s lies outside the space; 'cairn space' widens it",
                              space->params[i].name,
                              param_write(&space->params[i], fixed[i], &(Numeral){0}));
    return true;
}

bool action_ask(Session *session, int run, const Request *request, Asked *asked, Error *error) {
    if (!check_fixed(&session_study(session)->setup.space, request->fixed, error))
        return false;
    /* The request's points fit the setup as the caller last saw it. */
    if (!request->fixed && !request->shared && !session_refresh(session, NULL, error))
        return false;
    Proposals proposals = {0};
    bool ok = suggest(session_study(session), request, &proposals, error) &&
              take_offer(session,
                         (Offer){request, &proposals, session_position(session), run, false, asked},
                         error);
    proposals_free(&proposals);
    return ok;
}

bool action_accept(Session *session, int run, const Proposals *proposals, int position,
                   Asked *asked, Error *error) {
    return take_offer(session, (Offer){NULL, proposals, position, run, false, asked}, error);
}

bool action_step(Session *session, const Proposals *proposals, int position, Asked *asked,
                 Error *error) {
    return take_offer(session, (Offer){NULL, proposals, position, 0, true, asked}, error);
}

typedef struct {
    double point[MAX_PARAMS]; /* a copy, as catching up may free the study that held it */
    int position;             /* of the study that the point fits */
    int to_epoch;
    int id;
} Plan;

static bool decide_plan(Change *change, const Study *study, void *context, Error *error) {
    Plan *plan = context;
    if (!change_expect_setup(change, plan->position, error))
        return false;
    const char *flaw = points_flaw(&study->setup.space, plan->point, 1);
    if (flaw)
        return fail(error, "%s", flaw);
    Trial *trial = change_add(change, plan->point);
    trial->to_epoch = plan->to_epoch ? plan->to_epoch : study->setup.epochs;
    plan->id = trial->id;
    describe_pending(change, &study->setup, "planned", trial);
    return true;
}

bool action_propose(Session *session, const double *point, int to_epoch, int *id, Error *error) {
    Plan plan = {.position = session_position(session), .to_epoch = to_epoch};
    memcpy(plan.point, point, session_study(session)->setup.space.count * sizeof *point);
    bool ok = session_change(session, ACTION_ASK, decide_plan, &plan, error);
    if (ok && id)
        *id = plan.id;
    return ok;
}

typedef struct {
    int trial, count;
    Asked *asked;
} Repeat;

static bool decide_repeat(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    const Repeat *repeat = context;
    Asked *asked = repeat->asked;
    const Trial *model = change_trial(change, repeat->trial, error);
    if (!model)
        return false;
    while (asked->count < min_int(repeat->count, MAX_BATCH)) {
        Trial *trial = change_add(change, model->point);
        trial->reason = format_text("A replicate of trial %d, on request.", model->id);
        asked->ids[asked->count++] = trial->id;
    }
    change_describe(change, "repeated trial %d as %s", model->id,
                    trials_phrase(asked->ids, asked->count).text);
    return true;
}

bool action_replicate(Session *session, int trial, int count, Asked *asked, Error *error) {
    asked->count = 0;
    return session_change(session, ACTION_ASK, decide_repeat, &(Repeat){trial, count, asked},
                          error);
}

bool action_repeat(Session *session, int trial, int *id, Error *error) {
    Asked asked;
    bool ok = action_replicate(session, trial, 1, &asked, error);
    if (ok && id)
        *id = asked.ids[0];
    return ok;
}
