#include "sessions/actions/promote.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/actions/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The name of the label that each new column takes over, or NULL. Borrowed from the old setup. */
typedef struct {
    const char *params[MAX_PARAMS], *outcomes[MAX_OUTCOMES];
    int count;
} Promotions;

static const char *take_label(const Setup *old, Setup *setup, const char *name,
                              Promotions *promotions) {
    int index = quantity_find(old->labels, sizeof(char *), old->label_count, name);
    int place = index < 0 ? -1
                          : name_find(setup->labels, sizeof(char *), setup->label_count,
                                      old->labels[index]);
    if (place < 0)
        return NULL;
    free(setup->labels[place]);
    memmove(&setup->labels[place], &setup->labels[place + 1],
            (--setup->label_count - place) * sizeof(char *));
    promotions->count++;
    return old->labels[index];
}

/* Twice, as lots named 1, 2 and 2b are all labels once one is. What is left over is refused later.
 */
static void add_levels(const Study *study, const char *label, Param *param) {
    for (int pass = 0; pass < 2; pass++)
        for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
            if (trial_label(trial, label))
                context_admit(param, trial_label(trial, label), isnan(param->backfill),
                              &(Error){0});
}

static bool fail_at(const Trial *trial, const char *label, Error *error) {
    error_prefix(error, "the label %.200s of trial %d", label, trial->id);
    return advise(error, REMEDY_EDIT, "to correct it", "%d %s=VALUE", trial->id, label);
}

static bool move_value(const Setup *setup, int outcome, const char *text, Trial *trial,
                       Error *error) {
    double values[MAX_OUTCOMES], value;
    if (!entry_value(text, &value, error) ||
        !outcome_check_value(&setup->outcomes[outcome], value, error))
        return false;
    if (setup->epochs) {
        trial_set_curve_value(trial, outcome, trial->epochs_run, isfinite(value) ? value : NAN);
        return true;
    }
    trial_results(setup, trial, values);
    values[outcome] = isfinite(value) ? value : INFINITY;
    trial_finish(setup, trial, values);
    return true;
}

static bool move_labels(const Setup *setup, const Promotions *promotions, Trial *trial,
                        Error *error) {
    for (int i = 0; i < setup->space.count; i++) {
        const char *label = promotions->params[i], *text = label ? trial_label(trial, label) : NULL;
        if (!text)
            continue;
        if (!param_read(&setup->space.params[i], text, &trial->point[i], error))
            return fail_at(trial, label, error);
        if (trial->planned)
            trial->planned[i] = trial->point[i];
        trial_set_label(trial, label, NULL);
    }
    point_conform(&setup->space, trial->point);
    for (int i = 0; i < setup->outcome_count; i++) {
        const char *label = promotions->outcomes[i],
                   *text = label ? trial_label(trial, label) : NULL;
        if (!text || (setup->epochs ? !trial->epochs_run : !trial_takes_values(setup, trial)))
            continue;
        if (!outcome_is_computed(&setup->outcomes[i]) && !move_value(setup, i, text, trial, error))
            return fail_at(trial, label, error);
        trial_set_label(trial, label, NULL);
    }
    return true;
}

bool change_promote_labels(Change *change, const Study *study, Error *error) {
    Setup *setup = change_setup(change);
    Promotions promotions = {0};
    for (int i = study->setup.space.count; i < setup->space.count; i++) {
        Param *param = &setup->space.params[i];
        promotions.params[i] = take_label(&study->setup, setup, param->name, &promotions);
        if (promotions.params[i] && param->context)
            add_levels(study, promotions.params[i], param);
    }
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->outcomes[i].number)
            promotions.outcomes[i] =
                take_label(&study->setup, setup, setup->outcomes[i].name, &promotions);
    if (!promotions.count)
        return true;
    change_reshape(change);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (trial->label_count &&
            !move_labels(setup, &promotions, change_trial(change, trial->id, error), error))
            return false;
    return true;
}
