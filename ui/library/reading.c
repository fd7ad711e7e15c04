/* What the host can read of a study. */
#include "models/support/memory.h"
#include "ui/library/call.h"
#include "ui/options/question.h"
#include "ui/present/best_json.h"

#include <math.h>
#include <stdlib.h>

static const Param *find_setting(Call *call, int number, const char *name, double *value) {
    const Trial *trial = call_needs(call, name, "the name") ? call_trial(call, number) : NULL;
    const Space *space = &session_study(call->session)->setup.space;
    int index = trial ? space_find(space, name, &call->error) : -1;
    if (index < 0)
        return NULL;
    *value = trial->point[index];
    return &space->params[index];
}

cairn_status cairn_number(cairn_study *study, int trial, const char *name, double *value) {
    Call call;
    double found = NAN;
    const Param *param =
        call_begin_on(&call, study, NULL, NULL) && call_needs(&call, value, "the value")
            ? find_setting(&call, trial, name, &found)
            : NULL;
    bool ok = param && (param->kind != PARAM_CATEGORY ||
                        fail_usage(&call.error, "%s is a category, so read it as text", name));
    if (value)
        *value = ok ? found : NAN;
    return call_end(&call, ok);
}

cairn_status cairn_text(cairn_study *study, int trial, const char *name, char **text) {
    Call call;
    double value;
    const Param *param =
        call_begin_on(&call, study, NULL, NULL) && call_needs(&call, text, "the text")
            ? find_setting(&call, trial, name, &value)
            : NULL;
    if (text)
        *text = param ? duplicate_text(param_write(param, value, &(Numeral){0})) : NULL;
    return call_end(&call, param);
}

static int stint_end(const Trial *trial) {
    return trial->status == TRIAL_PENDING ? trial->to_epoch : trial->epochs_run;
}

cairn_status cairn_epochs(cairn_study *study, int trial, int *from_epoch, int *to_epoch) {
    Call call;
    bool ok = call_begin_on(&call, study, NULL, NULL);
    Trial whole = {.status = TRIAL_PENDING,
                   .to_epoch = ok ? session_study(call.session)->setup.epochs : 0};
    const Trial *found = !ok ? NULL : trial ? call_trial(&call, trial) : &whole;
    if (from_epoch)
        *from_epoch = found ? found->epochs_run : 0;
    if (to_epoch)
        *to_epoch = found ? stint_end(found) : 0;
    return call_end(&call, found);
}

static JsonWriter text_begin(char **text, size_t *size) {
    JsonWriter json = json_begin(open_memstream(text, size));
    json.typed = true;
    return json;
}

static void text_end(JsonWriter *json) {
    json_end(json);
    fclose(json->out);
}

cairn_status cairn_best(cairn_study *study, const char *const *words, char **json) {
    static const Option OPTIONS[] = {{.name = "fix", .value = "NAME=VALUE"}, {0}};
    static const Command BEST = {
        .name = "best", .usage = "FILE [--fix NAME=VALUE]", .options = OPTIONS};
    Call call;
    if (json)
        *json = NULL;
    Study *copy = call_begin_on(&call, study, &BEST, words) &&
                          call_needs(&call, json, "the text") &&
                          session_refresh(call.session, NULL, &call.error)
                      ? argument_study(call.session, &call.arguments, &call.error)
                      : NULL;
    if (!copy)
        return call_end(&call, false);
    Model *model = model_fit(copy);
    Findings findings = findings_best(model, 0);
    size_t size;
    JsonWriter writer = text_begin(json, &size);
    json_put_best(&writer, copy, &findings);
    text_end(&writer);
    findings_free(&findings);
    model_free(model);
    study_free(copy);
    return call_end(&call, true);
}

static void put_curves(JsonWriter *json, const Setup *setup, const Trial *trial) {
    json_open_object(json, "curves");
    for (int i = 0; setup->epochs && i < setup->outcome_count; i++) {
        OutcomeCurve curve = trial_curve(trial, i);
        json_open_array(json, setup->outcomes[i].name);
        for (int k = 0; k < curve.count; k++) {
            json_open_array(json, NULL);
            json_put_number(json, NULL, curve.points[k].epoch);
            json_put_real(json, NULL, curve.points[k].value);
            json_close(json);
        }
        json_close(json);
    }
    json_close(json);
}

static void put_trial(JsonWriter *json, const Setup *setup, const Trial *trial) {
    json_open_object(json, NULL);
    json_put_number(json, "trial", trial->id);
    json_put_text(json, "status", trial_status_name(trial->status));
    json_put_point(json, "params", &setup->space, trial->point);
    json_put_results(json, "values", setup, trial);
    json_put_number(json, "from_epoch", trial->epochs_run);
    json_put_number(json, "to_epoch", stint_end(trial));
    put_curves(json, setup, trial);
    json_put_labels(json, trial);
    json_put_bool(json, "excluded", trial->excluded);
    json_put_real(json, "seconds", trial->seconds);
    json_put_text(json, "why", trial->reason);
    json_put_text(json, "note", trial->note);
    json_close(json);
}

cairn_status cairn_trials(cairn_study *study, int trial, char **json) {
    Call call;
    if (json)
        *json = NULL;
    const Trial *only = NULL;
    if (!call_begin_on(&call, study, NULL, NULL) || !call_needs(&call, json, "the text") ||
        !(trial ? (only = call_trial(&call, trial)) != NULL
                : session_refresh(call.session, NULL, &call.error)))
        return call_end(&call, false);
    const Study *now = session_study(call.session);
    size_t size;
    JsonWriter writer = text_begin(json, &size);
    json_open_array(&writer, "trials");
    for (int i = 0; i < (only ? 1 : now->count); i++)
        put_trial(&writer, &now->setup, only ?: &now->trials[i]);
    text_end(&writer);
    return call_end(&call, true);
}
