#include "ui/report/listing.h"

#include "models/support/stats.h"
#include "ui/present/setup_lines.h"
#include "ui/present/trial_table.h"
#include "ui/report/html.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LISTED = 2000, MOST_UNSCROLLED = 60, DIGITS = 6 };

static void put_entry(void *out, const char *title, const char *text) {
    html_element(out, "dt", "%s", title);
    html_element(out, "dd", "%s", text);
}

static void put_setting(FILE *out, const char *name, const char *role, const char *text) {
    fputs("<div>", out);
    html_element(out, "dt", *role ? "%s (%s)" : "%s", name, role);
    html_element(out, "dd", "%s", text);
    fputs("</div>", out);
}

void listing_settings(FILE *out, const Space *space, const double *point, const Trial *trial) {
    fputs("<dl class='settings'>", out);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (!isnan(point[i]))
            put_setting(out, param->name, param->context ? "context" : "",
                        setting_text(param, point[i], DIGITS, &(Numeral){0}));
    }
    for (int i = 0; trial && i < trial->label_count; i++)
        put_setting(out, trial->labels[i].name, "label", trial->labels[i].text);
    fputs("</dl>\n", out);
}

void listing_prediction(FILE *out, const Setup *setup, const Findings *findings, bool with_values) {
    const BestPredicted *best = &findings->predicted;
    if (best->none)
        return;
    fputs("<div class='topic words'><div><h3>Best predicted</h3>", out);
    if (best->prediction.trial)
        html_element(out, "p class='soft'", "Trial %d, at epoch %d.", best->prediction.trial,
                     best->prediction.epoch);
    else
        html_element(out, "p class='soft'", "Where the model expects the best %s.",
                     setup->outcomes[findings->outcome].name);
    fputs("</div><div>", out);
    listing_settings(out, &setup->space, best->point, NULL);
    for (int k = 0; with_values && k < setup->outcome_count; k++)
        if (!isnan(best->outcomes[k].mean))
            html_element(out, "p", "%s %s", setup->outcomes[k].name,
                         prediction_phrase(&setup->outcomes[k], &best->outcomes[k]).text);
    html_sentences(out, "p", &best->remarks);
    fputs("</div></div>\n", out);
}

/* Under a column's name, where the name alone does not tell. */
static const char *role_of(const Setup *setup, TrialColumn column) {
    if (column.kind == SHOW_OUTCOMES)
        return setup->outcomes[column.index].formula                ? "computed"
               : outcome_is_tracked(&setup->outcomes[column.index]) ? "tracked"
                                                                    : NULL;
    return column.kind == SHOW_LABELS                                                ? "label"
           : column.kind == SHOW_PARAMS && setup->space.params[column.index].context ? "context"
                                                                                     : NULL;
}

/* The header if `index` is -1. */
static void put_row(FILE *out, const TrialTable *table, int index) {
    for (int k = 0; k < table->column_count; k++) {
        TrialColumn column = table->columns[k];
        const char *style = column.numeric                ? ""
                            : column.kind == SHOW_REMARKS ? " class='remarks'"
                            : column.kind == SHOW_NOTE    ? " class='note'"
                                                          : " class='text'";
        bool missing = index >= 0 && column.kind == SHOW_OUTCOMES &&
                       isnan(trial_result(&table->study->setup, &table->study->trials[index],
                                          column.index, NULL));
        const char *role = index < 0 ? role_of(&table->study->setup, column) : NULL;
        if (role)
            fprintf(out, "<th%s><small>%s</small>", style, role);
        else
            fprintf(out, "<t%c%s>", index < 0 ? 'h' : 'd', missing ? " class='soft'" : style);
        markup_text(out, index < 0 ? trial_table_title(table, column)
                                   : trial_table_cell(table, index, column, &(Phrase){0}));
        fputs(index < 0 ? "</th>" : "</td>", out);
    }
    fputs("</tr>\n", out);
}

/* Of very many, the best and the latest, and then as many of those that have a flag. */
static bool *choose_rows(FILE *out, const TrialTable *table, const bool *chosen) {
    bool *listed = allocate(table->study->count, sizeof *listed);
    int count = 0, left_out = 0;
    for (int i = table->study->count - 1; i >= 0; i--) {
        const TrialFlags *flags = &table->flags[i];
        if (chosen && !chosen[i])
            continue;
        listed[i] = count < MAX_LISTED || (flags->leading && !chosen) || flags->beats_best ||
                    flags->promising ||
                    (count < 2 * MAX_LISTED && *flags_phrase(&table->study->setup, flags).text);
        count += listed[i];
        left_out += !listed[i];
    }
    if (left_out)
        html_element(out, "p class='soft'",
                     "The latest %d, and earlier ones that lead or have a flag; cairn list gives "
                     "the other %d.",
                     MAX_LISTED, left_out);
    return listed;
}

/* Fills order[study->count] with the listed trials' indices, and returns how many there are. */
static int order_rows(const Study *study, const bool *listed, bool best_first, int *order) {
    const Setup *setup = &study->setup;
    double *keys = allocate(study->count, sizeof *keys);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        double value = trial_result(setup, &study->trials[i], 0, NULL);
        keys[i] = !listed[i] ? -INFINITY : best_first ? outcome_merit(setup->outcomes, value) : -i;
        count += listed[i];
    }
    order_descending(keys, study->count, order);
    free(keys);
    return count;
}

void listing_trials(FILE *out, const Study *study, const bool *chosen, const Trial *picked) {
    static const TrialColumnKind KINDS[] = {
        SHOW_NUMBER,  SHOW_STATUS, SHOW_OUTCOMES, SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN, SHOW_SECONDS,
        SHOW_REMARKS, SHOW_PARAMS, SHOW_LABELS,   SHOW_NOTE,       SHOW_END};
    TrialTable table = trial_table_new(study, KINDS, 0);
    bool *listed = choose_rows(out, &table, chosen);
    int kept = 0;
    for (int k = 0; k < table.column_count; k++) /* Empty columns are left out. */
        for (int i = 0; i < study->count; i++)
            if (listed[i] && *trial_table_cell(&table, i, table.columns[k], &(Phrase){0})) {
                table.columns[kept++] = table.columns[k];
                break;
            }
    table.column_count = kept;
    int *order = allocate(study->count, sizeof *order);
    int rows = order_rows(study, listed, chosen, order);
    fprintf(out, "<div class='scroll%s'><table>\n<thead><tr>",
            rows > MOST_UNSCROLLED ? " long" : "");
    put_row(out, &table, -1);
    fputs("</thead>", out);
    for (const int *i = order; i < order + rows; i++) {
        fputs(&study->trials[*i] == picked ? "<tr class='best'>"
              : study->trials[*i].excluded ? "<tr class='excluded'>"
                                           : "<tr>",
              out);
        put_row(out, &table, *i);
    }
    free(order);
    fputs("</table></div>\n", out);
    free(listed);
    trial_table_free(&table);
}

void listing_setup(FILE *out, const Setup *setup) {
    fputs("<dl class='entries'>", out);
    setup_lines(setup, put_entry, out);
    fputs("</dl>\n", out);
}
