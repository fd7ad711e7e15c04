#include "sessions/actions/learn.h"

#include "core/space/spec.h"
#include "core/study/sources.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_database(const char *path) {
    static const char MAGIC[] = "SQLite format 3";
    char start[sizeof MAGIC] = "";
    /* A pipe can be read only once, and is never a study. */
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    bool found = file && fread(start, sizeof start, 1, file) && !memcmp(start, MAGIC, sizeof start);
    if (file)
        fclose(file);
    return found;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat left, right;
    return a && !stat(a, &left) && !stat(b, &right) && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

/* Only results are of use, and a study that is passed on should not carry another's notes. */
static void keep_results(Study *study) {
    int kept = 0;
    for (Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (trial->excluded || (trial->status != TRIAL_DONE && !trial->curve_count)) {
            trial_free(trial);
            continue;
        }
        free(trial->note);
        free(trial->reason);
        free(trial->origin);
        trial->note = trial->reason = trial->origin = NULL;
        while (trial->label_count)
            trial_set_label(trial, trial->labels->name, NULL);
        study->trials[kept++] = *trial;
    }
    study->count = kept;
    free(study->setup.candidates);
    study->setup.candidates = NULL;
    study->setup.candidate_count = 0;
}

static Study *read_source(const Change *change, const SetupEdit *edit, Error *error) {
    /* Checked first, as closing the file would drop this process's locks on it. */
    if (is_same_file(session_path(change_session(change)), edit->text)) {
        error_set(error, STATUS_USAGE, "a study cannot learn from itself");
        return NULL;
    }
    const char *suffix = strrchr(edit->text, '.');
    if (edit->read_source && !is_database(edit->text) && !(suffix && !strcmp(suffix, ".cairn")))
        return edit->read_source(edit, change_working_setup(change), error);
    Session *session = session_open(edit->text, error);
    Study *study = session ? study_copy(session_study(session)) : NULL;
    session_close(session);
    return study;
}

static bool check_useful(const Setup *setup, const char *name, const Study *source, Error *error) {
    const Setup *other = &source->setup;
    if (!source->count)
        return fail(error, "%s has no results to learn from", name);
    SourceMap *map = source_map(setup, source);
    int params = map->matched_params, rows = map->count;
    source_map_free(map);
    if (!params)
        return fail(error, "%s has none of this study's parameters; it has: %s", name,
                    name_list(&other->space.params->name, sizeof(Param), other->space.count).text);
    return rows ||
           fail(error, "%s has no values of this study's measured outcomes; it has: %s", name,
                name_list(&other->outcomes->name, sizeof(Outcome), other->outcome_count).text);
}

static bool unlearn(Change *change, const char *text, Error *error) {
    const Study *study = session_study(change_session(change));
    if (!study->source_count)
        return fail_usage(error, "this study has no sources");
    int index = name_find(&study->sources->name, sizeof(StudySource), study->source_count, text);
    for (int i = 0; index < 0 && i < study->source_count; i++)
        if (!strcmp(number_exact(study->sources[i].number).text, text))
            index = i;
    if (index < 0)
        return fail_usage(
            error, "there is no source '%s'; there are: %s", text,
            name_list(&study->sources->name, sizeof(StudySource), study->source_count).text);
    return change_remove_source(change, study->sources[index].number, error);
}

/* Its path as it was typed, and its worksheet if one was chosen. The caller frees it. */
static char *name_source(const SetupEdit *edit) {
    const char *path = edit->text;
    while (!strncmp(path, "./", 2))
        path += 2;
    const char *worksheet = edit->reading ? edit->reading->worksheet : NULL;
    const char *suffix = strrchr(path, '.');
    return worksheet && suffix && !strcasecmp(suffix, ".xlsx")
               ? format_text("%s (%s)", path, worksheet)
               : duplicate_text(path);
}

bool change_learn(Change *change, const SetupEdit *edit, Error *error) {
    if (edit->part == SETUP_UNLEARN)
        return unlearn(change, edit->text, error);
    Study *source = read_source(change, edit, error);
    if (!source)
        return false;
    keep_results(source);
    char *name = name_source(edit);
    bool ok = check_useful(change_working_setup(change), name, source, error) &&
              change_add_source(change, name, source, error);
    free(name);
    study_free(source);
    return ok;
}

static void remark_on_param(const Param *ours, const Param *theirs, ParamMatch match,
                            Remarks *remarks) {
    if (match.kind == MATCH_OTHER_KIND)
        remarks_add(remarks, "its %s has labels, not numbers, and is not used", theirs->name);
    else if (match.kind == MATCH_OTHER_UNIT)
        remarks_add(remarks, "its %s cannot be converted to %s, and is not used", theirs->name,
                    ours->name);
    else if (match.scale != 1 || match.offset)
        remarks_add(remarks, "its %s is converted to %s", theirs->name, ours->name);
    if (match.outside)
        remarks_add(remarks, "%d of its results lie%s outside the bounds of %s", match.outside,
                    match.outside == 1 ? "s" : "", ours->name);
}

static void remark_on_levels(const SourceMap *map, const Space *space, int index,
                             const Param *theirs, Remarks *remarks) {
    ParamMatch match = map->params[index];
    char **labels = NULL;
    int count = 0;
    for (int row = 0; match.unknown_levels && row < map->count && count < MAX_LEVELS; row++) {
        Numeral numeral;
        const char *label = param_write(theirs, map->trials[row]->point[match.index], &numeral);
        bool listed = false;
        for (int i = 0; i < count; i++)
            listed = listed || !strcmp(labels[i], label);
        if (*label && !listed && isnan(map->points[(size_t)row * space->count + index]))
            APPEND(labels, count, duplicate_text(label));
    }
    if (count)
        remarks_add(remarks, "%d of its results %s at a level of %s that this study lacks: %s",
                    match.unknown_levels, match.unknown_levels == 1 ? "is" : "are",
                    space->params[index].name, name_list(labels, sizeof *labels, count).text);
    list_free(labels, count);
}

static void remark_on_unmatched(const SourceMap *map, const Setup *setup, const Space *other,
                                Remarks *remarks) {
    char *names[MAX_PARAMS + MAX_OUTCOMES];
    bool named[MAX_PARAMS] = {0};
    int count = 0;
    for (int i = 0; i < setup->space.count; i++)
        if (map->params[i].kind == MATCH_NONE)
            names[count++] = setup->space.params[i].name;
        else
            named[map->params[i].index] = true;
    for (int i = 0; i < setup->outcome_count; i++)
        if (map->outcomes[i].index < 0 && !outcome_is_computed(&setup->outcomes[i]))
            names[count++] = setup->outcomes[i].name;
    if (count)
        remarks_add(remarks, "it lacks %s", name_list(names, sizeof *names, count).text);
    count = 0;
    for (int i = 0; i < other->count; i++)
        if (!named[i])
            names[count++] = other->params[i].name;
    if (count)
        remarks_add(remarks, "this study lacks its %s",
                    name_list(names, sizeof *names, count).text);
}

void source_remarks(const Setup *setup, const StudySource *source, Remarks *remarks) {
    const Setup *other = &source->study->setup;
    SourceMap *map = source_map(setup, source->study);
    char *params[MAX_PARAMS], *outcomes[MAX_OUTCOMES];
    int param_count = 0, outcome_count = 0;
    for (int i = 0; i < setup->space.count; i++)
        if (map->params[i].kind == MATCH_FOUND)
            params[param_count++] = setup->space.params[i].name;
    for (int i = 0; i < setup->outcome_count; i++)
        if (map->outcomes[i].index >= 0)
            outcomes[outcome_count++] = setup->outcomes[i].name;
    if (map->count)
        remarks_add(remarks, "%s: %d result%s of %s, matched on %s", source->name, map->count,
                    plural(map->count), name_list(outcomes, sizeof *outcomes, outcome_count).text,
                    name_list(params, sizeof *params, param_count).text);
    else
        remarks_add(remarks, "%s: nothing in it matches any more", source->name);
    for (int i = 0; i < setup->outcome_count; i++)
        if (map->outcomes[i].renamed)
            remarks_add(remarks, "its %s stands for %s%s",
                        other->outcomes[map->outcomes[i].index].name, setup->outcomes[i].name,
                        map->outcomes[i].flipped ? ", turned round" : "");
    remark_on_unmatched(map, setup, &other->space, remarks);
    for (int i = 0; i < setup->space.count; i++) {
        const Param *theirs = &other->space.params[max_int(map->params[i].index, 0)];
        remark_on_param(&setup->space.params[i], theirs, map->params[i], remarks);
        remark_on_levels(map, &setup->space, i, theirs, remarks);
    }
    source_map_free(map);
}
