#include "tests/bench/lab_tables.h"

#include "models/support/memory.h"
#include "sessions/table/import/recording.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

const LabSource LAB_SOURCES[] = {
    {"direct_arylation", "yield", "entry"},
    {"suzuki", "yield", "entry"},
    {"crossed_barrel", "toughness", NULL},
    {"p3ht", "Conductivity (measured) (S/cm)", NULL},
};

bool lab_table_load(const LabSource *source, LabTable *lab) {
    char *relative = format_text("lab/%s.csv", source->name), *path = bench_data(relative);
    Error error = {0};
    Table *table =
        path ? table_read(path, &(TableOptions){.ignore = source->ignore}, &error) : NULL;
    *lab = (LabTable){0};
    if (table && setup_add_outcome(&lab->setup, GOAL_MAXIMIZE, source->outcome, &error))
        lab->values = recording_read(&lab->setup, table, NULL, NULL, &error);
    table_free(table);
    free(relative);
    free(path);
    if (!lab->values) {
        printf("%s\n", error.message);
        setup_free(&lab->setup);
        return false;
    }
    int count = lab->setup.candidate_count;
    double *sorted = duplicate(lab->values, count, sizeof *sorted);
    lab->median = bench_median(sorted, count);
    lab->best = sorted[count - 1];
    lab->rows = curve_table_new(&lab->setup, lab->values);
    free(sorted);
    return true;
}

void lab_table_free(LabTable *lab) {
    curve_table_free(lab->rows);
    free(lab->values);
    setup_free(&lab->setup);
}

Study *lab_table_study(const LabTable *lab, int seed) {
    Setup setup;
    setup_copy(&setup, &lab->setup);
    setup.seed = seed;
    return study_new(&setup);
}

double lab_table_value(const LabTable *lab, const double *point) {
    CurveSource source = curve_table_source(lab->rows);
    return source.value(source.context, point, 1);
}
