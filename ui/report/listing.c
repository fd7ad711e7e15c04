#include "ui/report/listing.h"

#include "ui/present/setup_lines.h"
#include "ui/present/trial_table.h"
#include "ui/report/html.h"

#include <math.h>

enum { MAX_LISTED = 2000, DIGITS = 6 };

static void put_entry(void *out, const char *title, const char *text) {
    html_element(out, "dt", "%s", title);
    html_element(out, "dd", "%s", text);
}

void listing_point(FILE *out, const Space *space, const double *point) {
    fputs("<dl>", out);
    for (int i = 0; i < space->count; i++)
        if (!isnan(point[i]))
            put_entry(out, space->params[i].name,
                      setting_text(&space->params[i], point[i], DIGITS, &(Numeral){0}));
    fputs("</dl>\n", out);
}

/* The header if `index` is -1. */
static void put_row(FILE *out, const TrialTable *table, int index) {
    for (int k = 0; k < table->column_count; k++) {
        TrialColumn column = table->columns[k];
        const char *style = column.numeric                ? " class='number'"
                            : column.kind == SHOW_REMARKS ? " class='remarks'"
                            : column.kind == SHOW_NOTE    ? " class='note'"
                                                          : "";
        Phrase buffer;
        html_element(out, phrase_of("t%c%s", index < 0 ? 'h' : 'd', style).text, "%s",
                     index < 0 ? trial_table_title(table, column)
                               : trial_table_cell(table, index, column, &buffer));
    }
    fputs("</tr>\n", out);
}

void listing_trials(FILE *out, const Study *study, const bool *chosen) {
    static const TrialColumnKind KINDS[] = {SHOW_NUMBER,     SHOW_STATUS,     SHOW_OUTCOMES,
                                            SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN, SHOW_PARAMS,
                                            SHOW_REMARKS,    SHOW_NOTE,       SHOW_END};
    TrialTable table = trial_table_new(study, KINDS, 0);
    int first = study->count, listed = 0, kept = 0;
    while (first && listed < MAX_LISTED)
        listed += (first--, !chosen || chosen[first]);
    if (first)
        html_element(out, "p class='soft'", "The latest %d; cairn export gives them all.", listed);
    for (int k = 0; k < table.column_count; k++) /* Empty columns are left out. */
        for (int i = first; i < study->count; i++)
            if ((!chosen || chosen[i]) &&
                *trial_table_cell(&table, i, table.columns[k], &(Phrase){0})) {
                table.columns[kept++] = table.columns[k];
                break;
            }
    table.column_count = kept;
    fputs("<div class='card scroll'><table>\n<tr>", out);
    put_row(out, &table, -1);
    for (int i = first; i < study->count; i++)
        if (!chosen || chosen[i]) {
            bool best = table.flags[i].leading && setup_objectives(&study->setup) == 1;
            fputs(best                        ? "<tr class='best'>"
                  : study->trials[i].excluded ? "<tr class='excluded'>"
                                              : "<tr>",
                  out);
            put_row(out, &table, i);
        }
    fputs("</table></div>\n", out);
    trial_table_free(&table);
}

void listing_setup(FILE *out, const Setup *setup) {
    fputs("<div class='card'><dl>", out);
    setup_lines(setup, put_entry, out);
    fputs("</dl></div>\n", out);
}
