/* Writes JSON, a document to a line. It places the commas and brackets itself, and any text or
 * number gives a valid value. It is not jansson because that prints 8.3 as 8.3000000000000007.
 *
 *     JsonWriter json = json_begin(stdout);
 *     json_put_number(&json, "trial", 7);
 *     json_open_array(&json, "curve");
 *     json_put_number(&json, NULL, 0.5);
 *     json_end(&json);                         {"trial":7,"curve":[0.5]}
 */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    int depth;
    char closers[16]; /* of each open object or array */
    bool has_items;   /* the innermost of them does */
    /* For a language with types. A quantity that may have a fraction always shows one, as in 3.0;
     * and a level such as true, None or 16 is a boolean, null or a number instead of text. */
    bool typed;
} JsonWriter;

/* A document is an object. Ending it closes all that is still open, and the line. */
JsonWriter json_begin(FILE *out);
void json_end(JsonWriter *json);

/* Inside an array, `key` is NULL. */
void json_open_object(JsonWriter *json, const char *key);
void json_open_array(JsonWriter *json, const char *key);
void json_close(JsonWriter *json);

/* NULL gives null, and a byte that is not UTF-8 gives U+FFFD. */
void json_put_text(JsonWriter *json, const char *key, const char *text);
/* The shortest exact form; null unless it is finite. */
void json_put_number(JsonWriter *json, const char *key, double value);
/* The same for a measurement or an estimate, which is no count even where it is whole. */
void json_put_real(JsonWriter *json, const char *key, double value);
void json_put_bool(JsonWriter *json, const char *key, bool value);
/* {"temp":61.5,"solvent":"THF"}, without the parameters that do not apply. */
void json_put_point(JsonWriter *json, const char *key, const Space *space, const double *point);
/* {"yield":81.2,"cost":3}, from values[outcome_count]. */
void json_put_values(JsonWriter *json, const char *key, const Setup *setup, const double *values);
/* The same, from trial_result(). */
void json_put_results(JsonWriter *json, const char *key, const Setup *setup, const Trial *trial);
/* "labels":{"ELN":"AB-107"} and "awaited":["impurity"], each only if the trial has any. */
void json_put_labels(JsonWriter *json, const Trial *trial);
void json_put_awaited(JsonWriter *json, const Setup *setup, const Trial *trial);
/* "context":{"humidity":78}, the one at hand, only if the study has a context. */
void json_put_context(JsonWriter *json, const Space *space);
