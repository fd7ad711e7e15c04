#include "sessions/store/setup_json.h"

#include "core/space/spec.h"
#include "models/support/memory.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *const KINDS[] = {
    [PARAM_RANGE] = "range", [PARAM_ORDERED] = "ordered", [PARAM_CATEGORY] = "category"};
static char *const GOALS[] = {[GOAL_MAXIMIZE] = "maximize",
                              [GOAL_MINIMIZE] = "minimize",
                              [GOAL_TARGET] = "target",
                              [GOAL_BOUND] = "bound"};

/* NULL, for an absent key, if there are no numbers. */
static json_t *pack_numbers(const double *numbers, int count) {
    json_t *array = numbers && count ? json_array() : NULL;
    for (int i = 0; array && i < count; i++)
        json_array_append_new(array, json_real(numbers[i]));
    return array;
}

/* Leaves a null in the array, which then cannot be read, if the item could not be made. */
static void append(json_t *array, json_t *item) {
    json_array_append_new(array, item ? item : json_null());
}

static json_t *pack_texts(char *const *texts, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        append(array, json_string(texts[i]));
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
        "{ss ss so* so* sf sb so* so* si si so* so* so* so*}", "name", param->name, "kind",
        KINDS[param->kind], "low", json_real(param->widened ? param->stated_low : param->low),
        "high", json_real(param->widened ? param->stated_high : param->high), "step", param->step,
        "log", param->log, "numbers", pack_numbers(param->numbers, param->count), "levels", levels,
        "descriptors", param->descriptor_count, "parent", param->parent, "when",
        pack_numbers(param->when, param->when_count), "backfill", json_real(param->backfill),
        "context", param->context ? json_true() : NULL, "descriptor_names",
        param->descriptor_names ? pack_texts(param->descriptor_names, param->descriptor_count)
                                : NULL);
}

static json_t *real_if(bool given, double value) {
    return given ? json_real(value) : NULL;
}

static json_t *pack_outcome(const Outcome *outcome) {
    return json_pack("{ss ss sf so* so* so* ss* so* so* so*}", "name", outcome->name, "goal",
                     GOALS[outcome->goal], "target", outcome->target, "target_end",
                     real_if(outcome->has_range, outcome->target_end), "low",
                     json_real(outcome->low), "high", json_real(outcome->high), "formula",
                     outcome->formula, "least", real_if(outcome->has_limits, outcome->least),
                     "most", real_if(outcome->has_limits, outcome->most), "known_noise",
                     real_if(outcome->has_noise, outcome->noise));
}

char *setup_to_json(const Setup *setup) {
    json_t *params = json_array(), *outcomes = json_array();
    json_t *hunches = setup->hunch_count ? json_array() : NULL;
    for (int i = 0; i < setup->space.count; i++)
        append(params, pack_param(&setup->space.params[i]));
    /* In the order of their numbers. Those that have none yet come last. */
    for (int number = 1; number <= MAX_OUTCOMES + 1; number++)
        for (int i = 0; i < setup->outcome_count; i++)
            if (setup->outcomes[i].number == number % (MAX_OUTCOMES + 1))
                append(outcomes, pack_outcome(&setup->outcomes[i]));
    for (const Hunch *hunch = setup->hunches;
         hunches && hunch < setup->hunches + setup->hunch_count; hunch++)
        append(hunches, json_pack("{si sf sf}", "param", hunch->param, "low", hunch->low, "high",
                                  hunch->high));
    char seed[24]; /* as text, since JSON integers stop at 2^63 */
    snprintf(seed, sizeof seed, "%" PRIu64, setup->seed);
    json_t *root =
        json_pack("{so so so si sb ss ss ss* sf so* so*}", "params", params, "outcomes", outcomes,
                  "constraints", pack_texts(setup->constraints, setup->constraint_count), "epochs",
                  setup->epochs, "last_epoch", setup->last_epoch, "acquisition",
                  acquisition_name(setup->acquisition), "seed", seed, "problem", setup->problem,
                  "noise", setup->noise, "labels",
                  setup->label_count ? pack_texts(setup->labels, setup->label_count) : NULL,
                  "hunches", hunches);
    char *text = json_dumps(root, JSON_COMPACT);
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

static bool unpack_texts(const json_t *array, char ***texts, int *count) {
    *texts = allocate(json_array_size(array), sizeof **texts);
    for (; *count < (int)json_array_size(array); ++*count)
        if (!((*texts)[*count] = duplicate_text(json_string_value(json_array_get(array, *count)))))
            return false;
    return !array || json_is_array(array);
}

static bool unpack_descriptor_names(const json_t *array, Param *param) {
    char **names = NULL;
    int count = 0;
    bool ok = !array || (unpack_texts(array, &names, &count) && count == param->descriptor_count);
    if (ok)
        param_name_descriptors(param, names);
    list_free(names, count);
    return ok;
}

static bool unpack_levels(const json_t *levels, Param *param) {
    param->count = json_array_size(levels);
    param->levels = allocate(param->count, sizeof *param->levels);
    for (int i = 0; i < param->count; i++) {
        const char *label;
        int retired, count;
        json_t *descriptors = NULL;
        if (json_unpack(json_array_get(levels, i), "{ss sb s?o !}", "label", &label, "retired",
                        &retired, "descriptors", &descriptors))
            return false;
        param->levels[i] = (Level){.label = duplicate_text(label), .retired = retired};
        if (!unpack_numbers(descriptors, &param->levels[i].descriptors, &count) ||
            (count && count != param->descriptor_count))
            return false;
    }
    return true;
}

static bool unpack_param(json_t *object, Param *param) {
    const char *name, *kind_name;
    int log, context = 0;
    json_t *numbers = NULL, *levels = NULL, *when = NULL, *names = NULL;
    *param = (Param){.low = -INFINITY, .high = INFINITY, .backfill = NAN, .now = NAN};
    if (json_unpack(object, "{ss ss s?F s?F sF sb s?o s?o si si s?o s?F s?b s?o !}", "name", &name,
                    "kind", &kind_name, "low", &param->low, "high", &param->high, "step",
                    &param->step, "log", &log, "numbers", &numbers, "levels", &levels,
                    "descriptors", &param->descriptor_count, "parent", &param->parent, "when",
                    &when, "backfill", &param->backfill, "context", &context, "descriptor_names",
                    &names))
        return false;
    int kind = name_find(KINDS, sizeof *KINDS, COUNT_OF(KINDS), kind_name);
    param->name = duplicate_text(name);
    param->kind = kind;
    param->log = log;
    param->context = context;
    if (kind < 0 || param->descriptor_count < 0 || !unpack_descriptor_names(names, param) ||
        !unpack_numbers(when, &param->when, &param->when_count))
        return false;
    return kind == PARAM_CATEGORY ? unpack_levels(levels, param)
                                  : !param->descriptor_count &&
                                        unpack_numbers(numbers, &param->numbers, &param->count);
}

static bool unpack_outcome(json_t *object, Outcome *outcome) {
    const char *name, *goal_name, *formula = NULL;
    *outcome = (Outcome){.low = -INFINITY, .high = INFINITY, .least = -INFINITY, .most = INFINITY};
    if (json_unpack(object, "{ss ss sF s?F s?F s?F s?s s?F s?F s?F !}", "name", &name, "goal",
                    &goal_name, "target", &outcome->target, "target_end", &outcome->target_end,
                    "low", &outcome->low, "high", &outcome->high, "formula", &formula, "least",
                    &outcome->least, "most", &outcome->most, "known_noise", &outcome->noise))
        return false;
    int goal = name_find(GOALS, sizeof *GOALS, COUNT_OF(GOALS), goal_name);
    outcome->name = duplicate_text(name);
    outcome->formula = duplicate_text(formula);
    outcome->goal = goal;
    outcome->has_range = json_object_get(object, "target_end");
    outcome->has_limits = isfinite(outcome->least) || isfinite(outcome->most);
    outcome->has_noise = json_object_get(object, "known_noise");
    return goal >= 0;
}

/* The file has them in the order of their numbers, and a Setup has its objectives first. */
static bool unpack_outcomes(const json_t *array, Setup *setup) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        Outcome *last = &setup->outcomes[i], *place = &setup->outcomes[setup_objectives(setup)];
        setup->outcome_count++;
        if (!unpack_outcome(json_array_get(array, i), last))
            return false;
        last->number = setup->outcome_count;
        if (last->goal != GOAL_BOUND) {
            Outcome objective = *last;
            memmove(place + 1, place, (last - place) * sizeof *place);
            *place = objective;
        }
    }
    return true;
}

static bool unpack_hunches(const json_t *array, Setup *setup) {
    setup->hunches = allocate(json_array_size(array), sizeof(Hunch));
    for (size_t i = 0; i < json_array_size(array); i++) {
        Hunch *hunch = &setup->hunches[setup->hunch_count++];
        if (json_unpack(json_array_get(array, i), "{si sF sF !}", "param", &hunch->param, "low",
                        &hunch->low, "high", &hunch->high))
            return false;
    }
    return !array || json_is_array(array);
}

static bool unpack_setup(json_t *root, Setup *setup) {
    json_t *params, *outcomes, *constraints, *labels = NULL, *hunches = NULL, *item;
    const char *acquisition, *seed, *problem = NULL;
    int last_epoch;
    size_t i;
    if (json_unpack(root, "{so so so si sb ss ss s?s sF s?o s?o !}", "params", &params, "outcomes",
                    &outcomes, "constraints", &constraints, "epochs", &setup->epochs, "last_epoch",
                    &last_epoch, "acquisition", &acquisition, "seed", &seed, "problem", &problem,
                    "noise", &setup->noise, "labels", &labels, "hunches", &hunches) ||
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
    return unpack_outcomes(outcomes, setup) &&
           unpack_texts(constraints, &setup->constraints, &setup->constraint_count) &&
           unpack_texts(labels, &setup->labels, &setup->label_count) &&
           unpack_hunches(hunches, setup) &&
           acquisition_parse(acquisition, &setup->acquisition, &(Error){0});
}

bool setup_from_json(const char *text, Setup *setup) {
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    bool ok = root && unpack_setup(root, setup);
    json_decref(root);
    return ok;
}
