/* One parameter's values: reading, writing, rounding and scaling. Declared in space.h. */
#include "core/space/space.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A continuous value is suggested to about this many digits of its range: finer than any
 * optimiser needs, and short enough to read. */
enum { RANGE_DIGITS = 6 };

static bool read_level(const Param *param, const char *text, double *value, Error *error) {
    char *const *labels = &param->levels[0].label;
    int level = name_find(labels, sizeof(Level), param->count, text);
    if (level == NAME_UNKNOWN) {
        char *copy = duplicate_text(text);
        level = name_find(labels, sizeof(Level), param->count, text_trim(copy));
        free(copy);
    }
    if (level == NAME_AMBIGUOUS)
        return fail_usage(error, "'%s' matches several levels of %s that differ only in case", text,
                          param->name);
    if (level == NAME_UNKNOWN)
        return fail_usage(error, "'%s' is not a level of %s, which has %s", text, param->name,
                          name_list(labels, sizeof(Level), param->count).text);
    *value = level;
    return true;
}

bool param_read(const Param *param, const char *text, double *value, Error *error) {
    if (param->kind == PARAM_CATEGORY)
        return read_level(param, text, value, error);
    if (!number_parse(text, value) || !isfinite(*value))
        return fail_usage(error, "%s needs a number%s, not '%s'", param->name,
                          strchr(text, ',') ? " with a decimal point and no comma" : "", text);
    return true;
}

const char *param_write(const Param *param, double value, Numeral *numeral) {
    if (isnan(value))
        return "";
    if (param->kind == PARAM_CATEGORY)
        return param->levels[(int)value].label;
    *numeral = number_exact(value);
    return numeral->text;
}

void param_name_descriptors(Param *param, char *const *names) {
    for (int i = 0; param->descriptor_names && i < param->descriptor_count; i++)
        free(param->descriptor_names[i]);
    free(param->descriptor_names);
    param->descriptor_names = names ? allocate(param->descriptor_count, sizeof *names) : NULL;
    for (int i = 0; names && i < param->descriptor_count; i++)
        param->descriptor_names[i] = duplicate_text(names[i]);
}

void param_describe(Param *param, const double *values, int count) {
    param_name_descriptors(param, NULL);
    param->descriptor_count = count;
    for (int i = 0; i < param->count; i++) {
        free(param->levels[i].descriptors);
        param->levels[i].descriptors =
            count ? duplicate(values + i * count, count, sizeof *values) : NULL;
    }
}

bool param_contains(const Param *param, double value) {
    if (isnan(value) || param->context)
        return true;
    if (param->kind == PARAM_CATEGORY)
        return !param->levels[(int)value].retired;
    return value >= param->low && value <= param->high;
}

double param_choices(const Param *param) {
    if (param->kind == PARAM_RANGE)
        return param->step
                   ? floor((param->high - param->low) / param->step * (1 + 1e-14) + 1e-9) + 1
                   : 0;
    int offered = param->count;
    for (int i = 0; param->kind == PARAM_CATEGORY && i < param->count; i++)
        offered -= param->levels[i].retired;
    return offered;
}

double param_choice(const Param *param, double index) {
    if (param->kind == PARAM_ORDERED)
        return param->numbers[(int)index];
    if (param->kind == PARAM_CATEGORY) {
        int level = 0;
        while (param->levels[level].retired || index-- > 0)
            level++;
        return level;
    }
    /* 8 + 3 * 0.1 must be the number that "8.3" reads as. */
    double value = param->low + index * param->step;
    double size = fmax(fabs(param->low), fabs(param->high));
    return index ? fmin(round_below(value, size, 15), param->high) : param->low;
}

double param_snap(const Param *param, double value) {
    value = clamp(value, param->low, param->high);
    if (param->kind == PARAM_ORDERED) {
        int above = 0;
        while (param->numbers[above] < value)
            above++;
        double high = param->numbers[above], low = param->numbers[max_int(above - 1, 0)];
        return value < (param->log ? sqrt(low * high) : (low + high) / 2) ? low : high;
    }
    if (param->step)
        return param_choice(
            param, fmin(round((value - param->low) / param->step), param_choices(param) - 1));
    if (value == param->low || value == param->high)
        return value;
    double span = param->high - param->low;
    value = round_below(value, param->log ? fmin(value, span) : span / 2, RANGE_DIGITS);
    return clamp(value, param->low, param->high);
}

double param_to_unit(const Param *param, double value) {
    if (param->high == param->low)
        return 0.5;
    /* An old result at or below zero lies somewhere beyond the low end of a logarithmic axis. */
    if (param->log)
        return value > 0 ? log(value / param->low) / log(param->high / param->low) : -0.25;
    return (value - param->low) / (param->high - param->low);
}

double param_from_unit(const Param *param, double unit) {
    if (unit == 1)
        return param->high;
    return param->log ? param->low * pow(param->high / param->low, unit)
                      : param->low + unit * (param->high - param->low);
}

double param_at(const Param *param, double unit) {
    double choices = param_choices(param);
    if (!choices)
        return param_snap(param, param_from_unit(param, unit));
    if (param->kind == PARAM_RANGE && param->log) {
        double low = fmax(param->low - param->step / 2, param->low / 2);
        return param_snap(param, low * pow((param->high + param->step / 2) / low, unit));
    }
    return param_choice(param, fmin(floor(unit * choices), choices - 1));
}
