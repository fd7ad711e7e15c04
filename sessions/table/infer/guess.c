#include "sessions/table/infer/guess.h"

#include "core/space/point_set.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/infer/dependent.h"

#include <math.h>
#include <stdlib.h>

/* The model knows a level by its descriptors alone, and one or two would put all on a line. */
enum { LEAST_DESCRIPTORS = 3 };

static bool check_cells(const Profiles *profiles, const Profile *profile, Error *error) {
    const Table *table = profiles->table;
    if (profile->labels && profile->distinct > MAX_LEVELS)
        return fail(error, "%s: the column %.60s has more than %d labels", table->source,
                    profile->name, MAX_LEVELS) ||
               advise(error, REMEDY_IGNORE, "to leave it out", "%s", table->names[profile->column]);
    if (profile->odd_row < 0)
        return true;
    if (!table_number(table, profile->odd_row, profile->column, &(double){0}, error))
        return advise(error, REMEDY_IGNORE, "if the column is no setting", "%s",
                      table->names[profile->column]);
    error_set(error, STATUS_FAILED, "a setting cannot be infinite");
    return table_blame(table, profile->odd_row, profile->column, error);
}

static bool list_numbers(const Profile *profile, const char *name, Param *param, Error *error) {
    char **labels = NULL;
    int count = 0;
    for (int i = 0; i < profile->distinct; i++)
        if (profile->numbers[i] >= profile->low && profile->numbers[i] <= profile->high)
            APPEND(labels, count, duplicate_text(number_exact(profile->numbers[i]).text));
    bool sound = param_from_labels(name, labels, count, param, error);
    list_free(labels, count);
    return sound;
}

static bool span_numbers(const Profile *profile, const char *name, Param *param, Error *error) {
    double low = profile->low, high = profile->high;
    double middle = quantile_of(profile->numbers, profile->distinct, 0.5);
    bool whole =
        profile_is_whole(profile) && fmax(-low, high) < 1e12 && !fmod(low, 1) && !fmod(high, 1);
    /* The median is nearer the geometric middle than the arithmetic one. */
    bool by_ratio = !profile->is_part && low > 0 && high >= 30 * low &&
                    middle < (sqrt(low * high) + (low + high) / 2) / 2;
    return param_from_range(name, (Param){.low = low, .high = high, .step = whole, .log = by_ratio},
                            param, error);
}

/* Batch sizes and widths: 16, 32, 128. */
static bool are_powers_of_two(const Profile *profile) {
    for (int i = 0; i < profile->distinct; i++)
        if (frexp(profile->numbers[i], &(int){0}) != 0.5)
            return false;
    return profile->distinct > 2 && profile->low >= 4 && profile->high >= 64;
}

/* A weight decay of 0, 1e-5, 1e-4 or 0.01. No logarithmic range holds 0, and a linear one would
 * hardly ever give the small values. */
static bool are_zero_and_decades(const Profile *profile) {
    return profile->low == 0 && profile->distinct > 2 && profile->distinct <= 2 * FEW_LEVELS &&
           !profile->is_part && profile->high >= 1000 * profile->numbers[1] &&
           !profile_is_scattered(profile);
}

bool guess_param(const Profiles *profiles, const Profile *profile, Param *param, Error *error) {
    if (!check_cells(profiles, profile, error))
        return false;
    if (profile->labels)
        return param_from_labels(profile->name, profile->labels, profile->distinct, param, error);
    int count = profile->distinct;
    bool listed =
        profile->listed || (profile_is_whole(profile) && words_include(&profile->words, "id|code"));
    bool levels = (listed && count <= MAX_LEVELS) || are_powers_of_two(profile) ||
                  are_zero_and_decades(profile) ||
                  (profiles->candidates && count <= 4 * FEW_LEVELS) ||
                  (count <= FEW_LEVELS && count * USES_OF_A_LEVEL <= profile->filled);
    if (profile->low == profile->high || (levels && !profile->continuous))
        return list_numbers(profile, profile->name, param, error);
    return span_numbers(profile, profile->name, param, error);
}

static bool add_labels(const Profile *profile, const Param *known, Param *param, Error *error) {
    char **labels = allocate(known->count + profile->distinct, sizeof *labels);
    int count = 0;
    for (; count < known->count; count++)
        labels[count] = known->levels[count].label;
    for (int i = 0; i < profile->distinct; i++)
        if (name_find(labels, sizeof *labels, known->count, profile->labels[i]) < 0)
            labels[count++] = profile->labels[i];
    bool sound = param_from_labels(known->name, labels, count, param, error);
    free(labels);
    return sound;
}

bool guess_cover(const Profiles *profiles, const Profile *profile, Space *space, Error *error) {
    Param *known = &space->params[profile->param], param;
    if (!check_cells(profiles, profile, error))
        return false;
    if (!profile->distinct)
        return true;
    if (known->kind != PARAM_RANGE)
        return (profile->labels ? add_labels(profile, known, &param, error)
                                : (profile->distinct <= MAX_LEVELS ? list_numbers : span_numbers)(
                                      profile, known->name, &param, error)) &&
               space_put(space, &param, error);
    if (known->log && profile->low <= 0)
        return fail(error, "%s: %.60s holds %s, so it cannot be :log", profiles->table->source,
                    known->name, number_exact(profile->low).text);
    known->low = fmin(known->low, profile->low);
    known->high = fmax(known->high, profile->high);
    return true;
}

bool guess_descriptors(const Profiles *profiles, const Profile *profile, Param *param) {
    const Profile *properties[MAX_DESCRIPTORS];
    int count = 0;
    for (EACH_PROFILE(other, profiles))
        if (other->leader == profile && dependent_is_property(other) && count < MAX_DESCRIPTORS)
            properties[count++] = other;
    if (!profile->labels || count < LEAST_DESCRIPTORS)
        return false;
    PointSet levels = {.width = count};
    double values[MAX_DESCRIPTORS];
    for (int i = 0; i < param->count; i++) {
        int code =
            name_find(profile->labels, sizeof(char *), profile->distinct, param->levels[i].label);
        for (int k = 0; code >= 0 && k < count; k++)
            values[k] = profile_number(properties[k], profile->firsts[code]);
        if (code >= 0)
            point_set_add(&levels, values);
    }
    bool apart = levels.count == param->count;
    char *names[MAX_DESCRIPTORS];
    for (int k = 0; k < count; k++)
        names[k] = properties[k]->name;
    if (apart) {
        param_describe(param, levels.points, count);
        param_name_descriptors(param, names);
    }
    point_set_free(&levels);
    return apart;
}
