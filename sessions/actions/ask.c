/* The actions that make trials pending. */
#include "sessions/actions.h"

#include "core/point_set.h"
#include "models/base/memory.h"
#include "sessions/actions/results.h"
#include "sessions/store/internal.h"
#include "sessions/store/invariants.h"

#include <stdlib.h>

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
    if (setup->epochs)
        change_describe(change, "%s trial %d, epochs %d to %d: %s", verb, trial->id,
                        trial->epochs_run + 1, trial->to_epoch, settings);
    else if (trial->status == TRIAL_PENDING)
        change_describe(change, "%s trial %d: %s", verb, trial->id, settings);
    else
        change_describe(change, "%s trial %d: %s at %s", verb, trial->id,
                        trial_phrase(setup, trial).text, settings);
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
        if (!trial || (offer->measure && !trial_measure(&study->setup, trial, error)))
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

bool action_ask(Session *session, int run, const Request *request, Asked *asked, Error *error) {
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

/* A user's own point, or another trial's. */
typedef struct {
    const double *point;
    int position; /* of the study that the point fits */
    int model;    /* the trial to repeat, or 0 */
    int to_epoch;
    int id;
} Wish;

static bool decide_wish(Change *change, const Study *study, void *context, Error *error) {
    Wish *wish = context;
    const Setup *setup = &study->setup;
    const Trial *model = wish->point ? NULL : change_trial(change, wish->model, error);
    if (wish->point ? !change_expect_setup(change, wish->position, error) : !model)
        return false;
    Trial *trial = change_add(change, model ? model->point : wish->point);
    trial->to_epoch = wish->to_epoch ? wish->to_epoch : setup->epochs;
    if (model)
        trial->reason = format_text("A replicate of trial %d, on request.", model->id);
    wish->id = trial->id;
    const char *flaw = points_flaw(&setup->space, trial->point, 1);
    if (flaw)
        return fail(error, "%s", flaw);
    describe_pending(change, setup, "planned", trial);
    return true;
}

static bool grant(Session *session, Wish wish, int *id, Error *error) {
    bool ok = session_change(session, ACTION_ASK, decide_wish, &wish, error);
    if (ok && id)
        *id = wish.id;
    return ok;
}

bool action_propose(Session *session, const double *point, int to_epoch, int *id, Error *error) {
    /* The point may lie in the session's own study, which catching up can free. */
    double *copy = duplicate(point, session_study(session)->setup.space.count, sizeof *point);
    bool ok = grant(session, (Wish){copy, session_position(session), 0, to_epoch}, id, error);
    free(copy);
    return ok;
}

bool action_repeat(Session *session, int trial, int *id, Error *error) {
    return grant(session, (Wish){.model = trial}, id, error);
}
