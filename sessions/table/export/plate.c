#include "sessions/table/export/plate.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/change.h"
#include "sessions/table/read/roles.h"
#include "sessions/table/read/text_set.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int rows, columns;
} PlateShape;

static const PlateShape SHAPES[] = {{4, 6}, {8, 12}, {16, 24}};

static const PlateShape *shape_of(int wells) {
    for (int i = 0; i < COUNT_OF(SHAPES); i++)
        if (SHAPES[i].rows * SHAPES[i].columns == wells)
            return &SHAPES[i];
    return NULL;
}

bool plate_check(int wells, Error *error) {
    return shape_of(wells) || fail_usage(error, "a plate has 24, 96 or 384 wells, not %d", wells);
}

/* The well's place, row by row from 0; -1 if the plate lacks it. */
static int well_index(const PlateShape *shape, const char *well) {
    if (!well || !text_is_digits(well + 1) || strlen(well) > 4)
        return -1;
    int row = toupper((unsigned char)*well) - 'A', column = (int)strtol(well + 1, NULL, 10) - 1;
    return row >= 0 && row < shape->rows && column >= 0 && column < shape->columns
               ? row * shape->columns + column
               : -1;
}

static bool label_is(const char *label, const char *name) {
    return names_alike(strrchr(label, ':') && !strncmp(label, "cairn:", 6) ? label + 6 : label,
                       name);
}

bool plate_is_label(const char *label) {
    return label_is(label, PLATE_NAME) || label_is(label, WELL_NAME);
}

/* "" if the setup has none. */
static const char *find_label(const Setup *setup, const char *name) {
    for (int i = 0; i < setup->label_count; i++)
        if (label_is(setup->labels[i], name))
            return setup->labels[i];
    return "";
}

static const char *declare_label(Change *change, const Setup *setup, const char *name) {
    if (*find_label(setup, name))
        return find_label(setup, name);
    char *header = roles_header(setup, "", name);
    setup_add_label(change_setup(change), header, &(Error){0});
    free(header);
    return find_label(change_setup(change), name);
}

typedef struct {
    const int *ids;
    int count;
    const PlateShape *shape;
} PlateRequest;

/* Lists the trials that need a well, and returns how many they are. */
static int list_unplaced(const Study *study, const PlateRequest *request, int *ids) {
    const char *label = find_label(&study->setup, WELL_NAME);
    int count = 0;
    for (bool afresh = false, again = true; again;) {
        again = false;
        count = 0;
        for (int i = 0; !again && i < (request->ids ? request->count : study->count); i++) {
            const Trial *trial =
                request->ids ? study_find(study, request->ids[i]) : &study->trials[i];
            if (!trial || trial->status != TRIAL_PENDING)
                continue;
            const char *well = trial_label(trial, label);
            if (afresh || !well)
                ids[count++] = trial->id;
            else if (well_index(request->shape, well) < 0)
                afresh = again = true;
        }
    }
    return count;
}

static bool lay_out(Change *change, const Study *study, void *context, Error *error) {
    const PlateRequest *request = context;
    int *ids = allocate(max_int(study->count, request->count), sizeof *ids);
    int count = list_unplaced(study, request, ids), last = 0;
    int columns = request->shape->columns, wells = request->shape->rows * columns;
    const char *plate = declare_label(change, &study->setup, PLATE_NAME),
               *well = declare_label(change, &study->setup, WELL_NAME);
    for (int i = 0; i < study->count; i++) {
        const char *used = trial_label(&study->trials[i], plate);
        if (used && text_is_digits(used) && strlen(used) < 9)
            last = max_int(last, (int)strtol(used, NULL, 10));
    }
    for (int i = 0; i < count; i++) {
        Trial *trial = change_trial(change, ids[i], error);
        char name[16];
        snprintf(name, sizeof name, "%c%d", 'A' + i % wells / columns, i % columns + 1);
        int number = last + 1 + i / wells;
        trial_set_label(trial, plate, number_exact(number).text);
        trial_set_label(trial, well, name);
    }
    change_describe(change, "gave %d trial%s wells on a plate of %d", count, plural(count), wells);
    free(ids);
    return true;
}

bool plate_assign(Session *session, const int *ids, int count, int wells, Error *error) {
    if (!plate_check(wells, error))
        return false;
    PlateRequest request = {.ids = ids, .count = count, .shape = shape_of(wells)};
    const Study *study = session_study(session);
    int *unplaced = allocate(max_int(study->count, count), sizeof *unplaced);
    bool needed = list_unplaced(study, &request, unplaced);
    free(unplaced);
    return !needed || session_change(session, ACTION_EDIT, lay_out, &request, error);
}

static void draw_plate(Sink *sink, const char *name, const PlateShape *shape, const int *ids) {
    char *title = format_text("plate %s", name);
    sink_text(sink, title, CELL_HEADER);
    free(title);
    for (int column = 1; column <= shape->columns; column++)
        sink_number(sink, column, CELL_HEADER);
    sink_end_row(sink);
    for (int row = 0; row < shape->rows; row++) {
        sink_text(sink, (char[]){(char)('A' + row), '\0'}, CELL_HEADER);
        for (int column = 0; column < shape->columns; column++, ids++)
            sink_number(sink, *ids ? (double)*ids : NAN, *ids ? CELL_TO_FILL : CELL_PLAIN);
        sink_end_row(sink);
    }
    sink_end_row(sink);
}

void plate_map_write(const Setup *setup, const Trial *const *trials, int count, int wells,
                     WorkbookWriter *workbook) {
    const char *plate = find_label(setup, PLATE_NAME), *well = find_label(setup, WELL_NAME);
    const PlateShape *shape = wells ? shape_of(wells) : SHAPES,
                     *largest = &SHAPES[COUNT_OF(SHAPES) - 1];
    TextSet plates = {0};
    int *plate_of = allocate(count, sizeof *plate_of);
    for (int i = 0; i < count; i++) {
        const char *text = trial_label(trials[i], well), *name = trial_label(trials[i], plate);
        plate_of[i] = well_index(largest, text) < 0 ? -1 : text_set_add(&plates, name ? name : "");
        while (plate_of[i] >= 0 && well_index(shape, text) < 0)
            shape++;
    }
    Sink sink = {.workbook = workbook};
    if (plates.count) {
        workbook_add_worksheet(workbook, "Plate map", 0, 0);
        for (int column = 1; column <= shape->columns; column++)
            workbook_set_width(workbook, column, 5);
    }
    int size = shape->rows * shape->columns, *ids = allocate(plates.count, size * sizeof *ids);
    for (int i = 0; i < count; i++)
        if (plate_of[i] >= 0)
            ids[plate_of[i] * size + well_index(shape, trial_label(trials[i], well))] =
                trials[i]->id;
    for (int i = 0; i < plates.count; i++)
        draw_plate(&sink, plates.texts[i], shape, ids + (size_t)i * size);
    free(ids);
    free(plate_of);
    text_set_free(&plates);
}
