#include "ui/present/encoded.h"

#include "core/surrogate/encoding.h"
#include "models/support/memory.h"
#include "ui/present/json.h"

#include <stdlib.h>

static void put_run(JsonWriter *json, const Setup *setup, const Encoding *encoding,
                    const Trial *trial) {
    double *x = allocate(encoding->width, sizeof *x);
    encode(encoding, trial->point, 1, x);
    json_open_object(json, NULL);
    json_put_text(json, "status", trial_status_name(trial->status));
    json_open_array(json, "x");
    for (int i = 0; i < encoding->width; i++)
        json_put_number(json, NULL, x[i]);
    json_close(json);
    json_open_array(json, "curve");
    for (int i = 0; i < trial->curve_count; i++) {
        json_open_array(json, NULL);
        json_put_number(json, NULL, trial->curve[i].epoch);
        json_put_number(json, NULL, outcome_merit(&setup->outcomes[0], trial->curve[i].value));
        json_close(json);
    }
    json_close(json);
    json_close(json);
    free(x);
}

void encoded_write(const Study *study, FILE *out) {
    Encoding *encoding = encoding_of_setup(&study->setup, &(Observations){0}, NULL, 0);
    JsonWriter json = json_begin(out);
    json_put_number(&json, "epochs", study->setup.epochs);
    json_open_array(&json, "runs");
    for (int i = 0; i < study->count; i++)
        if (!study->trials[i].excluded)
            put_run(&json, &study->setup, encoding, &study->trials[i]);
    json_end(&json);
    encoding_free(encoding);
}
