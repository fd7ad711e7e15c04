#include "tests/support/support.h"

#include "sessions/store/setup_json.h"

#include <criterion/criterion.h>
#include <stdio.h>

Setup setup_of(Words specs, int epochs) {
    Setup setup = {.seed = 1, .epochs = epochs};
    Error error;
    for (int i = 0; i < specs.count; i++)
        cr_assert(setup_put_spec(&setup, specs.items[i], NULL, &error), "%s", error.message);
    cr_assert(setup_add_outcome(&setup, GOAL_MAXIMIZE, "y", &error), "%s", error.message);
    return setup;
}

Session *session_of(const char *name, Words specs, int epochs) {
    Setup setup = setup_of(specs, epochs);
    Error error;
    Session *session = session_create(name ? temp_path(name) : NULL, &setup, NULL, 0, &error);
    cr_assert(session, "%s", error.message);
    setup_free(&setup);
    return session;
}

static void write_numbers(FILE *out, const char *title, const double *numbers, int count) {
    fputs(numbers && count ? title : "", out);
    for (int i = 0; numbers && i < count; i++)
        fprintf(out, " %s", number_exact(numbers[i]).text);
}

static void write_trial_text(FILE *out, const Setup *setup, const Trial *trial) {
    fprintf(out, "\ntrial %d %s%s", trial->id, trial_status_name(trial->status),
            trial->excluded ? " excluded" : "");
    write_numbers(out, " at", trial->point, setup->space.count);
    write_numbers(out, " planned", trial->planned, setup->space.count);
    write_numbers(out, " values", trial->values, setup->outcome_count);
    fprintf(out, " epochs %d/%d/%d", trial->epochs_run, trial->to_epoch, trial->epochs_spent);
    for (int i = 0; i < trial->curve_count; i++)
        fprintf(out, " %d:%s", trial->curve[i].epoch, number_exact(trial->curve[i].value).text);
    fprintf(out, " note '%s' reason '%s'", trial->note ? trial->note : "",
            trial->reason ? trial->reason : "");
}

const char *study_text(const Study *study) {
    const Setup *setup = &study->setup;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(until_end(setup_to_json(setup)), out);
    write_numbers(out, "\ncandidates", setup->candidates,
                  setup->candidate_count * setup->space.count);
    for (int i = 0; i < study->count; i++)
        write_trial_text(out, setup, &study->trials[i]);
    for (int i = 0; i < study->stint_count; i++) {
        const Stint *stint = &study->stints[i];
        fprintf(out, "\nstint %d %d..%d '%s'", stint->trial, stint->from_epoch, stint->to_epoch,
                stint->reason ? stint->reason : "");
    }
    fputc('\n', out);
    fclose(out);
    return until_end(text);
}
