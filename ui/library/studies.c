/* Making, opening, changing and closing a study. */
#include "models/support/memory.h"
#include "sessions/store/leases.h"
#include "sessions/store/setup_json.h"
#include "ui/library/call.h"
#include "ui/options/setup.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Takes over the session, which may be NULL. */
static cairn_study *study_of(Session *session) {
    if (!session)
        return NULL;
    const char *path = session_path(session);
    /* The host may change its folder before it forks. */
    char *here = path && *path != '/' ? getcwd(NULL, 0) : NULL;
    cairn_study *study = allocate(1, sizeof *study);
    *study = (cairn_study){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .session = session,
                           .path = here ? format_text("%s/%s", here, path) : duplicate_text(path),
                           .pid = getpid()};
    free(here);
    return study;
}

static void keep_remarks(Call *call, const Remarks *remarks) {
    for (int i = 0; i < remarks->count; i++)
        APPEND(call->remarks.items, call->remarks.count, remarks->items[i]);
}

static Session *create_in_memory(Call *call) {
    SetupRemarks remarks = {0};
    Session *session = arguments_create(&call->arguments, NULL, &remarks, &call->error);
    keep_remarks(call, &remarks.sources);
    keep_remarks(call, &remarks.inferred);
    keep_remarks(call, &remarks.imported);
    setup_remarks_free(&remarks);
    return session;
}

/* Whether the two began with the same setup. What has been changed since is meant to stay. */
static bool began_alike(Call *call, const Session *saved, const Session *wanted) {
    Study *first = session_study_at(saved, 1, &call->error);
    Study *second = first ? session_study_at(wanted, 1, &call->error) : NULL;
    bool alike = second;
    if (second) {
        if (!argument_flag(&call->arguments, "seed"))
            second->setup.seed = first->setup.seed;
        char *texts[] = {setup_to_json(&first->setup), setup_to_json(&second->setup)};
        alike = !strcmp(texts[0], texts[1]) ||
                fail(&call->error,
                     "%s was made with another setup; open it and change its space, or name "
                     "another file",
                     session_path(saved));
        free(texts[0]);
        free(texts[1]);
    }
    study_free(first);
    study_free(second);
    return alike;
}

static Session *create(Call *call, const char *path, bool may_exist) {
    Session *wanted = create_in_memory(call), *saved = NULL;
    if (!wanted || !path)
        return wanted;
    bool made = session_fork(wanted, path, 0, &call->error);
    if (made || (may_exist && !access(path, F_OK)))
        saved = session_open(path, &call->error);
    if (saved && !made) {
        remarks_free(&call->remarks);
        if (!began_alike(call, saved, wanted)) {
            session_close(saved);
            saved = NULL;
        }
    }
    session_close(wanted);
    return saved;
}

static cairn_status make(const char *path, const char *const *words, bool may_exist,
                         cairn_study **study) {
    static const Command NEW = {.name = "new", .usage = "FILE -p SPEC...", .options = NEW_OPTIONS};
    Call call;
    bool ok = call_begin(&call, &NEW, words) && call_needs(&call, study, "the study");
    if (study)
        *study = ok ? study_of(create(&call, path, may_exist)) : NULL;
    return call_end(&call, ok && *study);
}

cairn_status cairn_create(const char *path, const char *const *words, cairn_study **study) {
    return make(path, words, false, study);
}

cairn_status cairn_resume(const char *path, const char *const *words, cairn_study **study) {
    return make(path, words, true, study);
}

cairn_status cairn_open(const char *path, cairn_study **study) {
    Call call;
    bool ok = call_begin(&call, NULL, NULL) && call_needs(&call, path, "the path") &&
              call_needs(&call, study, "the study");
    if (study)
        *study = ok ? study_of(session_open(path, &call.error)) : NULL;
    return call_end(&call, ok && *study);
}

cairn_status cairn_space(cairn_study *study, const char *const *words) {
    static const Command SPACE = {
        .name = "space", .usage = "FILE [-p SPEC]...", .options = SPACE_OPTIONS};
    Call call;
    bool ok = call_begin_on(&call, study, &SPACE, words) &&
              arguments_change_setup(call.session, &call.arguments, &(bool){0}, &call.remarks,
                                     &call.error);
    return call_end(&call, ok);
}

void cairn_close(cairn_study *study) {
    if (!study)
        return;
    Call call;
    call_begin(&call, NULL, NULL);
    call.closing = true;
    if (study->run && study->pid == getpid())
        run_end(study->session, study->run, &call.error);
    session_close(study->session);
    free(study->path);
    free(study->held);
    free(study);
    call_end(&call, true);
}
