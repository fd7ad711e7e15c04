/* The actions that make trials pending. */
#include "sessions/actions/actions.h"

#include "core/space/point_set.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/overtaken.h"
#include "sessions/actions/results.h"
#include "sessions/store/invariants.h"
#include "sessions/store/leases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool question_fix(Question *question, const Space *space, Words settings, Error *error) {
    for (int i = 0; i < space->count; i++)
        question->fixed[i] = NAN;
    question->request.fixed = settings.count ? question->fixed : NULL;
    return entry_settings(space, settings, question->fixed, error);
}

bool question_share(Question *question, const Space *space, Words names, Error *error) {
    for (int i = 0; i < names.count; i++) {
        int index = space_find(space, names.items[i], error);
        if (index < 0)
            return false;
        question->shared[index] = true;
        question->request.shared = question->shared;
    }
    return true;
}

typedef struct {
    const Proposals *proposals;
    int position; /* of the study that they came from */
    int run;
    bool measure, queue;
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

static bool accept_all(Change *change, const Offer *offer, const Proposals *proposals,
                       Error *error) {
    Asked *asked = offer->asked;
    const char *verb = offer->measure ? "measured" : offer->queue ? "queued" : "asked";
    if (proposals->count > MAX_BATCH)
        return fail_usage(error, "a batch can have at most %d trials", MAX_BATCH);
    change_by_run(change, offer->run);
    for (int i = 0; i < proposals->count; i++) {
        Trial *trial = accept_one(change, &proposals->items[i], error);
        if (!trial || (offer->measure && !trial_measure(change, trial, error)))
            return false;
        trial->queued = offer->queue;
        lease_give(change_session(change), offer->run, trial->id);
        asked->ids[asked->count++] = trial->id;
        if (proposals->count == 1)
            describe_pending(change, change_working_setup(change), verb, trial);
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

static bool expect_setup(const Change *change, int position, Error *error) {
    return change_has_setup_of(change, position) ||
           fail(error, "the study was changed elsewhere meanwhile; try again");
}

static bool decide_offer(Change *change, const Study *study, void *context, Error *error) {
    const Offer *offer = context;
    return (session_position(change_session(change)) == offer->position ||
            (expect_setup(change, offer->position, error) &&
             check_not_pending(study, offer->proposals, error))) &&
           accept_all(change, offer, offer->proposals, error);
}

static bool take_offer(Session *session, Decide *decide, Offer *offer, Error *error) {
    Asked unwanted, *wanted = offer->asked;
    offer->asked = wanted ? wanted : &unwanted;
    offer->asked->count = 0;
    bool ok = session_change(session, ACTION_ASK, decide, offer, error);
    if (!ok)
        offer->asked->count = 0;
    offer->asked = wanted;
    return ok;
}

bool action_accept(Session *session, int run, const Proposals *proposals, int position,
                   Asked *asked, Error *error) {
    Offer offer = {.proposals = proposals, .position = position, .run = run, .asked = asked};
    return take_offer(session, decide_offer, &offer, error);
}

bool action_step(Session *session, const Proposals *proposals, int position, Asked *asked,
                 Error *error) {
    Offer offer = {.proposals = proposals, .position = position, .measure = true, .asked = asked};
    return take_offer(session, decide_offer, &offer, error);
}

/* Asking never computes under the lock. It keeps the proposals that still hold once it has the
 * lock, and if they are too few it lets go and computes only the rest. After a few attempts it
 * also computes spares, and minds only exact clashes, so that busy rivals cannot starve it. */
enum { PATIENT_ATTEMPTS = 3, MAX_ATTEMPTS = 40, MAX_SPARES = 64 };

typedef struct {
    Offer offer; /* first, as the change's context is either */
    const Request *request;
    Words settings; /* that gave the request's `fixed`, if they may hold new levels */
    Proposals held;
    int width; /* of their points */
    int attempt;
    bool again;
} AskAttempt;

static bool decide_ask(Change *change, const Study *study, void *context, Error *error) {
    AskAttempt *ask = context;
    const Request *request = ask->request;
    int position = ask->offer.position,
        wanted = min_int(max_int(request->count, 1), ask->held.count);
    if ((request->fixed || request->shared) && !expect_setup(change, position, error))
        return false;
    bool patient = ask->attempt < PATIENT_ATTEMPTS;
    if (change_has_setup_of(change, position) ||
        (!patient && ask->width == study->setup.space.count))
        drop_overtaken(change, position, patient, &ask->held);
    else
        proposals_free(&ask->held);
    ask->again = ask->held.count < wanted;
    if (ask->again)
        return fail(error, "the study keeps being changed elsewhere; try again");
    return change_add_levels(change, ask->settings, error) &&
           accept_all(change, &ask->offer, &(Proposals){ask->held.items, wanted}, error);
}

/* Suggests what the held proposals lack, as the rest of their batch. */
static bool top_up(const Study *study, AskAttempt *ask, Error *error) {
    Proposals *held = &ask->held, more = {0};
    Request request = *ask->request;
    double settled[MAX_PARAMS];
    if (ask->attempt) {
        int spares = ask->attempt < PATIENT_ATTEMPTS
                         ? 0
                         : min_int(1 << min_int(ask->attempt - 2, 8), MAX_SPARES);
        request.count = min_int(max_int(request.count, 1) - held->count + spares, MAX_BATCH);
    }
    if (held->count && request.shared) {
        for (int i = 0; i < study->setup.space.count; i++)
            settled[i] = NAN;
        while (request_settle(&request, &study->setup.space, held, settled))
            request.settled = settled;
    }
    bool in_context = request.fixed && space_has_context(&study->setup.space);
    Study *copy = held->count || in_context ? entry_study_at(study, ask->settings, error) : NULL;
    if (in_context && !copy)
        return false;
    for (int i = 0; in_context && i < study->setup.space.count; i++)
        if (study->setup.space.params[i].context && !isnan(request.fixed[i]))
            study_set_context(copy, i, request.fixed[i]);
    for (int i = 0; i < held->count; i++) {
        study_accept(copy, &held->items[i]);
        if (ask->request->epochs_left)
            request.epochs_left -= held->items[i].to_epoch - held->items[i].from_epoch;
    }
    bool spent = held->count && ask->request->epochs_left && request.epochs_left <= 0;
    bool ok = spent || study_suggest(copy ? copy : study, &request, &more, error) ||
              (held->count && error->status == STATUS_EXHAUSTED);
    for (int i = 0; ok && i < more.count; i++) {
        APPEND(held->items, held->count, more.items[i]);
        more.items[i].point = NULL;
    }
    ask->width = study->setup.space.count;
    proposals_free(&more);
    study_free(copy);
    return ok;
}

/* The parameter's spec, widened to take in `value`. The caller frees it. */
static char *spec_with(const Param *param, double value) {
    Param wider = *param;
    double step = param->step;
    if (param->kind == PARAM_CATEGORY) {
        wider.levels = duplicate(param->levels, param->count, sizeof(Level));
        wider.levels[(int)value].retired = false;
    } else if (param->kind == PARAM_ORDERED) {
        wider.numbers = allocate(++wider.count, sizeof(double));
        memcpy(wider.numbers + (value < param->low), param->numbers, param->count * sizeof(double));
        wider.numbers[value < param->low ? 0 : param->count] = value;
    } else {
        double *end = value < param->low ? &wider.low : &wider.high, gap = value - *end;
        *end = step ? round_digits(*end + copysign(ceil(fabs(gap) / step - 1e-9) * step, gap), 12)
                    : value;
    }
    char *spec = spec_write(&wider);
    free(wider.levels == param->levels ? NULL : wider.levels);
    free(wider.numbers == param->numbers ? NULL : wider.numbers);
    return spec;
}

static bool check_fixed(const Space *space, const double *fixed, Error *error) {
    for (int i = 0; fixed && i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param_contains(param, fixed[i]))
            continue;
        error_set(error, STATUS_USAGE, "%s=%s lies outside the space", param->name,
                  param_write(param, fixed[i], &(Numeral){0}));
        char *spec = !param->log || fixed[i] > 0 ? spec_with(param, fixed[i]) : NULL;
        if (spec)
            error_advise(error, REMEDY_PARAM, "to widen it", "%s", spec);
        free(spec);
        return false;
    }
    return true;
}

static bool check_context(const Space *space, const double *fixed, Error *error) {
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->context && isnan(param->now) && (!fixed || isnan(fixed[i])))
            return fail_usage(error, "suggestions depend on the context %s, which is not known yet",
                              param->name) ||
                   advise(error, REMEDY_FIX, "", "%s=VALUE", param->name);
    }
    return true;
}

static bool ask_with(Session *session, Offer offer, const Request *request, Words settings,
                     Error *error) {
    if (!check_fixed(&session_study(session)->setup.space, request->fixed, error))
        return false;
    /* The request's points fit the setup as the caller last saw it. */
    if (!request->fixed && !request->shared && !session_refresh(session, NULL, error))
        return false;
    if (!check_context(&session_study(session)->setup.space, request->fixed, error))
        return false;
    AskAttempt ask = {.offer = offer, .request = request, .settings = settings};
    bool ok;
    do {
        ask.again = false;
        ask.offer.position = session_position(session);
        ok = top_up(session_study(session), &ask, error) &&
             take_offer(session, decide_ask, &ask.offer, error);
    } while (ask.again && ++ask.attempt < MAX_ATTEMPTS);
    proposals_free(&ask.held);
    return ok;
}

bool action_ask(Session *session, int run, const Request *request, Asked *asked, Error *error) {
    return ask_with(session, (Offer){.run = run, .asked = asked}, request, (Words){0}, error);
}

static bool ask_at(Session *session, Offer offer, const Request *request, Words settings,
                   Error *error) {
    const Study *study = session_study(session);
    Question question = {.request = *request};
    Space space;
    space_copy(&space, &study->setup.space);
    bool ok = entry_add_levels(study, &space, settings, error) &&
              question_fix(&question, &space, settings, error);
    space_free(&space);
    return ok && ask_with(session, offer, &question.request, settings, error);
}

bool action_ask_at(Session *session, const Request *request, Words settings, Asked *asked,
                   Error *error) {
    return ask_at(session, (Offer){.asked = asked}, request, settings, error);
}

bool action_ask_queued(Session *session, const Request *request, Words settings, Asked *asked,
                       Error *error) {
    return ask_at(session, (Offer){.queue = true, .asked = asked}, request, settings, error);
}

static bool decide_levels(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    change_describe(change, "added a level of context");
    return change_add_levels(change, *(const Words *)context, error);
}

bool action_add_levels(Session *session, Words settings, Error *error) {
    return !entry_has_new_levels(&session_study(session)->setup.space, settings) ||
           session_change(session, ACTION_SETUP, decide_levels, &settings, error);
}

typedef struct {
    double point[MAX_PARAMS]; /* a copy, as catching up may free the study that held it */
    int position;             /* of the study that the point fits */
    int to_epoch;
    int id;
} PlannedPoint;

static bool decide_plan(Change *change, const Study *study, void *context, Error *error) {
    PlannedPoint *plan = context;
    if (!expect_setup(change, plan->position, error))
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
    PlannedPoint plan = {.position = session_position(session), .to_epoch = to_epoch};
    memcpy(plan.point, point, session_study(session)->setup.space.count * sizeof *point);
    bool ok = session_change(session, ACTION_ASK, decide_plan, &plan, error);
    if (ok && id)
        *id = plan.id;
    return ok;
}

typedef struct {
    int trial, count;
    Words context;
    bool queue;
    Asked *asked;
} Repeat;

static bool decide_repeat(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    const Repeat *repeat = context;
    Asked *asked = repeat->asked;
    const Trial *model = change_trial(change, repeat->trial, error);
    const Setup *setup = model ? change_add_levels(change, repeat->context, error) : NULL;
    if (!setup)
        return false;
    const Space *space = &setup->space;
    double point[MAX_PARAMS];
    memcpy(point, model->point, space->count * sizeof *point);
    if (!entry_settings(space, repeat->context, point, error))
        return false;
    for (int i = 0; i < space->count; i++)
        if (!space->params[i].context && !isnan(point[i]) && point[i] != model->point[i])
            return fail_usage(error, "a replicate keeps every setting, so %s cannot be fixed",
                              space->params[i].name);
    if (repeat->context.count)
        point_conform(space, point);
    for (int i = 0; i < space->count; i++)
        if (isnan(point[i]) && param_applies(space, i, point) &&
            !param_applies(space, i, model->point))
            return fail_usage(error, "trial %d has no value for %s, which applies in that context",
                              model->id, space->params[i].name);
    while (asked->count < min_int(repeat->count, MAX_BATCH)) {
        Trial *trial = change_add(change, point);
        trial->queued = repeat->queue;
        trial->reason = format_text("A replicate of trial %d, on request.", model->id);
        asked->ids[asked->count++] = trial->id;
    }
    change_describe(change, "repeated trial %d as %s", model->id,
                    trials_phrase(asked->ids, asked->count).text);
    return true;
}

bool action_replicate_at(Session *session, int trial, int count, Words context, Asked *asked,
                         Error *error) {
    asked->count = 0;
    Repeat repeat = {.trial = trial, .count = count, .context = context, .asked = asked};
    return session_change(session, ACTION_ASK, decide_repeat, &repeat, error);
}

bool action_replicate_queued(Session *session, int trial, int count, Words context, Asked *asked,
                             Error *error) {
    asked->count = 0;
    Repeat repeat = {
        .trial = trial, .count = count, .context = context, .queue = true, .asked = asked};
    return session_change(session, ACTION_ASK, decide_repeat, &repeat, error);
}

bool action_replicate(Session *session, int trial, int count, Asked *asked, Error *error) {
    return action_replicate_at(session, trial, count, (Words){0}, asked, error);
}

bool action_repeat(Session *session, int trial, int *id, Error *error) {
    Asked asked;
    bool ok = action_replicate(session, trial, 1, &asked, error);
    if (ok && id)
        *id = asked.ids[0];
    return ok;
}
