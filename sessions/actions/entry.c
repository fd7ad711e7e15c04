#include "sessions/actions/entry.h"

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

static bool add_epoch(Typed *typed, const char *text, Error *error) {
    double value = NAN;
    bool validated = strcmp(text, "-") != 0;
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

static bool add_epochs(Typed *typed, const char *list, Error *error) {
    if (strchr(list, ',') && !list[strspn(list, "0123456789,-%")] && !strstr(list, ",-"))
        return fail_usage(error,
                          "the commas in '%.100s' may be decimal ones; write the values with "
                          "decimal points, as in 85.0,90.5",
                          list);
    int count = 0;
    char **items = list_split(list, &count, error);
    bool ok = items;
    for (int i = 0; ok && i < count; i++)
        ok = add_epoch(typed, items[i], error);
    if (items)
        list_free(items, count);
    return ok;
}

static bool add_bare(const Setup *setup, Typed *typed, const char *text, Error *error) {
    if (setup->epochs)
        return add_epoch(typed, text, error);
    for (int i = 0; i < setup->outcome_count; i++)
        if (!typed->values[i]) {
            typed->values[i] = text;
            typed->value_count++;
            return entry_value(text, &(double){0}, error);
        }
    return fail_usage(
        error, "'%.100s' is one value too many; the study measures only %s", text,
        name_list(&setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count).text);
}

bool entry_sort(const Setup *setup, Words words, Typed *typed, Error *error) {
    char *names[MAX_PARAMS + MAX_OUTCOMES];
    int params = list_names(&setup->space, names);
    for (int i = 0; i < setup->outcome_count; i++)
        names[params + i] = setup->outcomes[i].name;
    bool ok = true;
    for (int i = 0; ok && i < words.count; i++) {
        const char *word = words.items[i], *value;
        if (!strchr(word, '=')) {
            ok = add_bare(setup, typed, word, error);
            continue;
        }
        int index = find_named(word, names, params + setup->outcome_count, &value, error);
        if (index < 0)
            return false;
        if (index < params) {
            ok = give_once(&typed->settings[index], value, names[index], error);
            typed->setting_count++;
        } else if (setup->epochs) {
            ok = add_epochs(typed, value, error);
        } else {
            ok = give_once(&typed->values[index - params], value, names[index], error);
            typed->value_count++;
        }
    }
    return ok;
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
