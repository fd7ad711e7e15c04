#include "core/space/space.h"

#include "models/support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *duplicate_any(const void *items, int count, size_t size) {
    return items ? duplicate(items, count, size) : NULL;
}

static void param_copy(Param *to, const Param *from) {
    *to = *from;
    to->name = duplicate_text(from->name);
    to->numbers = duplicate_any(from->numbers, from->count, sizeof *from->numbers);
    to->when = duplicate_any(from->when, from->when_count, sizeof *from->when);
    to->descriptor_names = NULL;
    param_name_descriptors(to, from->descriptor_names);
    to->levels = duplicate_any(from->levels, from->count, sizeof *from->levels);
    for (int i = 0; to->levels && i < to->count; i++) {
        Level *level = &to->levels[i];
        level->label = duplicate_text(level->label);
        level->descriptors =
            duplicate_any(level->descriptors, to->descriptor_count, sizeof(double));
    }
}

void param_free(Param *param) {
    for (int i = 0; param->levels && i < param->count; i++) {
        free(param->levels[i].label);
        free(param->levels[i].descriptors);
    }
    param_name_descriptors(param, NULL);
    free(param->name);
    free(param->numbers);
    free(param->levels);
    free(param->when);
    *param = (Param){0};
}

void space_copy(Space *to, const Space *from) {
    *to = (Space){allocate(from->count, sizeof(Param)), from->count};
    for (int i = 0; i < from->count; i++)
        param_copy(&to->params[i], &from->params[i]);
}

void space_free(Space *space) {
    for (int i = 0; i < space->count; i++)
        param_free(&space->params[i]);
    free(space->params);
    *space = (Space){0};
}

int space_find(const Space *space, const char *name, Error *error) {
    char *const *names = space->count ? &space->params[0].name : NULL;
    int index = quantity_find(names, sizeof(Param), space->count, name);
    if (index >= 0)
        return index;
    error_set(error, STATUS_USAGE, "no parameter is named '%s'; there are: %s", name,
              name_list(names, sizeof(Param), space->count).text);
    return -1;
}

bool space_has_context(const Space *space) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context)
            return true;
    return false;
}

int param_add_level(Param *param, const char *label) {
    param->levels = reallocate(param->levels, param->count + 1, sizeof(Level));
    param->levels[param->count] = (Level){.label = duplicate_text(label)};
    return param->count++;
}

int param_find_label(const Param *param, const char *label) {
    int index = param->count - 1;
    while (index >= 0 && strcmp(param->levels[index].label, label) != 0)
        index--;
    return index;
}

/* A level that is typed again in another case would be retired, and part from its results. */
static bool check_case(const Param *old, const Param *fresh, Error *error) {
    for (int i = 0; i < old->count; i++) {
        const char *label = old->levels[i].label;
        if (old->levels[i].retired || param_find_label(fresh, label) >= 0)
            continue;
        int twin = name_find(&fresh->levels->label, sizeof(Level), fresh->count, label);
        if (twin >= 0 && param_find_label(old, fresh->levels[twin].label) < 0)
            return fail_usage(error,
                              "is '%s' the level '%s' of %s? Spell it so, or list both if they "
                              "differ",
                              fresh->levels[twin].label, label, old->name);
    }
    return true;
}

static bool merge_levels(Param *old, const Param *fresh, Error *error) {
    int added = 0;
    for (int i = 0; i < fresh->count; i++)
        added += param_find_label(old, fresh->levels[i].label) < 0;
    if (old->count + added > MAX_LEVELS)
        return fail_usage(error, "%s would have more than %d levels", old->name, MAX_LEVELS);
    for (int i = 0; i < old->count; i++)
        old->levels[i].retired =
            !fresh->context && param_find_label(fresh, old->levels[i].label) < 0;
    for (int i = 0; i < fresh->count; i++)
        if (param_find_label(old, fresh->levels[i].label) < 0)
            param_add_level(old, fresh->levels[i].label);
    return true;
}

/* Leaves in `fresh` what the caller should free. */
static bool replace(Param *old, Param *fresh, Error *error) {
    if ((old->kind == PARAM_CATEGORY) != (fresh->kind == PARAM_CATEGORY))
        return fail_usage(error, "%s cannot change between numbers and labels", old->name);
    old->context = fresh->context;
    old->widened = false;
    if (old->kind == PARAM_CATEGORY)
        return check_case(old, fresh, error) && merge_levels(old, fresh, error);
    double *numbers = old->numbers;
    old->kind = fresh->kind;
    old->low = fresh->low;
    old->high = fresh->high;
    old->step = fresh->step;
    old->log = fresh->log;
    old->count = fresh->count;
    old->numbers = fresh->numbers;
    fresh->numbers = numbers;
    return true;
}

bool space_put(Space *space, Param *param, Error *error) {
    for (int i = 0; i < space->count; i++)
        if (!strcmp(space->params[i].name, param->name)) {
            bool ok = replace(&space->params[i], param, error);
            param_free(param);
            return ok;
        }
    if (space->count == MAX_PARAMS) {
        param_free(param);
        return fail_usage(error, "a study can have at most %d parameters", MAX_PARAMS);
    }
    space->params = reallocate(space->params, space->count + 1, sizeof(Param));
    space->params[space->count++] = *param;
    *param = (Param){0};
    return true;
}

bool param_applies(const Space *space, int index, const double *point) {
    const Param *param = &space->params[index];
    for (int i = 0; i < param->when_count; i++)
        if (point[param->parent] == param->when[i])
            return param_applies(space, param->parent, point);
    return !param->when_count;
}

void point_conform(const Space *space, double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].when_count && !param_applies(space, i, point))
            point[i] = NAN;
}

bool point_is_whole(const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++)
        if (isnan(point[i]) == param_applies(space, i, point))
            return false;
    return true;
}

char *point_write(const Space *space, const double *point) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < space->count; i++)
        if (!isnan(point[i]))
            fprintf(out, "%s%s=%s", ftell(out) ? " " : "", space->params[i].name,
                    param_write(&space->params[i], point[i], &(Numeral){0}));
    fclose(out);
    return text;
}

bool point_equal(const Space *space, const double *a, const double *b) {
    for (int i = 0; i < space->count; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}
