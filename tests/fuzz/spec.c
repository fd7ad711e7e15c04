/* Each line is a parameter's spec or, by its first character, another part of a setup. */
#include "core/space/spec.h"
#include "core/domain/constraints.h"
#include "core/space/expression.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_spec(const char *spec) {
    Param param, again;
    if (!spec_parse(spec, &param, &(Error){0}))
        return;
    for (int i = 0; i < 4; i++)
        assert(param_contains(&param, param_at(&param, i / 3.0001)));
    char *written = spec_write(&param);
    assert(spec_parse(written, &again, &(Error){0}));
    char *rewritten = spec_write(&again);
    assert(!strcmp(written, rewritten) && again.kind == param.kind);
    free(written);
    free(rewritten);
    param_free(&param);
    param_free(&again);
}

static void read_line(Setup *setup, const char *line) {
    Error error;
    if (*line == '!') {
        setup_add_constraint(setup, line + 1, &error);
    } else if (*line == '?') {
        space_set_condition(&setup->space, line + 1, &error);
    } else if (*line == '>') {
        setup_add_outcome(setup, GOAL_BOUND, line + 1, &error);
    } else if (*line == '=') {
        expression_free(expression_new(&setup->space, line + 1, &error));
    } else {
        check_spec(line);
        setup_put_spec(setup, line, NULL, &error);
    }
}

static void check_repair(const Setup *setup) {
    Constraints *constraints = constraints_new(setup, &(Error){0});
    if (!constraints)
        return;
    double point[MAX_PARAMS], fixed[MAX_PARAMS];
    for (int i = 0; i < setup->space.count; i++) {
        point[i] = param_at(&setup->space.params[i], 0.4);
        fixed[i] = NAN;
    }
    if (constraints_repair(constraints, fixed, point)) {
        assert(constraints_hold(constraints, point));
        for (int i = 0; i < setup->space.count; i++)
            assert(!param_applies(&setup->space, i, point) ||
                   param_contains(&setup->space.params[i], point[i]));
    }
    constraints_free(constraints);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    Setup setup = {0};
    for (char *rest = text; rest;)
        read_line(&setup, strsep(&rest, "\n"));
    if (setup.constraint_count)
        check_repair(&setup);
    setup_free(&setup);
    free(text);
    return 0;
}
