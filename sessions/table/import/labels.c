#include "sessions/table/import/labels.h"

#include "models/support/memory.h"
#include "sessions/table/import/origin.h"
#include "sessions/table/read/text_set.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Whatever the case and spacing, and with A01 as A1. */
static uint64_t hash_label(uint64_t hash, const char *text) {
    char folded[MAX_NAME + 1];
    size_t count = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c && count < MAX_NAME; c++) {
        bool in_number = count && strchr("0123456789.,", folded[count - 1]);
        if (!isspace(*c) && !(*c == '0' && !in_number && isdigit(c[1])))
            folded[count++] = (char)tolower(*c);
    }
    folded[count] = '\0';
    return text_hash(hash, folded);
}

/* Of the `used` labels of a trial or, if that is NULL, of a row; 0 if they are all empty. */
static double hash_labels(const Study *study, const Table *table, const Roles *roles,
                          const bool *used, const Trial *trial, int row) {
    uint64_t hash = 0;
    bool any = false;
    for (int i = 0; i < roles->label_count; i++) {
        if (!used[i])
            continue;
        const char *text = trial ? trial_label(trial, study->setup.labels[i])
                                 : table_cell(table, row, roles->labels[i]);
        any = any || (text && *text);
        hash = hash_label(hash + 1, text ? text : "");
    }
    return any ? (double)(hash >> 12 | 1) : 0;
}

/* Fills trials[table.rows], and returns how many rows name one. */
static int look_up(const Study *study, const Table *table, const Roles *roles, const bool *used,
                   int *trials) {
    PointSet keys = {.width = 1};
    int *owners = allocate(study->count, sizeof *owners), found = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        double key = hash_labels(study, table, roles, used, trial, 0);
        int known = keys.count, index = key ? point_set_add(&keys, &key) : -1;
        if (index >= 0)
            owners[index] = index < known ? -1 : trial->id;
    }
    for (int row = 0; row < table->rows; row++) {
        double key = keys.count ? hash_labels(study, table, roles, used, NULL, row) : 0;
        int index = key ? point_set_find(&keys, &key) : -1;
        trials[row] = index < 0 ? 0 : owners[index];
        found += trials[row] > 0;
    }
    point_set_free(&keys);
    free(owners);
    return found;
}

static bool any_trial_has(const Study *study, const char *label) {
    for (int i = 0; i < study->count; i++)
        if (trial_label(&study->trials[i], label))
            return true;
    return false;
}

static void mark_repeats(const Study *study, int rows, LabelKey *key) {
    int *uses = allocate(study->count, sizeof *uses);
    key->repeats = allocate(rows, sizeof *key->repeats);
    for (int pass = 0; pass < 2; pass++)
        for (int row = 0; row < rows; row++) {
            const Trial *trial = study_find(study, key->trials[row]);
            key->repeats[row] = trial && (uses[trial - study->trials] += !pass) > 1;
        }
    free(uses);
}

/* Wells are used again, so one goes with its plate. */
static bool go_together(const Setup *setup, int label, int other) {
    return label == other || (word_among(setup->labels[label], WELL_NAME) &&
                              strcasestr(setup->labels[other], PLATE_NAME));
}

LabelKey label_key_find(const Study *study, const Table *table, const Roles *roles) {
    int count = roles->label_count, most = -1, first = count, shared = 0;
    bool *usable = allocate(count, 2 * sizeof *usable), *used = usable + count;
    for (int i = count - 1; i >= 0; i--)
        if ((usable[i] = roles->labels[i] >= 0 && any_trial_has(study, study->setup.labels[i]))) {
            first = i;
            shared++;
        }
    LabelKey key = {0};
    /* -1 stands for all of them. */
    for (int label = shared > 1 ? -1 : 0; label < count && most < table->rows; label++) {
        if (label >= 0 && !usable[label])
            continue;
        for (int i = 0; i < count; i++)
            used[i] = usable[i] && (label < 0 || go_together(&study->setup, label, i));
        int *trials = allocate(table->rows, sizeof *trials);
        int found = look_up(study, table, roles, used, trials);
        free(found > most ? key.trials : trials);
        if (found > most) {
            key = (LabelKey){.trials = trials, .column = roles->labels[label < 0 ? first : label]};
            most = found;
        }
    }
    if (key.trials)
        mark_repeats(study, table->rows, &key);
    free(usable);
    return key;
}

void label_key_free(LabelKey *key) {
    free(key->trials);
    free(key->repeats);
}

int shared_labels(const Trial *read, const Trial *stored) {
    int shared = 0;
    for (int i = 0; i < read->label_count; i++) {
        const char *text = trial_label(stored, read->labels[i].name);
        if (text && !cells_alike(read->labels[i].text, text))
            return -1;
        shared += text != NULL;
    }
    return shared;
}
