#include "core/study/computed.h"

#include "core/space/expression.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

struct Computed {
    Expression *formulas[MAX_OUTCOMES]; /* NULL for a measured outcome */
};

bool setup_has_computed(const Setup *setup) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (outcome_is_computed(&setup->outcomes[i]))
            return true;
    return false;
}

Computed *computed_new(const Setup *setup, Error *error) {
    Computed *computed = allocate(1, sizeof *computed);
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome->formula &&
            !(computed->formulas[i] = expression_new(&setup->space, outcome->formula, error))) {
            error_prefix(error, "the formula for %.200s", outcome->name);
            computed_free(computed);
            return NULL;
        }
    }
    return computed;
}

void computed_free(Computed *computed) {
    for (int i = 0; computed && i < MAX_OUTCOMES; i++)
        expression_free(computed->formulas[i]);
    free(computed);
}

double computed_value(Computed *computed, int outcome, const double *point) {
    double value = expression_value(computed->formulas[outcome], point);
    /* So that 0.1 + 0.2 meets a bound of 0.3. */
    return isfinite(value) ? round_below(value, fabs(value), 14) : NAN;
}

void computed_fill(Computed *computed, const double *point, double *values) {
    for (int i = 0; i < MAX_OUTCOMES; i++)
        if (computed->formulas[i])
            values[i] = computed_value(computed, i, point);
}

bool computed_uses(const Computed *computed, int outcome, int param) {
    return computed->formulas[outcome] && expression_uses(computed->formulas[outcome], param);
}
