#include "sessions/store/change.h"

#include "core/domain/check.h"
#include "core/study/sources.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/invariants.h"
#include "sessions/store/leases.h"
#include "sessions/store/schema.h"
#include "sessions/store/setup_json.h"
#include "sessions/store/transaction.h"
#include "sessions/store/writer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Trial trial;
    int width; /* of its point */
} WorkingTrial;

struct Change {
    Session *session;
    int run; /* who acts: 0 for a user */
    char summary[400];
    Setup *setup;          /* NULL until it is asked for */
    Study *reshaped;       /* the study under that setup, or NULL; see change_reshape() */
    WorkingTrial **edited; /* [study->count]: NULL where untouched */
    WorkingTrial **added;
    int added_count;
    int last_trial;
    StudySource *sources; /* to add; or, with no name, to remove */
    int source_count;
    Flip *flips;
    int flip_count;
};

Session *change_session(const Change *change) {
    return change->session;
}

const StudyHistory *change_history(const Change *change) {
    return &change->session->history;
}

void change_by_run(Change *change, int run) {
    change->run = run;
}

static const Study *study_of(const Change *change) {
    return change->reshaped ? change->reshaped : change->session->study;
}

static const HistoryStep *last_step(const Session *session) {
    return &session->history.steps[session->history.position - 1];
}

CurveDemo *change_demo(const Change *change) {
    Session *session = change->session;
    if (!session->demo)
        session->demo = curve_demo_open(&session->study->setup);
    return session->demo;
}

const Setup *change_working_setup(const Change *change) {
    return change->setup ? change->setup : &study_of(change)->setup;
}

Setup *change_setup(Change *change) {
    if (!change->setup) {
        change->setup = allocate(1, sizeof *change->setup);
        setup_copy(change->setup, &study_of(change)->setup);
    }
    return change->setup;
}

void change_reshape(Change *change) {
    Setup *setup = change_setup(change), copy;
    int last = change->session->study->setup.outcome_count;
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->outcomes[i].number)
            setup->outcomes[i].number = ++last;
    setup_copy(&copy, setup);
    change->reshaped = study_copy(change->session->study);
    study_replace_setup(change->reshaped, &copy);
}

bool change_has_setup_of(const Change *change, int position) {
    return change_history(change)->steps[position - 1].setup == last_step(change->session)->setup;
}

static int compare_to_copy(const void *id, const void *copy) {
    return *(const int *)id - (*(WorkingTrial *const *)copy)->trial.id;
}

Trial *change_trial(Change *change, int id, Error *error) {
    const Study *study = study_of(change);
    const Trial *saved = study_find(study, id);
    WorkingTrial **copy = NULL;
    if (saved)
        copy = &change->edited[saved - study->trials];
    else if (change->added && id > 0)
        copy = bsearch(&id, change->added, change->added_count, sizeof *copy, compare_to_copy);
    if (!copy) {
        error_set(error, STATUS_FAILED, "there is no trial %d%s", id,
                  id > 0 && id <= change->last_trial ? " any more" : "");
        return NULL;
    }
    if (saved && !*copy) {
        *copy = allocate(1, sizeof **copy);
        (*copy)->width = study->setup.space.count;
        trial_copy(&(*copy)->trial, saved, (*copy)->width);
    }
    return &(*copy)->trial;
}

Trial *change_add_copy(Change *change, const Trial *trial) {
    WorkingTrial *copy = allocate(1, sizeof *copy);
    copy->width = change_working_setup(change)->space.count;
    trial_copy(&copy->trial, trial, copy->width);
    copy->trial.id = ++change->last_trial;
    APPEND(change->added, change->added_count, copy);
    return &copy->trial;
}

Trial *change_add(Change *change, const double *point) {
    Trial fresh = {.point = (double *)point}; /* borrowed, and only read */
    for (int i = 0; i < MAX_OUTCOMES; i++)
        fresh.values[i] = NAN;
    return change_add_copy(change, &fresh);
}

bool change_skip_to(Change *change, int id) {
    bool vacant = id > change->last_trial && id <= MAX_GIVEN_NUMBER;
    if (vacant)
        change->last_trial = id - 1;
    return vacant;
}

bool change_add_source(Change *change, const char *name, const Study *source, Error *error) {
    const StudyHistory *history = change_history(change);
    int last = 0;
    for (int i = 0; i < history->setup_count; i++)
        last = max_int(last, history->setups[i]->source);
    for (int i = 0; i < change->source_count; i++)
        last = max_int(last, change->sources[i].number);
    if (!name_check(name, "a source's name", error))
        return false;
    for (int i = 0; i < change->source_count; i++) {
        const StudySource *given = &change->sources[i];
        if (given->name && !strcmp(given->name, name))
            return fail_usage(error, "the source %s is given twice", name);
        if (given->name &&
            (source_continues(source, given->study) || source_continues(given->study, source)))
            return fail_usage(error, "one source is given twice: %s and %s have the same results",
                              given->name, name);
    }
    const Study *study = study_of(change);
    for (int i = 0; i < study->source_count; i++)
        if (!strcmp(study->sources[i].name, name) ||
            source_continues(source, study->sources[i].study))
            change_remove_source(change, study->sources[i].number, error);
    APPEND(change->sources, change->source_count,
           (StudySource){
               .number = last + 1, .name = duplicate_text(name), .study = study_copy(source)});
    return true;
}

bool change_remove_source(Change *change, int number, Error *error) {
    const Study *study = study_of(change);
    for (int i = 0; i < change->source_count; i++)
        if (change->sources[i].number == number)
            return true;
    for (int i = 0; i < study->source_count; i++)
        if (study->sources[i].number == number) {
            APPEND(change->sources, change->source_count, (StudySource){.number = number});
            return true;
        }
    return fail(error, "there is no source %d", number);
}

void change_flip(Change *change, int position, bool live) {
    APPEND(change->flips, change->flip_count,
           (Flip){.position = session_position(change->session) + 1,
                  .target = position,
                  .live = live});
}

char *text_mend(char *text) {
    for (size_t length = strlen(text); !text_is_utf8(text);)
        text[--length] = '\0';
    return text;
}

void change_describe(Change *change, const char *format, ...) {
    char line[sizeof change->summary - 3];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *end = text_mend(line); (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    snprintf(change->summary, sizeof change->summary, "%s%s", line,
             (int)strlen(line) < length ? "..." : "");
}

/* The following add the change to the history in memory, from which it is written. */

static bool same_setup(const Setup *a, const Setup *b) {
    char *left = setup_to_json(a), *right = setup_to_json(b);
    bool same = left && right && !strcmp(left, right);
    free(left);
    free(right);
    return same;
}

/* Moves `*version` on to the new setup, unless that is the same. */
static bool record_setup(Change *change, const SetupVersion **version, Error *error) {
    StudyHistory *history = &change->session->history;
    const Setup *before = &(*version)->setup;
    if (!setup_check(change->setup, error))
        return false;
    SetupVersion *added = history_add_setup(history, 0, NULL, change->setup, *version);
    if (!setup_check_sound(&added->setup, before, error))
        return false;
    if (added->keeps_candidates && same_setup(&added->setup, before))
        history_cut(history, history->position);
    else
        *version = added;
    return true;
}

/* Whether a copy of an old trial has its values where the new setup expects them. */
static bool outcomes_in_place(const Setup *before, const Setup *after) {
    for (int i = 0; i < before->outcome_count; i++)
        if (before->outcomes[i].number != after->outcomes[i].number)
            return false;
    return true;
}

static bool record_trial(Change *change, ActionKind kind, const SetupVersion *version,
                         WorkingTrial *copy, const Trial *before, Error *error) {
    StudyHistory *history = &change->session->history;
    const Setup *setup = &version->setup;
    Trial *trial = &copy->trial;
    if (copy->width != setup->space.count ||
        (before && !outcomes_in_place(&study_of(change)->setup, setup)))
        return fail(error, "trial %d cannot be saved: it does not fit the new setup", trial->id);
    if (trial->status == TRIAL_PENDING && !trial->to_epoch)
        trial->to_epoch = setup->epochs;
    trial->queued = trial->queued && trial->status == TRIAL_PENDING;
    trial->no_checkpoint = lacks_checkpoint(
        kind, before, trial, before && !point_equal(&setup->space, before->point, trial->point));
    if (!trial_check_sound(setup, trial, error))
        return false;
    if (!history_add_trial(history, version, trial, before) && before &&
        same_trial_row(setup, trial, before))
        trial_free(&history->trials[--history->trial_count].trial);
    return true;
}

static bool record_trials(Change *change, ActionKind kind, const SetupVersion *version,
                          Error *error) {
    const Study *study = study_of(change);
    if (study->count + change->added_count > MAX_TRIALS)
        return fail(error, "a study can have at most %d trials", MAX_TRIALS);
    for (int i = 0; i < study->count; i++)
        if (change->edited[i] &&
            !record_trial(change, kind, version, change->edited[i], &study->trials[i], error))
            return false;
    for (int i = 0; i < change->added_count; i++)
        if (!record_trial(change, kind, version, change->added[i], NULL, error))
            return false;
    return true;
}

static int compare_sources(const void *a, const void *b) {
    return ((const StudySource *)a)->number - ((const StudySource *)b)->number;
}

static bool record_sources(Change *change, Error *error) {
    StudyHistory *history = &change->session->history;
    if (change->source_count)
        qsort(change->sources, change->source_count, sizeof(StudySource), compare_sources);
    for (int i = 0; i < change->source_count; i++) {
        const StudySource *source = &change->sources[i];
        if (!source->name)
            history_add_setup(history, source->number, NULL, &(Setup){0}, NULL);
        else if (!checked_add_study(history, source->number, source->name, source->study, error))
            return false;
    }
    return true;
}

static bool record_flips(Change *change, Error *error) {
    StudyHistory *history = &change->session->history;
    int count = 0, *running = change->flip_count ? leases_running(change->session, &count) : NULL;
    bool ok = true;
    for (int i = 0; ok && i < change->flip_count; i++) {
        APPEND(history->flips, history->flip_count, change->flips[i]);
        for (int k = 0; ok && k < count; k++)
            ok = !history_touches(history, change->flips[i].target, running[k]) ||
                 lease_check_idle(change->session, running[k], error);
    }
    free(running);
    return ok;
}

static bool record(Change *change, ActionKind kind, Error *error) {
    StudyHistory *history = &change->session->history;
    const SetupVersion *version = last_step(change->session)->setup;
    int versions = history->setup_count + history->trial_count;
    if ((change->setup && !record_setup(change, &version, error)) ||
        !record_trials(change, kind, version, error) || !record_sources(change, error) ||
        !record_flips(change, error))
        return false;
    if (!change->flip_count && history->setup_count + history->trial_count == versions)
        return kind == ACTION_IMPORT || kind == ACTION_REPORT || kind == ACTION_REWIND ||
               fail(error, "that would change nothing");
    history_add_action(history, kind, *change->summary ? change->summary : ACTION_NAMES[kind],
                       change->run);
    return true;
}

static void free_copies(WorkingTrial **copies, int count) {
    for (int i = 0; i < count; i++)
        if (copies[i]) {
            trial_free(&copies[i]->trial);
            free(copies[i]);
        }
    free(copies);
}

static void free_change(Change *change) {
    free_copies(change->edited, study_of(change)->count);
    free_copies(change->added, change->added_count);
    if (change->setup)
        setup_free(change->setup);
    free(change->setup);
    for (int i = 0; i < change->source_count; i++) {
        free(change->sources[i].name);
        study_free(change->sources[i].study);
    }
    free(change->sources);
    free(change->flips);
    study_free(change->reshaped);
}

static bool decide_and_record(Session *session, ActionKind kind, Decide *decide, void *context,
                              Error *error) {
    Change change = {.session = session,
                     .edited = allocate(session->study->count, sizeof(WorkingTrial *)),
                     .last_trial = last_step(session)->last_trial};
    bool ok = decide(&change, session->study, context, error) && record(&change, kind, error);
    free_change(&change);
    if (!ok)
        history_cut(&session->history, session_position(session));
    return ok;
}

/* A commit can fail at its very last sync. Whoever is told only "cannot be saved" would enter the
 * result again. */
static void say_if_saved(Session *session, Error *error) {
    database_begin(session->database, ACCESS_GLANCE);
    if (session_in_file(session))
        error_prefix(error, "the change is in the file, but may not survive a power cut");
    database_commit(session->database, &(Error){0});
}

bool session_change(Session *session, ActionKind kind, Decide *decide, void *context,
                    Error *error) {
    Database *database = session->database;
    session_begin(session, ACCESS_WRITE);
    int position = session_position(session);
    if (!database_ok(database) || !decide_and_record(session, kind, decide, context, error))
        return database_abandon(database, error);
    if (session_position(session) > position)
        session_write_last(session);
    if (database_commit(database, error))
        return true;
    if (session_position(session) > position)
        say_if_saved(session, error);
    session_take_back(session, position);
    return false;
}
