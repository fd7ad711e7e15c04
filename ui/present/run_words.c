#include "ui/present/run_words.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "ui/present/advice.h"

#include <math.h>
#include <stdlib.h>

Phrase seconds_phrase(double seconds) {
    return !seconds       ? (Phrase){0}
           : seconds < 60 ? phrase_of("%.*f s", (seconds < 1) + (seconds < 10), seconds)
                          : phrase_of("%s", duration_numeral(seconds).text);
}

Phrase spent_phrase(const Study *study, const RunProgress *progress, const char *between) {
    return progress->budget == NO_BUDGET ? phrase_of("%d %s", progress->spent, budget_unit(study))
                                         : phrase_of("%d%s%d %s", progress->spent, between,
                                                     progress->budget, budget_unit(study));
}

double study_seconds(const Study *study) {
    double seconds = 0;
    for (int i = 0; i < study->count; i++)
        seconds += study->trials[i].seconds;
    return seconds;
}

/* " with loss=0.41", or "" if that epoch has no value. */
static Phrase value_at_phrase(const Setup *setup, const Trial *trial, int epoch) {
    int at = first_not_below(trial->curve, trial->curve_count, sizeof(CurvePoint), epoch);
    return at < trial->curve_count && trial->curve[at].epoch == epoch
               ? phrase_of(", with %s=%s", setup->outcomes[0].name,
                           value_numeral(trial->curve[at].value).text)
               : (Phrase){0};
}

static void describe_checkpoint(const Setup *setup, const Trial *trial, int best,
                                Sentences *sentences) {
    int saved = trial->checkpoint_epoch;
    if (trial->checkpoint == CHECKPOINT_NONE)
        sentences_add(sentences, "Its folder holds no checkpoint.");
    else if (trial->checkpoint == CHECKPOINT_UNCERTAIN && saved)
        sentences_add(
            sentences,
            "Its checkpoint holds epoch %d, or a later one if the script saves as it goes.", saved);
    else if (trial->checkpoint == CHECKPOINT_UNCERTAIN)
        sentences_add(sentences,
                      "It has not exited by itself, so the epoch of its saved files is not known.");
    else if (trial->checkpoint == CHECKPOINT_SAVED)
        sentences_add(sentences, "Its checkpoint holds epoch %d%s.", saved,
                      saved == trial->epochs_run ? "" : value_at_phrase(setup, trial, saved).text);
    if (best != (trial->checkpoint == CHECKPOINT_SAVED ? saved : trial->epochs_run) &&
        trial->checkpoint != CHECKPOINT_UNKNOWN)
        sentences_add(sentences,
                      "The weights of epoch %d are gone, unless the script kept its best.", best);
}

void describe_ending(const Setup *setup, const Trial *trial, Sentences *sentences) {
    static const char *const VERBS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = "is so far", [TRIAL_DONE] = "finished",
        [TRIAL_FAILED] = "failed",     [TRIAL_DROPPED] = "was stopped",
        [TRIAL_FROZEN] = "is frozen",  [TRIAL_DIVERGED] = "diverged"};
    int best;
    if (!setup->epochs || isnan(trial_result(setup, trial, 0, &best)))
        return;
    sentences_add(
        sentences, "Trial %d %s at epoch %d of %d%s.", trial->id, VERBS[trial->status],
        trial->epochs_run, setup->epochs,
        best == trial->epochs_run ? "" : value_at_phrase(setup, trial, trial->epochs_run).text);
    describe_checkpoint(setup, trial, best, sentences);
}

static double to_milliseconds(double seconds) {
    return seconds ? round(1000 * seconds) / 1000 : NAN;
}

void json_put_timing(JsonWriter *json, const Study *study, const Trial *trial) {
    if (trial->queued)
        json_put_bool(json, "queued", true);
    if (!trial->seconds)
        return;
    json_put_real(json, "seconds", to_milliseconds(trial->seconds));
    if (!study->setup.epochs)
        return;
    json_open_array(json, "stints");
    for (const Stint *stint = study->stints; stint < study->stints + study->stint_count; stint++) {
        if (stint->trial != trial->id)
            continue;
        json_open_object(json, NULL);
        json_put_number(json, "from_epoch", stint->from_epoch);
        json_put_number(json, "to_epoch",
                        trial->status == TRIAL_PENDING ? stint->to_epoch
                                                       : fmin(stint->to_epoch, trial->epochs_run));
        json_put_real(json, "seconds", to_milliseconds(stint->seconds));
        json_close(json);
    }
    json_close(json);
}

void json_put_ending(JsonWriter *json, const Setup *setup, const Trial *trial) {
    if (!setup->epochs || !trial->curve_count)
        return;
    json_put_text(json, "status", trial_status_name(trial->status));
    json_put_number(json, "epochs_run", trial->epochs_run);
    json_open_object(json, "last");
    json_put_number(json, "epoch", trial->curve[trial->curve_count - 1].epoch);
    json_put_real(json, "value", trial->curve[trial->curve_count - 1].value);
    json_close(json);
    if (trial->checkpoint != CHECKPOINT_SAVED && trial->checkpoint != CHECKPOINT_UNCERTAIN) {
        json_put_text(json, "checkpoint", NULL);
        return;
    }
    json_open_object(json, "checkpoint");
    json_put_number(json, "epoch", trial->checkpoint_epoch ? (double)trial->checkpoint_epoch : NAN);
    json_put_bool(json, "certain", trial->checkpoint == CHECKPOINT_SAVED);
    json_close(json);
}

char *pasted_settings(const Space *space, const double *point, const char *prefix) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < space->count; i++) {
        if (isnan(point[i]))
            continue;
        fprintf(out, "%s%s", ftell(out) ? " " : "", prefix);
        put_shell_word(out, space->params[i].name);
        fputc('=', out);
        put_shell_word(out, param_write(&space->params[i], point[i], &(Numeral){0}));
    }
    fclose(out);
    return text;
}
