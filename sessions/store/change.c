#include "sessions/store/change.h"

#include "core/domain/check.h"
#include "models/support/memory.h"
#include "sessions/store/internal.h"
#include "sessions/store/invariants.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Study *study_of(const Change *change) {
    return change->session->ledger.study;
}

static const Setup *working_setup(const Change *change) {
    return change->setup ? change->setup : &study_of(change)->setup;
}

Setup *change_setup(Change *change) {
    if (!change->setup) {
        change->setup = allocate(1, sizeof *change->setup);
        setup_copy(change->setup, &study_of(change)->setup);
    }
    return change->setup;
}

bool change_expect_setup(const Change *change, int position, Error *error) {
    return change->session->ledger.setup_position <= position ||
           fail(error, "the study was changed elsewhere meanwhile; try again");
}

static int compare_to_draft(const void *id, const void *draft) {
    return *(const int *)id - (*(Draft *const *)draft)->trial.id;
}

Trial *change_trial(Change *change, int id, Error *error) {
    const Study *study = study_of(change);
    const Trial *saved = study_find(study, id);
    Draft **draft = NULL;
    if (saved)
        draft = &change->drafts[saved - study->trials];
    else if (change->added && id > 0)
        draft = bsearch(&id, change->added, change->added_count, sizeof *draft, compare_to_draft);
    if (!draft) {
        error_set(error, STATUS_FAILED, "there is no trial %d%s", id,
                  id > 0 && id <= change->last_trial ? " any more" : "");
        return NULL;
    }
    if (saved && !*draft) {
        *draft = allocate(1, sizeof **draft);
        (*draft)->width = study->setup.space.count;
        trial_copy(&(*draft)->trial, saved, (*draft)->width);
    }
    return &(*draft)->trial;
}

Trial *change_add_copy(Change *change, const Trial *trial) {
    Draft *draft = allocate(1, sizeof *draft);
    draft->width = working_setup(change)->space.count;
    trial_copy(&draft->trial, trial, draft->width);
    draft->trial.id = ++change->last_trial;
    APPEND(change->added, change->added_count, draft);
    return &draft->trial;
}

Trial *change_add(Change *change, const double *point) {
    Trial fresh = {.point = (double *)point}; /* borrowed, and only read */
    for (int i = 0; i < MAX_OUTCOMES; i++)
        fresh.values[i] = NAN;
    return change_add_copy(change, &fresh);
}

bool change_skip_to(Change *change, int id) {
    bool vacant = id > change->last_trial && id <= INT_MAX / 4;
    if (vacant)
        change->last_trial = id - 1;
    return vacant;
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

static bool save_setup(Change *change, Error *error) {
    const Setup *before = change->writer.position > 1 ? &study_of(change)->setup : NULL;
    if (!setup_check(change->setup, error))
        return false;
    const char *flaw = setup_flaw(change->setup);
    if (!flaw && before)
        flaw = succession_flaw(before, change->setup);
    if (flaw)
        return fail_usage(error, "%s", flaw);
    write_setup(&change->writer, change->setup, before);
    return true;
}

static bool save_trial(Change *change, Draft *draft, const Trial *before, Error *error) {
    const Setup *setup = working_setup(change);
    Trial *trial = &draft->trial;
    if (trial->status == TRIAL_PENDING && !trial->to_epoch)
        trial->to_epoch = setup->epochs;
    const char *flaw =
        draft->width == setup->space.count ? trial_flaw(setup, trial) : "it lacks a parameter";
    if (flaw)
        return fail(error, "trial %d cannot be saved: %s", trial->id, flaw);
    if (trial->note && strlen(trial->note) > MAX_NOTE)
        return fail_usage(error, "a note can have at most %d bytes", MAX_NOTE);
    write_trial(&change->writer, setup, trial, before);
    return true;
}

static bool save(Change *change, ActionKind kind, Error *error) {
    const Study *study = study_of(change);
    if (study->count + change->added_count > MAX_TRIALS)
        return fail(error, "a study can have at most %d trials", MAX_TRIALS);
    if (change->setup && !save_setup(change, error))
        return false;
    for (int i = 0; i < study->count; i++)
        if (change->drafts[i] && !save_trial(change, change->drafts[i], &study->trials[i], error))
            return false;
    for (int i = 0; i < change->added_count; i++)
        if (!save_trial(change, change->added[i], NULL, error))
            return false;
    if (change->writer.rows)
        write_action(&change->writer, kind,
                     *change->summary ? change->summary : action_kind_name(kind), change->run);
    return change->writer.rows || kind == ACTION_IMPORT || kind == ACTION_REPORT ||
           kind == ACTION_REWIND || fail(error, "that would change nothing");
}

static void free_drafts(Draft **drafts, int count) {
    for (int i = 0; i < count; i++)
        if (drafts[i]) {
            trial_free(&drafts[i]->trial);
            free(drafts[i]);
        }
    free(drafts);
}

static bool decide_and_save(Session *session, ActionKind kind, Decide *decide, void *context,
                            uint64_t *digest, Error *error) {
    const Study *study = session->ledger.study;
    Change change = {session, ledger_writer(&session->ledger, session->database),
                     .drafts = allocate(study->count, sizeof(Draft *)),
                     .last_trial = session->ledger.last_trial};
    bool ok = decide(&change, study, context, error) && save(&change, kind, error);
    *digest = change.writer.digest;
    free_drafts(change.drafts, study->count);
    free_drafts(change.added, change.added_count);
    if (change.setup)
        setup_free(change.setup);
    free(change.setup);
    return ok;
}

/* A commit can fail at its very last sync. Whoever is told only "cannot be saved" would enter the
 * result again. */
static void say_if_saved(Session *session, uint64_t digest, Error *error) {
    database_begin(session->database, ACCESS_GLANCE);
    if (database_run(
            session->database, "SELECT 1 FROM history WHERE position = ? AND digest = ?",
            SQL_ROW(sql_integer(session->ledger.position + 1), sql_integer((int64_t)digest))))
        error_prefix(error, "the change is in the file, but may not survive a power cut");
    database_commit(session->database, &(Error){0});
}

bool session_change(Session *session, ActionKind kind, Decide *decide, void *context,
                    Error *error) {
    Database *database = session->database;
    if (kind == ACTION_NEW)
        database_begin(database, ACCESS_WRITE);
    else
        session_begin(session, ACCESS_WRITE);
    uint64_t digest;
    if (!database_ok(database) || !decide_and_save(session, kind, decide, context, &digest, error))
        return database_abandon(database, error);
    /* Read back before the commit, so that nothing is saved that would not open again. */
    News *news = ledger_read(&session->ledger, database, INT_MAX);
    if (!database_commit(database, error)) {
        say_if_saved(session, digest, error);
        news_free(news);
        return false;
    }
    ledger_take(&session->ledger, news);
    return true;
}
