#include "sessions/store/setup_json.h"

#include "models/support/memory.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char *const KINDS[] = {"range", "ordered", "category"};
static char *const GOALS[] = {"maximize", "minimize", "target", "bound"};

/* NULL, for an absent key, if there are no numbers. */
static json_t *pack_numbers(const double *numbers, int count) {
    json_t *array = numbers && count ? json_array() : NULL;
    for (int i = 0; array && i < count; i++)
        json_array_append_new(array, json_real(numbers[i]));
    return array;
}

/* json_real() gives NULL for an infinite bound or a missing backfill, and "o*" omits the key. */
static json_t *pack_param(const Param *param) {
    json_t *levels = param->kind == PARAM_CATEGORY ? json_array() : NULL;
    for (int i = 0; levels && i < param->count; i++) {
        const Level *level = &param->levels[i];
        json_array_append_new(levels,
                              json_pack("{ss sb so*}", "label", level->label, "retired",
                                        level->retired, "descriptors",
                                        pack_numbers(level->descriptors, param->descriptor_count)));
    }
    return json_pack(
        "{ss ss sf sf sf sb so* so* si si so* so*}", "name", param->name, "kind",
        KINDS[param->kind], "low", param->low, "high", param->high, "step", param->step, "log",
        param->log, "numbers", pack_numbers(param->numbers, param->count), "levels", levels,
        "descriptors", param->descriptor_count, "parent", param->parent, "when",
        pack_numbers(param->when, param->when_count), "backfill", json_real(param->backfill));
}

static json_t *pack_outcome(const Outcome *outcome) {
    return json_pack("{ss ss sf so* so*}", "name", outcome->name, "goal", GOALS[outcome->goal],
                     "target", outcome->target, "low", json_real(outcome->low), "high",
                     json_real(outcome->high));
}

char *setup_to_json(const Setup *setup) {
    json_t *params = json_array(), *outcomes = json_array(), *constraints = json_array();
    int failures = 0;
    for (int i = 0; i < setup->space.count; i++)
        failures |= json_array_append_new(params, pack_param(&setup->space.params[i]));
    for (int i = 0; i < setup->outcome_count; i++)
        failures |= json_array_append_new(outcomes, pack_outcome(&setup->outcomes[i]));
    for (int i = 0; i < setup->constraint_count; i++)
        failures |= json_array_append_new(constraints, json_string(setup->constraints[i]));
    char seed[24]; /* as text, since JSON integers stop at 2^63 */
    snprintf(seed, sizeof seed, "%" PRIu64, setup->seed);
    json_t *root =
        json_pack("{so so so si sb ss ss ss* sf}", "params", params, "outcomes", outcomes,
                  "constraints", constraints, "epochs", setup->epochs, "last_epoch",
                  setup->last_epoch, "acquisition", acquisition_name(setup->acquisition), "seed",
                  seed, "problem", setup->problem, "noise", setup->noise);
    char *text = failures ? NULL : json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

/* An absent array gives NULL and no numbers. */
static bool unpack_numbers(const json_t *array, double **numbers, int *count) {
    *count = json_array_size(array);
    *numbers = *count ? allocate(*count, sizeof **numbers) : NULL;
    for (int i = 0; i < *count; i++) {
        if (!json_is_number(json_array_get(array, i)))
            return false;
        (*numbers)[i] = json_number_value(json_array_get(array, i));
    }
    return true;
}

static bool unpack_levels(const json_t *levels, Param *param) {
    param->count = json_array_size(levels);
    param->levels = allocate(param->count, sizeof *param->levels);
    for (int i = 0; i < param->count; i++) {
        const char *label;
        int retired, count;
        json_t *descriptors = NULL;
        if (json_unpack(json_array_get(levels, i), "{ss sb s?o}", "label", &label, "retired",
                        &retired, "descriptors", &descriptors))
            return false;
        param->levels[i] = (Level){duplicate_text(label), retired};
        if (!unpack_numbers(descriptors, &param->levels[i].descriptors, &count) ||
            (count && count != param->descriptor_count))
            return false;
    }
    return true;
}

static bool unpack_param(json_t *object, Param *param) {
    const char *name, *kind_name;
    int log;
    json_t *numbers = NULL, *levels = NULL, *when = NULL;
    param->backfill = NAN;
    if (json_unpack(object, "{ss ss sF sF sF sb s?o s?o si si s?o s?F}", "name", &name, "kind",
                    &kind_name, "low", &param->low, "high", &param->high, "step", &param->step,
                    "log", &log, "numbers", &numbers, "levels", &levels, "descriptors",
                    &param->descriptor_count, "parent", &param->parent, "when", &when, "backfill",
                    &param->backfill))
        return false;
    int kind = name_find(KINDS, sizeof *KINDS, COUNT_OF(KINDS), kind_name);
    param->name = duplicate_text(name);
    param->kind = kind;
    param->log = log;
    if (kind < 0 || param->descriptor_count < 0 ||
        !unpack_numbers(when, &param->when, &param->when_count))
        return false;
    return kind == PARAM_CATEGORY ? unpack_levels(levels, param)
                                  : !param->descriptor_count &&
                                        unpack_numbers(numbers, &param->numbers, &param->count);
}

static bool unpack_outcome(json_t *object, Outcome *outcome) {
    const char *name, *goal_name;
    *outcome = (Outcome){.low = -INFINITY, .high = INFINITY};
    if (json_unpack(object, "{ss ss sF s?F s?F}", "name", &name, "goal", &goal_name, "target",
                    &outcome->target, "low", &outcome->low, "high", &outcome->high))
        return false;
    int goal = name_find(GOALS, sizeof *GOALS, COUNT_OF(GOALS), goal_name);
    outcome->name = duplicate_text(name);
    outcome->goal = goal;
    return goal >= 0;
}

static bool unpack_setup(json_t *root, Setup *setup) {
    json_t *params, *outcomes, *constraints, *item;
    const char *acquisition, *seed, *problem = NULL;
    int last_epoch;
    size_t i;
    Error ignored;
    if (json_unpack(root, "{so so so si sb ss ss s?s sF}", "params", &params, "outcomes", &outcomes,
                    "constraints", &constraints, "epochs", &setup->epochs, "last_epoch",
                    &last_epoch, "acquisition", &acquisition, "seed", &seed, "problem", &problem,
                    "noise", &setup->noise) ||
        json_array_size(params) > MAX_PARAMS || json_array_size(outcomes) > MAX_OUTCOMES)
        return false;
    setup->last_epoch = last_epoch;
    setup->seed = strtoull(seed, NULL, 10);
    setup->problem = duplicate_text(problem);
    setup->space.params = allocate(json_array_size(params), sizeof(Param));
    json_array_foreach(params, i, item) {
        if (!unpack_param(item, &setup->space.params[setup->space.count++]))
            return false;
    }
    json_array_foreach(outcomes, i, item) {
        if (!unpack_outcome(item, &setup->outcomes[setup->outcome_count++]))
            return false;
    }
    json_array_foreach(constraints, i, item) {
        if (!json_is_string(item) ||
            !setup_add_constraint(setup, json_string_value(item), &ignored))
            return false;
    }
    return acquisition_parse(acquisition, &setup->acquisition, &ignored);
}

bool setup_from_json(const char *text, Setup *setup) {
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    bool ok = root && unpack_setup(root, setup);
    json_decref(root);
    return ok;
}
