#include "ui/library/call.h"

#include "models/support/memory.h"
#include "models/support/workers.h"
#include "ui/library/private_blas.h"
#include "ui/present/printable.h"

#include <stdlib.h>
#include <unistd.h>

_Static_assert(CAIRN_FAILED == (int)STATUS_FAILED && CAIRN_USAGE == (int)STATUS_USAGE &&
                   CAIRN_EXHAUSTED == (int)STATUS_EXHAUSTED,
               "both are the program's exit statuses");

/* Calls share this, and fork() waits for them, so that no child inherits a lock that is taken. */
static pthread_rwlock_t calls = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_key_t message;
static locale_t c_locale;

static void before_fork(void) {
    pthread_rwlock_wrlock(&calls);
}

static void in_parent(void) {
    pthread_rwlock_unlock(&calls);
}

static void in_child(void) {
    calls = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    workers_forget();
}

static void start(void) {
    pthread_key_create(&message, free);
    pthread_atfork(before_fork, in_parent, in_child);
    c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    private_blas_start();
    workers_set(workers_wanted());
}

static void start_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

const char *cairn_message(void) {
    start_once();
    return pthread_getspecific(message) ?: "";
}

const char *cairn_version(void) {
    return CAIRN_VERSION;
}

void cairn_free(char *text) {
    free(text);
}

static bool parse(Call *call, const char *const *words) {
    if (!arguments_parse(call->command, (char **)(words ?: (const char *[]){NULL}),
                         &call->arguments, &call->error))
        return false;
    for (const Option *option = GLOBAL_OPTIONS; option->name; option++)
        if (argument_flag(&call->arguments, option->name))
            return fail_usage(&call->error, "only the program takes --%s", option->name);
    return true;
}

bool call_begin(Call *call, const Command *command, const char *const *words) {
    static const Command NO_WORDS = {.name = "", .usage = ""};
    *call = (Call){.command = command ?: &NO_WORDS};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->host_cancellation);
    fegetenv(&call->host_arithmetic);
    fesetenv(FE_DFL_ENV);
    start_once();
    pthread_rwlock_rdlock(&calls);
    call->host_locale = uselocale(c_locale);
    return parse(call, words);
}

/* SQLite's connections must not cross a fork, and the parent's trials stay the parent's. */
static bool adopt(cairn_study *study, Error *error) {
    if (study->pid == getpid())
        return true;
    study->run = study->held_count = 0;
    if (study->path) {
        session_close(study->session);
        study->session = session_open(study->path, error);
    }
    study->pid = study->session ? getpid() : 0;
    return study->session;
}

bool call_begin_on(Call *call, cairn_study *study, const Command *command,
                   const char *const *words) {
    if (!call_begin(call, command, words) || !call_needs(call, study, "the study"))
        return false;
    pthread_mutex_lock(&study->lock);
    call->study = study;
    bool ok = adopt(study, &call->error);
    call->session = study->session;
    return ok;
}

const Trial *call_trial(Call *call, int trial) {
    if (!session_refresh(call->session, NULL, &call->error))
        return NULL;
    const Trial *found = study_find(session_study(call->session), trial);
    if (!found)
        error_set(&call->error, STATUS_FAILED, "there is no trial %d", trial);
    return found;
}

static void keep_message(const Call *call, bool ok) {
    free(pthread_getspecific(message));
    char *safe = NULL;
    if (!ok || call->remarks.count) {
        Audience audience = command_audience(call->command, &(Arguments){0});
        audience.study = call->study ? call->study->path : NULL;
        char *text = ok ? remarks_text(&call->remarks, &audience, "; ")
                        : advice_text(&call->error, &audience);
        safe = printable(text);
        free(text);
    }
    pthread_setspecific(message, safe);
}

cairn_status call_end(Call *call, bool ok) {
    if (!call->closing)
        keep_message(call, ok);
    remarks_free(&call->remarks);
    arguments_free(&call->arguments);
    if (call->study)
        pthread_mutex_unlock(&call->study->lock);
    uselocale(call->host_locale);
    pthread_rwlock_unlock(&calls);
    fesetenv(&call->host_arithmetic);
    pthread_setcancelstate(call->host_cancellation, NULL);
    return ok ? CAIRN_OK : (cairn_status)(call->error.status ?: STATUS_FAILED);
}
