#include "sessions/table/infer/blanks.h"

#include "core/space/expression.h"
#include "models/support/memory.h"
#include "sessions/table/read/headers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Marks the terms of a constraint such as a+b+c==100. */
static void find_parts(const Space *space, const char *constraint, bool *parts) {
    const char *sign = strrchr(constraint, '=');
    if (!sign || sign == constraint || sign[-1] != '=' || !number_parse(sign + 1, &(double){0}))
        return;
    char *text = format_text("%.*s", (int)(sign - 1 - constraint), constraint);
    Expression *sum = strchr(text, '+') ? expression_new(space, text, &(Error){0}) : NULL;
    double point[MAX_PARAMS] = {0};
    for (int i = 0; sum && i < space->count; i++) {
        point[i] = M_PI;
        parts[i] |= expression_value(sum, point) == M_PI;
        point[i] = 0;
    }
    expression_free(sum);
    free(text);
}

void blanks_fill(const Setup *setup, const Table *table, const int *columns, double *defaults) {
    bool parts[MAX_PARAMS] = {0};
    for (int i = 0; i < setup->constraint_count; i++)
        find_parts(&setup->space, setup->constraints[i], parts);
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        if (columns[i] < 0 || !isnan(defaults[i]))
            continue;
        if (param->kind != PARAM_CATEGORY)
            defaults[i] = parts[i] && param->low == 0 ? 0 : NAN;
        else if (setting_prefix(table->names[columns[i]]) &&
                 param_find_label(param, NONE_LABEL) >= 0)
            defaults[i] = param_find_label(param, NONE_LABEL);
    }
}
