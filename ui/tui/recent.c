#include "ui/tui/recent.h"

#include "models/support/memory.h"
#include "ui/present/wording.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL if there is no home. */
static char *list_path(void) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return format_text("%s/cairn/recent", state);
    return home && *home ? format_text("%s/.local/state/cairn/recent", home) : NULL;
}

int recent_load(Recent recent[MAX_RECENT]) {
    char *file = list_path();
    json_t *list = file ? json_load_file(file, 0, NULL) : NULL;
    int count = 0;
    for (size_t i = 0; i < json_array_size(list) && count < MAX_RECENT; i++) {
        const char *path, *summary;
        struct stat status;
        if (!json_unpack(json_array_get(list, i), "[ss]", &path, &summary) && !stat(path, &status))
            recent[count++] = (Recent){.path = duplicate_text(path),
                                       .summary = duplicate_text(summary),
                                       .changed = status.st_mtime};
    }
    json_decref(list);
    free(file);
    return count;
}

void recent_free(Recent *recent, int count) {
    for (int i = 0; i < count; i++) {
        free(recent[i].path);
        free(recent[i].summary);
    }
}

static void save(const json_t *list, char *file) {
    for (char *slash = file; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(file, S_IRWXU);
    }
    char *draft = format_text("%s.%d", file, (int)getpid());
    if (json_dump_file(list, draft, JSON_INDENT(1)) || rename(draft, file))
        unlink(draft);
    free(draft);
}

void recent_remember(const Session *session) {
    char *path = session_path(session) ? realpath(session_path(session), NULL) : NULL;
    char *file = list_path();
    if (path && file) {
        const Study *study = session_study(session);
        Phrase summary = goal_phrase(&study->setup);
        phrase_add(&summary, " · %s", count_phrase(study).text);
        json_t *list = json_array();
        json_array_append_new(
            list, json_pack("[ss]", path, text_is_utf8(summary.text) ? summary.text : ""));
        Recent recent[MAX_RECENT];
        int count = recent_load(recent);
        for (int i = 0; i < count; i++)
            if (strcmp(recent[i].path, path) != 0)
                json_array_append_new(list, json_pack("[ss]", recent[i].path, recent[i].summary));
        save(list, file);
        recent_free(recent, count);
        json_decref(list);
    }
    free(file);
    free(path);
}
