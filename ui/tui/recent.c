#include "ui/tui/recent.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "ui/present/wording.h"

#include <jansson.h>
#include <math.h>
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

static void read_results(const json_t *results, Recent *recent) {
    for (int i = 0; i < RECENT_RESULTS &&
                    !json_unpack(json_array_get(results, i), "[FFF]", &recent->results[i].trial,
                                 &recent->results[i].value, &recent->results[i].best);
         i++)
        recent->count++;
}

static json_t *results_of(const Study *study) {
    const Outcome *outcome = &study->setup.outcomes[0];
    json_t *results = json_array();
    bool *eligible = allocate(study->count, sizeof *eligible);
    int left = 0;
    study_eligible(study, eligible);
    for (int i = 0; i < study->count; i++)
        left += eligible[i];
    double best = NAN;
    for (int i = 0, stride = left / RECENT_RESULTS + 1; i < study->count; i++) {
        if (!eligible[i])
            continue;
        double value = trial_result(&study->setup, &study->trials[i], 0, NULL);
        if (isnan(best) || outcome_merit(outcome, value) > outcome_merit(outcome, best))
            best = value;
        if (--left % stride == 0)
            json_array_append_new(results, json_pack("[iff]", study->trials[i].id, value, best));
    }
    free(eligible);
    return results;
}

int recent_load(Recent recent[MAX_RECENT]) {
    char *file = list_path();
    json_t *list = file ? json_load_file(file, 0, NULL) : NULL;
    int count = 0;
    for (size_t i = 0; i < json_array_size(list) && count < MAX_RECENT; i++) {
        const char *path, *summary;
        struct stat status;
        if (json_unpack(json_array_get(list, i), "[ss]", &path, &summary) || stat(path, &status))
            continue;
        recent[count] = (Recent){.path = duplicate_text(path),
                                 .summary = duplicate_text(summary),
                                 .changed = status.st_mtime};
        read_results(json_array_get(json_array_get(list, i), 2), &recent[count++]);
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
    if (json_dump_file(list, draft, JSON_COMPACT) || rename(draft, file))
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
        json_t *earlier = json_load_file(file, 0, NULL);
        json_array_append_new(list, json_pack("[sso]", path,
                                              text_is_utf8(summary.text) ? summary.text : "",
                                              results_of(study)));
        for (size_t i = 0; i < json_array_size(earlier) && json_array_size(list) < MAX_RECENT;
             i++) {
            const char *other = json_string_value(json_array_get(json_array_get(earlier, i), 0));
            if (other && strcmp(other, path) != 0 && !access(other, F_OK))
                json_array_append(list, json_array_get(earlier, i));
        }
        save(list, file);
        json_decref(earlier);
        json_decref(list);
    }
    free(file);
    free(path);
}
