#include "tests/core/loop.h"

#include "core/domain/check.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

bool loop_setup(Setup *setup, const char *specs, const char *constraints, Error *error) {
    *setup = (Setup){.seed = 1};
    char *spec_list = duplicate_text(specs), *constraint_list = duplicate_text(constraints);
    bool ok = setup_add_outcome(setup, GOAL_MAXIMIZE, "y", error);
    for (char *rest = spec_list; ok && rest;)
        ok = setup_put_spec(setup, strsep(&rest, ";"), NULL, error);
    for (char *rest = constraint_list; ok && rest;)
        ok = setup_add_constraint(setup, strsep(&rest, ";"), error);
    free(spec_list);
    free(constraint_list);
    ok = ok && setup_check(setup, error);
    if (!ok)
        setup_free(setup);
    return ok;
}

Study *loop_study(const char *specs, const char *constraints) {
    Setup setup;
    Error error = {0};
    cr_assert(loop_setup(&setup, specs, constraints, &error), "%s", error.message);
    return study_new(&setup);
}

const char *loop_repeat(const char *pattern, const char *separator, int count) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < count; i++) {
        fputs(i ? separator : "", out);
        for (const char *at = pattern; *at; at++)
            *at == '#' ? fprintf(out, "%d", i) : fputc(*at, out);
    }
    fclose(out);
    return until_end(text);
}

int loop_ask(Study *study, Request request) {
    Proposals proposals;
    Error error = {0};
    if (!study_suggest(study, &request, &proposals, &error))
        cr_assert_eq(error.status, STATUS_EXHAUSTED, "%s", error.message);
    int count = proposals.count;
    for (int i = 0; i < count; i++)
        study_accept(study, &proposals.items[i]);
    proposals_free(&proposals);
    return count;
}

void loop_tell_all(Study *study, Objective *objective) {
    for (Trial *trial = study->trials; trial != study->trials + study->count; trial++)
        if (trial->status == TRIAL_PENDING) {
            objective(trial->point, trial->values);
            trial->status = isnan(trial->values[0]) ? TRIAL_FAILED : TRIAL_DONE;
        }
}

void loop_run(Study *study, Objective *objective, int steps) {
    for (int i = 0; i < steps; i++) {
        cr_assert_eq(loop_ask(study, (Request){0}), 1);
        loop_tell_all(study, objective);
    }
}

Trial *loop_add(Study *study, const double *point, double value) {
    Trial *trial = study_add(study, study->count + 1, point);
    trial->status = isnan(value) ? TRIAL_FAILED : TRIAL_DONE;
    trial->values[0] = value;
    return trial;
}

void loop_hill(const double *x, double *y) {
    *y = 1 - square(x[0] - 0.3) - 2 * square(x[1] - 0.6);
}

void loop_hill_and_sum(const double *x, double *y) {
    loop_hill(x, y);
    y[1] = x[0] + x[1];
}
