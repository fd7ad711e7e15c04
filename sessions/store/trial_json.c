#include "sessions/store/trial_json.h"

#include "models/support/memory.h"

#include <jansson.h>
#include <math.h>

static char *const STATES[VALUE_STATE_COUNT] = {
    [VALUE_PLAIN] = "plain",
    [VALUE_FAILED] = "failed",
};

/* Makes the object on first use. */
static void put(json_t **object, const char *key, json_t *value) {
    if (!value)
        return;
    *object = *object ? *object : json_object();
    json_object_set_new(*object, key, value);
}

static json_t *pack_point(const Space *space, const double *point) {
    json_t *object = json_object();
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (!isnan(point[i]))
            put(&object, param->name,
                param->kind == PARAM_CATEGORY ? json_string(param->levels[(int)point[i]].label)
                                              : json_real(point[i]));
    }
    return object;
}

char *trial_details_to_json(const Setup *setup, const Trial *trial) {
    json_t *root = NULL, *labels = NULL, *states = NULL;
    for (int i = 0; i < trial->label_count; i++)
        put(&labels, trial->labels[i].name, json_string(trial->labels[i].text));
    for (int i = 0; i < setup->outcome_count; i++)
        if (trial->states[i] != VALUE_PLAIN)
            put(&states, setup->outcomes[i].name, json_string(STATES[trial->states[i]]));
    put(&root, "planned", trial->planned ? pack_point(&setup->space, trial->planned) : NULL);
    put(&root, "labels", labels);
    put(&root, "states", states);
    put(&root, "queued", trial->queued ? json_true() : NULL);
    put(&root, "no_checkpoint", trial->no_checkpoint ? json_true() : NULL);
    char *text = root ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

static bool unpack_point(const json_t *object, const Space *space, double *point) {
    size_t found = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        const json_t *value = json_object_get(object, param->name);
        point[i] = NAN;
        if (param->kind == PARAM_CATEGORY && json_is_string(value))
            point[i] = param_find_label(param, json_string_value(value));
        else if (param->kind != PARAM_CATEGORY && json_is_number(value))
            point[i] = json_number_value(value);
        found += !isnan(point[i]);
    }
    return json_is_object(object) && found == json_object_size(object);
}

static bool unpack_states(const json_t *object, const Setup *setup, Trial *trial) {
    size_t found = 0;
    for (int i = 0; i < setup->outcome_count; i++) {
        const char *name = json_string_value(json_object_get(object, setup->outcomes[i].name));
        int state = name ? name_find(STATES, sizeof *STATES, VALUE_STATE_COUNT, name) : -1;
        trial->states[i] = state < 0 ? VALUE_PLAIN : state;
        found += state >= 0;
    }
    return json_is_object(object) && found == json_object_size(object);
}

static bool unpack_labels(json_t *object, Trial *trial) {
    const char *name;
    json_t *text;
    json_object_foreach(object, name, text) {
        if (!json_is_string(text))
            return false;
        APPEND(trial->labels, trial->label_count,
               (TrialLabel){duplicate_text(name), duplicate_text(json_string_value(text))});
    }
    return json_is_object(object);
}

bool trial_details_from_json(const char *text, const Setup *setup, Trial *trial) {
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    json_t *planned = NULL, *labels = NULL, *states = NULL;
    int queued = 0, no_checkpoint = 0;
    bool ok = !json_unpack(root, "{s?o s?o s?o s?b s?b !}", "planned", &planned, "labels", &labels,
                           "states", &states, "queued", &queued, "no_checkpoint", &no_checkpoint);
    trial->queued = queued;
    trial->no_checkpoint = no_checkpoint;
    trial->planned = planned ? allocate(setup->space.count, sizeof(double)) : NULL;
    ok = ok && (!planned || unpack_point(planned, &setup->space, trial->planned)) &&
         (!labels || unpack_labels(labels, trial)) &&
         (!states || unpack_states(states, setup, trial));
    json_decref(root);
    return ok;
}
