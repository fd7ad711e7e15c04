#include "ui/report/listing.h"

#include "core/domain/results.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "ui/present/flags.h"
#include "ui/report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 2000, DIGITS = 6 };

static const char *shown(const Param *param, double value, Numeral *numeral) {
    if (param->kind == PARAM_CATEGORY || isnan(value) || param_choices(param))
        return param_write(param, value, numeral);
    *numeral = number_rounded(value, DIGITS);
    return numeral->text;
}

void listing_point(FILE *out, const Space *space, const double *point) {
    fputs("<dl>", out);
    for (int i = 0; i < space->count; i++) {
        if (isnan(point[i]))
            continue;
        html_element(out, "dt", "%s", space->params[i].name);
        html_element(out, "dd", "%s", shown(&space->params[i], point[i], &(Numeral){0}));
    }
    fputs("</dl>\n", out);
}

static void put_header(FILE *out, const Setup *setup, bool remarks, bool notes) {
    fputs("<tr><th class='number'>trial</th><th>status</th>", out);
    for (int i = 0; i < setup->outcome_count; i++)
        html_element(out, "th class='number'", "%s", setup->outcomes[i].name);
    if (setup->epochs)
        fputs("<th class='number'>at epoch</th><th class='number'>epochs run</th>", out);
    fputs(remarks ? "<th>remarks</th>" : "", out);
    for (const Param *param = setup->space.params; param < setup->space.params + setup->space.count;
         param++)
        html_element(out, param->kind == PARAM_CATEGORY ? "th" : "th class='number'", "%s",
                     param->name);
    fputs(notes ? "<th>note</th></tr>\n" : "</tr>\n", out);
}

static void put_setting(FILE *out, const Param *param, double value, double planned) {
    fputs(param->kind == PARAM_CATEGORY ? "<td>" : "<td class='number'>", out);
    html_text(out, shown(param, value, &(Numeral){0}));
    if (planned != value && !isnan(planned))
        html_element(out, "div class='soft'", "planned %s", shown(param, planned, &(Numeral){0}));
    fputs("</td>", out);
}

static void put_trial(FILE *out, const Setup *setup, const Trial *trial, const TrialFlags *flags,
                      bool remarks, bool notes) {
    fprintf(out, "<tr%s><td class='number'>%d</td><td>%s</td>",
            flags->leading && setup_objectives(setup) == 1 ? " class='best'"
            : trial->excluded                              ? " class='excluded'"
                                                           : "",
            trial->id, trial_status_name(trial->status));
    int epoch = 0;
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = trial_result(setup, trial, i, &epoch);
        html_element(out, "td class='number'", "%s",
                     isnan(value) ? "" : number_rounded(value, DIGITS).text);
    }
    if (setup->epochs)
        fprintf(out, "<td class='number'>%.0d</td><td class='number'>%d</td>",
                trial->curve_count ? epoch : 0, trial->epochs_run);
    if (remarks)
        html_element(out, "td class='remarks'", "%s", remarks_phrase(setup, flags).text);
    for (int i = 0; i < setup->space.count; i++)
        put_setting(out, &setup->space.params[i], trial->point[i],
                    trial->planned ? trial->planned[i] : NAN);
    if (notes)
        html_element(out, "td class='note'", "%s", trial->note ? trial->note : "");
    fputs("</tr>\n", out);
}

void listing_trials(FILE *out, const Study *study, const bool *chosen) {
    int first = study->count, listed = 0;
    TrialFlags *flags = flags_find(study, 0);
    bool remarks = false, notes = false;
    while (first && listed < MAX_LISTED)
        if (first--, !chosen || chosen[first]) {
            listed++;
            remarks = remarks || *remarks_phrase(&study->setup, &flags[first]).text;
            notes = notes || study->trials[first].note;
        }
    if (first)
        html_element(out, "p class='soft'", "The latest %d; cairn export gives them all.", listed);
    fputs("<div class='card scroll'><table>\n", out);
    put_header(out, &study->setup, remarks, notes);
    for (int i = first; i < study->count; i++)
        if (!chosen || chosen[i])
            put_trial(out, &study->setup, &study->trials[i], &flags[i], remarks, notes);
    fputs("</table></div>\n", out);
    free(flags);
}

static void put_entry(FILE *out, const char *name, char *text) {
    html_element(out, "dt", "%s", name);
    html_take(out, "dd", text);
}

void listing_setup(FILE *out, const Setup *setup) {
    fputs("<div class='card'><dl>", out);
    for (const Param *param = setup->space.params; param < setup->space.params + setup->space.count;
         param++) {
        char *spec = spec_write(param);
        put_entry(out, param->name,
                  format_text("%s%s%s", spec + strlen(param->name) + 1,
                              param->when_count ? ", depending on " : "",
                              param->when_count ? setup->space.params[param->parent].name : ""));
        free(spec);
    }
    for (int i = 0; i < setup->constraint_count; i++)
        put_entry(out, "constraint", duplicate_text(setup->constraints[i]));
    for (const Outcome *outcome = setup->outcomes; outcome < setup->outcomes + setup->outcome_count;
         outcome++) {
        if (isfinite(outcome->low))
            put_entry(out, outcome->name,
                      format_text("at least %s", number_exact(outcome->low).text));
        if (isfinite(outcome->high))
            put_entry(out, outcome->name,
                      format_text("at most %s", number_exact(outcome->high).text));
    }
    if (setup->candidate_count)
        put_entry(out, "candidates", format_text("%d", setup->candidate_count));
    if (setup->epochs)
        put_entry(out, "epochs", format_text("%d", setup->epochs));
    put_entry(out, "acquisition", duplicate_text(acquisition_name(setup->acquisition)));
    put_entry(out, "seed", format_text("%llu", (unsigned long long)setup->seed));
    fputs("</dl></div>\n", out);
}
