#include "sessions/actions/entry.h"

#include "core/domain/check.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Copies a word without its quotes, and returns what follows it; NULL if a quote is left open. An
 * apostrophe within a word, as in 2,2'-bipyridine, is no quote. */
static const char *copy_word(const char *line, char *word) {
    char quote = 0;
    for (const char *start = line; *line && (quote || !isspace((unsigned char)*line)); line++)
        if (quote == '"' && !strncmp(line, "\"\"", 2))
            *word++ = *line++;
        else if (*line == quote)
            quote = 0;
        else if (!quote && (*line == '"' || (*line == '\'' && (line == start || line[-1] == '='))))
            quote = *line;
        else
            *word++ = *line;
    *word = '\0';
    return quote ? NULL : line;
}

char **entry_split(const char *line, int *count, Error *error) {
    char **words = grow(NULL, 0, sizeof *words), *word = duplicate_text(line);
    *count = 0;
    while (line && *(line += strspn(line, " \t\n\v\f\r"))) {
        line = copy_word(line, word);
        APPEND(words, *count, duplicate_text(word));
    }
    free(word);
    if (line)
        return words;
    list_free(words, *count);
    *count = 0;
    error_set(error, STATUS_USAGE, "a quote is left open");
    return NULL;
}

bool entry_value(const char *text, double *value, Error *error) {
    *value = NAN;
    if (number_parse(text, value) || word_failed(text))
        return true;
    if (word_censored(text))
        return fail_usage(error,
                          "'%.100s' is not a number; give the one to take it as, such as 0, or "
                          "'failed' if the experiment itself went wrong",
                          text);
    if (strchr(text, ','))
        return fail_usage(error,
                          "'%.100s' has a comma; write a decimal point, as in 85.3, and put spaces "
                          "between values",
                          text);
    return fail_usage(error, "'%.100s' is not a number", text);
}

/* The index of the word's name among `names`, with `*value` set; or -1. */
static int find_named(const char *word, char *const *names, int count, const char **value,
                      Error *error) {
    int index = assignment_find(names, sizeof *names, count, word, value);
    if (!strchr(word, '='))
        error_set(error, STATUS_USAGE, "'%.100s' is not NAME=VALUE", word);
    else if (index < 0)
        error_set(error, STATUS_USAGE, "nothing is named '%.*s'; there are: %s",
                  min_int((int)(strrchr(word, '=') - word), 100), word,
                  name_list(names, sizeof *names, count).text);
    return index;
}

static int list_names(const Space *space, char **names) {
    for (int i = 0; i < space->count; i++)
        names[i] = space->params[i].name;
    return space->count;
}

static bool give_once(const char **slot, const char *text, const char *name, Error *error) {
    if (*slot)
        return fail_usage(error, "%s is given twice", name);
    *slot = text;
    return true;
}

static bool read_setting(const Param *param, const char *text, double *value, Error *error) {
    if (param_read(param, text, value, error))
        return true;
    if (param->kind == PARAM_CATEGORY && name_check(text, "", &(Error){0}))
        spec_advise_level(param, text, "to add it", error);
    return false;
}

bool entry_settings(const Space *space, Words words, double *point, Error *error) {
    char *names[MAX_PARAMS];
    const char *given[MAX_PARAMS] = {0}, *value;
    int count = list_names(space, names);
    for (int i = 0; i < words.count; i++) {
        int index = find_named(words.items[i], names, count, &value, error);
        if (index < 0 || !give_once(&given[index], value, space->params[index].name, error) ||
            !read_setting(&space->params[index], value, &point[index], error))
            return false;
    }
    return true;
}

/* The context that the word gives a value, or -1. */
static int find_context(const Space *space, const char *word, const char **value) {
    int index = assignment_find(&space->params->name, sizeof(Param), space->count, word, value);
    return index >= 0 && space->params[index].context && **value ? index : -1;
}

bool entry_has_new_levels(const Space *space, Words words) {
    for (int i = 0; i < words.count; i++) {
        const char *value;
        int index = find_context(space, words.items[i], &value);
        if (index >= 0 && !param_read(&space->params[index], value, &(double){0}, &(Error){0}))
            return true;
    }
    return false;
}

bool entry_add_levels(const Study *study, Space *space, Words words, Error *error) {
    for (int i = 0; i < words.count; i++) {
        const char *value;
        int index = find_context(space, words.items[i], &value);
        if (index >= 0 &&
            !context_admit(&space->params[index], value, !study_has_values(study, index), error))
            return false;
    }
    return true;
}

Study *entry_study_at(const Study *study, Words words, Error *error) {
    Study *copy = study_copy(study);
    Space *space = &copy->setup.space;
    /* A formula or a constraint may need a descriptor that a new level lacks. */
    if (!entry_add_levels(study, space, words, error) ||
        (entry_has_new_levels(&study->setup.space, words) && !setup_check(&copy->setup, error))) {
        study_free(copy);
        return NULL;
    }
    for (int i = 0; i < words.count; i++) {
        const char *text;
        double value;
        int index = find_context(space, words.items[i], &text);
        if (index >= 0 && param_read(&space->params[index], text, &value, error))
            study_set_context(copy, index, value);
    }
    return copy;
}

static bool add_epoch(Typed *typed, int outcome, const char *text, Error *error) {
    double value = NAN;
    bool validated = strcmp(text, "-") != 0;
    if (outcome) {
        bool ok = !validated || entry_value(text, &value, error);
        APPEND(typed->other_curves[outcome], typed->other_counts[outcome],
               isinf(value) ? NAN : value);
        return ok;
    }
    if (typed->curve_count && isinf(typed->curve[typed->curve_count - 1]))
        return true;
    if (word_failed(text))
        return fail_usage(error, "'%.100s' is not an epoch's value; nan says that it diverged",
                          text);
    if (validated && !entry_value(text, &value, error))
        return false;
    APPEND(typed->curve, typed->curve_count, validated && !isfinite(value) ? INFINITY : value);
    return true;
}

static bool add_epochs(Typed *typed, int outcome, const char *list, Error *error) {
    if (strchr(list, ',') && !list[strspn(list, "0123456789,-%")] && !strstr(list, ",-"))
        return fail_usage(error,
                          "the commas in '%.100s' may be decimal ones; write the values with "
                          "decimal points, as in 85.0,90.5",
                          list);
    int count = 0;
    char **items = list_split(list, &count, error);
    bool ok = items;
    for (int i = 0; ok && i < count; i++)
        ok = add_epoch(typed, outcome, items[i], error);
    if (items)
        list_free(items, count);
    return ok;
}

static bool add_bare(const Setup *setup, Typed *typed, const char *text, Error *error) {
    if (setup->epochs)
        return add_epoch(typed, 0, text, error);
    char *names[MAX_OUTCOMES];
    int count = 0;
    for (int i = 0; i < setup->outcome_count; i++) {
        if (outcome_is_computed(&setup->outcomes[i]))
            continue;
        names[count++] = setup->outcomes[i].name;
        if (!typed->values[i]) {
            typed->values[i] = text;
            typed->value_count++;
            return !strcmp(text, "-") || entry_value(text, &(double){0}, error);
        }
    }
    return fail_usage(error, "'%.100s' is one value too many; the study measures only %s", text,
                      name_list(names, sizeof *names, count).text);
}

/* `index` counts the parameters, then the outcomes, then the labels. */
static bool add_named(const Setup *setup, Typed *typed, int index, char *name, const char *value,
                      Error *error) {
    int outcome = index - setup->space.count;
    if (outcome < 0) {
        typed->setting_count++;
        return give_once(&typed->settings[index], value, name, error);
    }
    if (outcome >= setup->outcome_count) {
        for (int i = 0; i < typed->label_count; i++)
            if (typed->labels[i].name == name)
                return fail_usage(error, "%s is given twice", name);
        APPEND(typed->labels, typed->label_count, (TrialLabel){name, (char *)value});
        return true;
    }
    if (outcome_is_computed(&setup->outcomes[outcome]))
        return fail_usage(error, "%s is computed from the settings, so it takes no value", name);
    typed->value_count += outcome || !setup->epochs;
    if (setup->epochs)
        return add_epochs(typed, outcome, value, error);
    return give_once(&typed->values[outcome], value, name, error);
}

bool entry_sort(const Setup *setup, Words words, Typed *typed, Error *error) {
    char **names =
        allocate(setup->space.count + setup->outcome_count + setup->label_count, sizeof *names);
    int count = list_names(&setup->space, names);
    for (int i = 0; i < setup->outcome_count; i++)
        names[count++] = setup->outcomes[i].name;
    for (int i = 0; i < setup->label_count; i++)
        names[count++] = setup->labels[i];
    bool ok = true;
    for (int i = 0; ok && i < words.count; i++) {
        const char *word = words.items[i], *value = NULL;
        if (!strchr(word, '=')) {
            ok = add_bare(setup, typed, word, error);
            continue;
        }
        int index = find_named(word, names, count, &value, error);
        if (index < 0) /* time is the parameter "time (s)", even beside a label "time (min)" */
            index = assignment_find(names, sizeof *names, count - setup->label_count, word, &value);
        ok = index >= 0 && add_named(setup, typed, index, names[index], value, error);
    }
    free(names);
    return ok;
}

void typed_free(Typed *typed) {
    free(typed->curve);
    free(typed->labels);
    for (int i = 0; i < MAX_OUTCOMES; i++)
        free(typed->other_curves[i]);
}

bool entry_point(const Space *space, const Typed *typed, double *point, Error *error) {
    for (int i = 0; i < space->count; i++) {
        const char *text = typed->settings[i];
        if (text && !*text)
            point[i] = NAN;
        else if (text && !read_setting(&space->params[i], text, &point[i], error))
            return false;
    }
    for (int i = 0; i < space->count; i++)
        if (isnan(point[i]) && param_applies(space, i, point))
            return fail_usage(error, "%s needs a value, as %s=VALUE", space->params[i].name,
                              space->params[i].name);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param_applies(space, i, point))
            continue;
        if (typed->settings[i] && !isnan(point[i]))
            return fail_usage(error, "%s does not apply with that %s; leave it out", param->name,
                              space->params[param->parent].name);
        point[i] = NAN;
    }
    return true;
}
