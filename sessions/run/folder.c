#include "sessions/run/folder.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/run/results.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <jansson.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT = 1 << 20 };

char *descriptor_text(int descriptor) {
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? status.st_size : 0;
    size = size < MAX_TEXT ? size : MAX_TEXT;
    char *text = allocate(size + 1, 1);
    if (pread(descriptor, text, size, 0) < 0)
        *text = '\0';
    return text;
}

char *file_text(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return duplicate_text("");
    char *text = descriptor_text(file);
    close(file);
    return text;
}

bool file_replace(const char *path, const char *text, Error *error) {
    char *draft = format_text("%s.%d", path, getpid());
    FILE *file = fopen(draft, "we");
    bool ok = file && fputs(text, file) >= 0;
    ok = file && fclose(file) == 0 && ok && rename(draft, path) == 0;
    if (!ok) {
        error_set(error, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    return ok;
}

static bool make_folder(const char *path, Error *error) {
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           fail(error, "cannot make the folder %s: %s", path, strerror(errno));
}

/* Gives the new name: PATH.old, PATH.old2 and so on. */
static char *set_aside(const char *path, Error *error) {
    char *moved = format_text("%s.old", path);
    for (int number = 2; faccessat(AT_FDCWD, moved, F_OK, AT_SYMLINK_NOFOLLOW) == 0; number++) {
        free(moved);
        moved = format_text("%s.old%d", path, number);
    }
    if (rename(path, moved) == 0)
        return moved;
    error_set(error, STATUS_FAILED, "cannot move %s, which another study left, out of the way: %s",
              path, strerror(errno));
    free(moved);
    return NULL;
}

static char *runs_path(const Session *session, Error *error) {
    const char *path = session_path(session);
    char *real = path ? realpath(path, NULL) : NULL;
    if (!real) {
        error_set(error, STATUS_FAILED, "the study must be saved in a file to run a command");
        return NULL;
    }
    char *runs = format_text("%s.runs", real);
    free(real);
    return runs;
}

typedef enum { OWNER_NONE, OWNER_THIS, OWNER_OTHER } Owner;

static Owner owner_of(const char *runs, const Session *session) {
    char *path = format_text("%s/.cairn/study", runs), *identity = file_text(path);
    Owner owner = !*identity                                    ? OWNER_NONE
                  : strcmp(identity, session_identity(session)) ? OWNER_OTHER
                                                                : OWNER_THIS;
    free(identity);
    free(path);
    return owner;
}

char *runs_find(const Session *session) {
    char *runs = runs_path(session, &(Error){0});
    if (runs && owner_of(runs, session) == OWNER_THIS)
        return runs;
    free(runs);
    return NULL;
}

bool runs_exist(const Session *session) {
    char *runs = runs_find(session);
    bool exist = runs;
    free(runs);
    return exist;
}

static bool claim(const char *runs, const Session *session, char **moved, Error *error) {
    Owner owner = owner_of(runs, session);
    if (owner == OWNER_THIS)
        return true;
    if (owner == OWNER_OTHER && !(*moved = set_aside(runs, error)))
        return false;
    char *private = format_text("%s/.cairn", runs), *path = format_text("%s/study", private);
    bool ok = make_folder(runs, error) && make_folder(private, error) &&
              file_replace(path, session_identity(session), error);
    free(path);
    free(private);
    return ok;
}

char *runs_open(const Session *session, char **moved, Error *error) {
    *moved = NULL;
    char *runs = runs_path(session, error);
    if (!runs)
        return NULL;
    /* Runs that start together take turns, or one could set aside what the other has just made. */
    char *copy = duplicate_text(runs);
    int parent = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    flock(parent, LOCK_EX);
    bool ok = claim(runs, session, moved, error);
    close(parent);
    free(copy);
    if (ok)
        return runs;
    free(runs);
    return NULL;
}

char *trial_folder(const char *runs, int trial) {
    return format_text("%s/%d", runs, trial);
}

char *trial_file(const char *runs, int trial, const char *kind) {
    return format_text("%s/.cairn/%d.%s", runs, trial, kind);
}

char *trial_log(const char *runs, int trial) {
    return format_text("%s/%d/output.log", runs, trial);
}

char *trial_log_find(const Session *session, int trial, Error *error) {
    char *runs = runs_path(session, error);
    if (!runs)
        return NULL;
    char *log = trial_log(runs, trial);
    if (owner_of(runs, session) != OWNER_THIS || access(log, F_OK) != 0) {
        error_set(error, STATUS_FAILED, "trial %d has no output, as no command was run for it here",
                  trial);
        free(log);
        log = NULL;
    }
    free(runs);
    return log;
}

#define STATE_SHAPE "si si sb sb sb sb si si si si si sI"

bool trial_state_read(const char *runs, int trial, TrialState *state) {
    char *path = trial_file(runs, trial, "json");
    json_t *json = json_load_file(path, 0, NULL);
    Attempt *attempt = &state->attempt;
    int validates_first, pruned, open, slurm, whole = false;
    attempt->seconds = 0;
    json_int_t offset;
    bool ok =
        json &&
        !json_unpack(json, "{" STATE_SHAPE " s?b s?F}", "saved_epoch", &state->saved_epoch,
                     "first_epoch", &state->first_epoch, "previews", &validates_first, "pruned",
                     &pruned, "open", &open, "slurm", &slurm, "worker", &attempt->worker,
                     "from_epoch", &attempt->from_epoch, "to_epoch", &attempt->to_epoch,
                     "epochs_run", &attempt->epochs_run, "epochs_spent", &attempt->epochs_spent,
                     "offset", &offset, "whole", &whole, "seconds", &attempt->seconds);
    if (ok) {
        state->validates_first = validates_first;
        state->pruned = pruned;
        attempt->open = open;
        attempt->slurm = slurm;
        attempt->whole = whole;
        attempt->offset = offset;
    } else {
        *state = (TrialState){.first_epoch = NO_EPOCH};
    }
    json_decref(json);
    free(path);
    return ok;
}

bool trial_state_write(const char *runs, int trial, const TrialState *state, Error *error) {
    const Attempt *attempt = &state->attempt;
    json_t *json = json_pack(
        "{" STATE_SHAPE " sb sf}", "saved_epoch", state->saved_epoch, "first_epoch",
        state->first_epoch, "previews", state->validates_first, "pruned", state->pruned, "open",
        attempt->open, "slurm", attempt->slurm, "worker", attempt->worker, "from_epoch",
        attempt->from_epoch, "to_epoch", attempt->to_epoch, "epochs_run", attempt->epochs_run,
        "epochs_spent", attempt->epochs_spent, "offset", (json_int_t)attempt->offset, "whole",
        attempt->whole, "seconds", attempt->seconds);
    char *path = trial_file(runs, trial, "json"), *text = json_dumps(json, 0);
    bool ok = file_replace(path, text, error);
    free(text);
    free(path);
    json_decref(json);
    return ok;
}

/* Parameters are only appended, so adding one leaves the start of this as it was. */
static char *settings_text(const Space *space, const Trial *trial) {
    char *text = allocate(space->count + 1, sizeof(Numeral)), *end = text;
    for (int i = 0; i < space->count; i++)
        end +=
            sprintf(end, "%s\n", isnan(trial->point[i]) ? "" : number_exact(trial->point[i]).text);
    return text;
}

bool settings_write(const char *runs, const Space *space, const Trial *trial, Error *error) {
    char *path = trial_file(runs, trial->id, "settings"), *text = settings_text(space, trial);
    bool ok = file_replace(path, text, error);
    free(text);
    free(path);
    return ok;
}

bool settings_changed(const char *runs, const Space *space, const Trial *trial) {
    char *path = trial_file(runs, trial->id, "settings"), *then = file_text(path);
    char *now = settings_text(space, trial);
    bool changed = strncmp(then, now, min_int((int)strlen(then), (int)strlen(now))) != 0;
    free(now);
    free(then);
    free(path);
    return changed;
}

bool folder_prepare(const char *runs, int trial, bool fresh, Error *error) {
    char *folder = trial_folder(runs, trial), *moved = NULL;
    bool clear = !fresh || access(folder, F_OK) != 0 || (moved = set_aside(folder, error));
    bool ok = clear && make_folder(folder, error);
    free(moved);
    free(folder);
    return ok;
}

/* Anything in a trial's folder but its logs. */
static bool is_saved(const FTSENT *entry) {
    const char *suffix = strrchr(entry->fts_name, '.');
    return entry->fts_level > 0 && entry->fts_info != FTS_D && !(suffix && !strcmp(suffix, ".log"));
}

bool folder_has_files(const char *runs, int trial) {
    char *folder = trial_folder(runs, trial);
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool found = false;
    for (FTSENT *entry; walk && !found && (entry = fts_read(walk));)
        found = is_saved(entry) && entry->fts_info != FTS_DP;
    if (walk)
        fts_close(walk);
    free(folder);
    return found;
}

void folder_prune(const char *runs, int trial) {
    char *folder = trial_folder(runs, trial);
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));)
        if (is_saved(entry))
            remove(entry->fts_path);
    if (walk)
        fts_close(walk);
    free(folder);
}

int trial_lock(const char *runs, int trial) {
    char *path = trial_file(runs, trial, "lock");
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    free(path);
    /* Some cluster file systems have no locks. The lease still keeps other runs away. */
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return lock;
    close(lock);
    errno = EWOULDBLOCK;
    return -1;
}
