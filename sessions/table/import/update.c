#include "sessions/table/import/update.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool note_says(const char *note, const char *part, bool whole) {
    char *left = duplicate_text(note ? note : ""), *right = duplicate_text(part ? part : "");
    char *all = format_text("; %s; ", text_trim(left)),
         *one = format_text("; %s; ", text_trim(right));
    bool says = whole ? !strcmp(all, one) : strstr(all, one) != NULL;
    free(left);
    free(right);
    free(all);
    free(one);
    return says;
}

void note_join(Trial *trial, const char *note) {
    char *before = trial->note;
    if (!note || note_says(before, note, false))
        return;
    trial->note = !before || !strncmp(note, before, strlen(before))
                      ? duplicate_text(note)
                      : format_text("%s; %s", before, note);
    free(before);
}

/* Keeps each stored setting that only a spreadsheet has changed or, unless the row corrects the
 * trial, that the row has as it was planned. */
static void take_settings(const Space *space, Trial *trial, const double *read, bool corrects) {
    double point[MAX_PARAMS];
    for (int i = 0; i < space->count; i++) {
        bool kept = same_number(read[i], trial->point[i]) ||
                    (!corrects && trial->planned && same_number(read[i], trial->planned[i]));
        point[i] = kept ? trial->point[i] : read[i];
    }
    trial_move(space, trial, point_is_whole(space, point) ? point : read);
}

static bool has_ended(const Trial *trial) {
    return trial->status != TRIAL_PENDING && trial->status != TRIAL_FROZEN;
}

static bool brings_results(const Setup *setup, const Trial *read, const Pairing *pairing) {
    const Trial *trial = pairing->trial;
    bool known = pairing->fate == FATE_KNOWN;
    if (!setup->epochs)
        return fills_gaps(setup, read, trial) ||
               (!known && read->status != TRIAL_PENDING && !same_results(setup, read, trial));
    return (!known && has_ended(read) && read->status != trial->status) ||
           (!pairing->former &&
            (read->epochs_run > trial->epochs_run || fills_gaps(setup, read, trial))) ||
           (pairing->fate == FATE_CORRECTS && !same_results(setup, read, trial));
}

static void take_curves(const Setup *setup, Trial *trial, const Trial *read) {
    /* Late values of the other outcomes do not bring a run back that had ended. */
    bool goes_on =
        read->epochs_run > trial->epochs_run ||
        (read->curve_count && read->epochs_run == trial->epochs_run &&
         (shared_epochs(read, trial) < 0 || !trial->curve_count ||
          read->curve[read->curve_count - 1].epoch > trial->curve[trial->curve_count - 1].epoch));
    for (int outcome = 0; outcome < setup->outcome_count; outcome++) {
        OutcomeCurve curve = trial_curve(read, outcome);
        for (int i = 0; i < curve.count; i++)
            trial_set_curve_value(trial, outcome, curve.points[i].epoch, curve.points[i].value);
    }
    trial->epochs_spent += max_int(0, read->epochs_run - trial->epochs_run);
    trial->epochs_run = max_int(trial->epochs_run, read->epochs_run);
    if (has_ended(read) && (read->status != TRIAL_DONE || goes_on || !has_ended(trial)))
        trial->status = read->status;
    else if (trial->status == TRIAL_PENDING ? trial->epochs_run >= trial->to_epoch : goes_on)
        trial_pause(setup, trial);
    if (trial->status != TRIAL_PENDING)
        trial->to_epoch = 0;
}

void settle_values(const Setup *setup, Trial *trial) {
    double values[MAX_OUTCOMES];
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = trial->states[i] == VALUE_FAILED ? INFINITY : trial->values[i];
    if (goes_by_values(trial))
        trial_finish(setup, trial, values);
}

static void take_values(const Setup *setup, Trial *trial, const Trial *read, bool corrects) {
    bool adds = goes_by_values(read) && goes_by_values(trial);
    for (int i = 0; i < setup->outcome_count; i++)
        if (!adds || (has_value(read, i) &&
                      (!has_value(trial, i) ||
                       (corrects && !same_number(read->values[i], trial->values[i]))))) {
            trial->values[i] = read->values[i];
            trial->states[i] = read->states[i];
        }
    trial->status = read->status;
    settle_values(setup, trial);
}

/* Whether the row's labels replace the trial's. A sheet may move a pending trial to another well.
 */
static bool relabels(const Rows *rows, const Trial *read, const Trial *stored) {
    return rows->options->overwrite || (stored->status == TRIAL_PENDING && !lacks_result(read));
}

static bool takes_label(const TrialLabel *label, const Trial *stored, bool replaces) {
    const char *text = trial_label(stored, label->name);
    return !text || (replaces && !cells_alike(label->text, text));
}

TrialUpdate update_plan(const Rows *rows, const Trial *read, const Pairing *pairing) {
    const Setup *setup = &rows->study->setup;
    const Trial *stored = pairing->trial;
    bool corrects = pairing->fate == FATE_CORRECTS, overwrite = rows->options->overwrite;
    TrialUpdate update = {
        .results = brings_results(setup, read, pairing),
        .settings =
            corrects ? !same_point(&setup->space, read->point, stored->point)
                     : pairing->fate == FATE_CLOSES && !same_settings(&setup->space, read, stored),
        .bookkeeping = corrects && origins_compare(read->origin, stored->origin).any};
    bool other_note = (read->note || (corrects && rows->roles.note >= 0)) &&
                      !note_says(stored->note, read->note, overwrite);
    bool other_mark = rows->roles.excluded >= 0 && read->excluded != stored->excluded;
    bool replaces = relabels(rows, read, stored);
    update.note = other_note && (overwrite || update.results || !stored->note);
    update.exclusion = other_mark && (overwrite || (update.results && !has_ended(stored)));
    for (int i = 0; i < read->label_count; i++)
        update.labels = update.labels || takes_label(&read->labels[i], stored, replaces);
    update.disputed = (other_note && !update.note) || (other_mark && !update.exclusion) ||
                      (!replaces && shared_labels(read, stored) < 0);
    return update;
}

bool update_changes(const TrialUpdate *update) {
    return update->results || update->settings || update->note || update->exclusion ||
           update->labels || update->bookkeeping;
}

void update_apply(const TrialUpdate *update, const Rows *rows, const Trial *read,
                  const Pairing *pairing, Trial *trial) {
    const Setup *setup = &rows->study->setup;
    bool corrects = pairing->fate == FATE_CORRECTS, replaces = relabels(rows, read, trial);
    if (update->settings)
        take_settings(&setup->space, trial, read->point, corrects);
    if (update->results && setup->epochs)
        take_curves(setup, trial, read);
    else if (update->results)
        take_values(setup, trial, read, corrects);
    if (update->results)
        trial->seconds = fmax(trial->seconds, read->seconds);
    if (update->note && rows->options->overwrite) {
        free(trial->note);
        trial->note = duplicate_text(read->note);
    } else if (update->note) {
        note_join(trial, read->note);
    }
    for (int i = 0; i < read->label_count; i++)
        if (takes_label(&read->labels[i], trial, replaces))
            trial_set_label(trial, read->labels[i].name, read->labels[i].text);
    trial->excluded ^= update->exclusion;
}
