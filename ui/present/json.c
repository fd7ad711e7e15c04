#include "ui/present/json.h"

#include "core/domain/results.h"
#include "ui/present/printable.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static void write_text(FILE *out, const char *text) {
    fputc_unlocked('"', out);
    for (Character next; *text; text += next.length) {
        next = character_at(text);
        if (next.code == '"' || next.code == '\\')
            fputc_unlocked('\\', out);
        if (next.safe)
            fwrite_unlocked(text, 1, next.length, out);
        else
            fprintf(out, "\\u%04x", next.code);
    }
    fputc_unlocked('"', out);
}

/* Writes what goes before a value, and returns the stream to write the value to. */
static FILE *begin_item(JsonWriter *json, const char *key) {
    assert(json->depth > 0);
    if (json->has_items)
        fputc_unlocked(',', json->out);
    json->has_items = true;
    if (json->closers[json->depth - 1] == '}') {
        write_text(json->out, key ? key : "");
        fputc_unlocked(':', json->out);
    }
    return json->out;
}

static void open_brackets(JsonWriter *json, const char *key, const char pair[2]) {
    assert(json->depth < (int)sizeof json->closers);
    fputc_unlocked(pair[0], begin_item(json, key));
    json->closers[json->depth++] = pair[1];
    json->has_items = false;
}

JsonWriter json_begin(FILE *out) {
    fputc_unlocked('{', out);
    return (JsonWriter){.out = out, .depth = 1, .closers = "}"};
}

void json_end(JsonWriter *json) {
    while (json->depth)
        fputc_unlocked(json->closers[--json->depth], json->out);
    fputc_unlocked('\n', json->out);
}

void json_open_object(JsonWriter *json, const char *key) {
    open_brackets(json, key, "{}");
}

void json_open_array(JsonWriter *json, const char *key) {
    open_brackets(json, key, "[]");
}

void json_close(JsonWriter *json) {
    assert(json->depth > 1);
    fputc_unlocked(json->closers[--json->depth], json->out);
    json->has_items = true;
}

void json_put_text(JsonWriter *json, const char *key, const char *text) {
    if (text)
        write_text(begin_item(json, key), text);
    else
        fputs("null", begin_item(json, key));
}

void json_put_number(JsonWriter *json, const char *key, double value) {
    fputs(isfinite(value) ? number_exact(value).text : "null", begin_item(json, key));
}

void json_put_real(JsonWriter *json, const char *key, double value) {
    json_put_number(json, key, value);
    if (json->typed && isfinite(value) && !strpbrk(number_exact(value).text, ".e"))
        fputs(".0", json->out);
}

void json_put_bool(JsonWriter *json, const char *key, bool value) {
    fputs(value ? "true" : "false", begin_item(json, key));
}

/* The JSON that a level stands for, or NULL if it is only text. */
static const char *literal_of(const char *label, Numeral *numeral) {
    if (!strcasecmp(label, "true") || !strcasecmp(label, "false"))
        return strcasecmp(label, "true") ? "false" : "true";
    if (!strcmp(label, "None"))
        return "null";
    double value;
    if (!strchr("-0123456789", *label) || !number_parse(label, &value) || !isfinite(value))
        return NULL;
    /* 007 and 3.10 are codes, which a number would not give back. */
    *numeral = number_exact(value);
    size_t length = strlen(numeral->text);
    if (!strncmp(label, numeral->text, length) &&
        (!label[length] || (!strcmp(label + length, ".0") && !strpbrk(numeral->text, ".e"))))
        return label;
    return strstr(label, "e-") ? numeral->text : NULL;
}

static bool takes_whole_numbers(const Param *param) {
    bool whole = param->kind == PARAM_ORDERED ||
                 (param->step && !fmod(param->step, 1) && !fmod(param->low, 1));
    for (int i = 0; param->kind == PARAM_ORDERED && i < param->count; i++)
        whole = whole && !fmod(param->numbers[i], 1);
    return whole;
}

static void put_setting(JsonWriter *json, const Param *param, double value) {
    const char *label = param->kind == PARAM_CATEGORY ? param->levels[(int)value].label : NULL;
    Numeral numeral;
    const char *literal = label && json->typed ? literal_of(label, &numeral) : NULL;
    if (literal)
        fputs(literal, begin_item(json, param->name));
    else if (label)
        json_put_text(json, param->name, label);
    else if (json->typed && takes_whole_numbers(param) && !fmod(value, 1))
        fprintf(begin_item(json, param->name), "%.0f", value);
    else
        json_put_real(json, param->name, value);
}

void json_put_point(JsonWriter *json, const char *key, const Space *space, const double *point) {
    json_open_object(json, key);
    for (int i = 0; i < space->count; i++)
        if (!isnan(point[i]))
            put_setting(json, &space->params[i], point[i]);
    json_close(json);
}

void json_put_values(JsonWriter *json, const char *key, const Setup *setup, const double *values) {
    json_open_object(json, key);
    for (int i = 0; i < setup->outcome_count; i++)
        json_put_real(json, setup->outcomes[i].name, values[i]);
    json_close(json);
}

void json_put_results(JsonWriter *json, const char *key, const Setup *setup, const Trial *trial) {
    double values[MAX_OUTCOMES];
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = trial_result(setup, trial, i, NULL);
    json_put_values(json, key, setup, values);
}

void json_put_labels(JsonWriter *json, const Trial *trial) {
    if (!trial->label_count)
        return;
    json_open_object(json, "labels");
    for (int i = 0; i < trial->label_count; i++)
        json_put_text(json, trial->labels[i].name, trial->labels[i].text);
    json_close(json);
}

void json_put_awaited(JsonWriter *json, const Setup *setup, const Trial *trial) {
    int count = 0;
    for (int i = 0; i < setup->outcome_count; i++)
        if (result_awaited(setup, trial, i)) {
            if (!count++)
                json_open_array(json, "awaited");
            json_put_text(json, NULL, setup->outcomes[i].name);
        }
    if (count)
        json_close(json);
}

void json_put_context(JsonWriter *json, const Space *space) {
    double now[MAX_PARAMS];
    bool any = false;
    for (int i = 0; i < space->count; i++) {
        now[i] = space->params[i].context ? space->params[i].now : NAN;
        any |= space->params[i].context;
    }
    if (any)
        json_put_point(json, "context", space, now);
}
