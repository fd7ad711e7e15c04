#include "sessions/table/read/worksheet.h"

#include "core/space/text.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/layout.h"
#include "sessions/table/read/words.h"

#include <stdlib.h>
#include <string.h>

/* A spreadsheet keeps the apostrophe that guarded a text in the CSV file that it opened. */
static char *take_text(Records *records, char *text, bool by_spreadsheet) {
    if (text[-1] != HOLDS_TEXT)
        return text;
    text += by_spreadsheet && *text == '\'' && cell_needs_guard(text + 1);
    size_t length = strlen(text);
    /* Any white space is a control character, a space, or beyond ASCII. */
    if ((signed char)*text > ' ' && (signed char)text[length - 1] > ' ')
        return text;
    char *whole = duplicate_text(text), *cell = text_trim(text);
    if (strlen(cell) < length)
        APPEND(records->padded, records->padded_count, (PaddedCell){.cell = cell, .whole = whole});
    else
        free(whole);
    return cell;
}

/* The records that may be the header have the sheet's full width, as they would in CSV. */
static bool take_cells(Worksheet *worksheet, bool by_spreadsheet, Records *records, Error *error) {
    uint32_t nothing;
    if (!text_pool_add(&worksheet->text, HOLDS_TEXT, "", &nothing, error))
        return false;
    records->text = worksheet->text.bytes;
    records->text_size = worksheet->text.size;
    records->merges = worksheet->merges;
    records->merge_count = worksheet->merge_count;
    records->hidden_rows = worksheet->hidden_rows;
    worksheet->text.bytes = NULL;
    worksheet->merges = NULL;
    const WorksheetCell *cells = worksheet->cells;
    int full = 0;
    for (int i = 0; i < worksheet->count; i++)
        full = max_int(full, cells[i].column + 1);
    for (int i = 0, end = 0; i < worksheet->count;) {
        Record record = {.line = cells[i].row + 1,
                         .first = records->cell_count,
                         .width = records->count < SAMPLE_RECORDS ? full : 0};
        for (; end < worksheet->count && cells[end].row == cells[i].row; end++)
            record.width = max_int(record.width, cells[end].column + 1);
        if (record.first + record.width > MAX_TABLE_CELLS)
            return fail(error, "row %d goes past the limit of %d cells", record.line,
                        MAX_TABLE_CELLS);
        for (int c = 0; c < record.width; c++)
            APPEND(records->cells, records->cell_count, records->text + nothing);
        for (; i < end; i++) {
            char **cell = &records->cells[record.first + cells[i].column];
            record.filled -= **cell != '\0';
            *cell = take_text(records, records->text + cells[i].offset, by_spreadsheet);
            record.filled += **cell != '\0';
        }
        if (record.filled)
            APPEND(records->items, records->count, record);
    }
    return true;
}

static bool read_worksheet(const Workbook *workbook, int index, int most, Records *records,
                           Error *error) {
    Worksheet worksheet = {0};
    records->worksheet = duplicate_text(workbook->worksheets[index].name);
    bool sound = worksheet_read(workbook, index, most, &worksheet, error) &&
                 take_cells(&worksheet, workbook->by_spreadsheet, records, error);
    worksheet_free(&worksheet);
    return sound;
}

/* The names of the worksheets that score at least `least`, but for one. */
static NameList list_names(const Workbook *workbook, const int *scores, int least, int except) {
    char **names = allocate(workbook->count, sizeof *names);
    int count = 0;
    for (int i = 0; i < workbook->count; i++)
        if (scores[i] >= least && i != except)
            names[count++] = workbook->worksheets[i].name;
    NameList list = count ? name_list(names, sizeof *names, count) : (NameList){0};
    free(names);
    return list;
}

/* Scores each by its first rows. Empty ones get 0, and so do hidden ones while another is not. */
static bool score_worksheets(const Workbook *workbook, const Setup *setup, int *scores,
                             Records *records, Error *error) {
    bool found = false;
    for (int hidden = 0; hidden < 2 && !found; hidden++)
        for (int i = 0; i < workbook->count; i++) {
            if (workbook->worksheets[i].hidden != hidden)
                continue;
            if (!read_worksheet(workbook, i, SAMPLE_RECORDS, records, error))
                return false;
            scores[i] = records->count ? 1 + layout_score(records, setup) : 0;
            found = found || scores[i];
            records_free(records);
        }
    return true;
}

static int choose_worksheet(const Workbook *workbook, const Setup *setup, int *scores,
                            Records *records, Error *error) {
    if (workbook->count == 1)
        return 0;
    if (!score_worksheets(workbook, setup, scores, records, error))
        return -1;
    int best = 0, equals = 0;
    for (int i = 0; i < workbook->count; i++) {
        best = scores[i] > scores[best] ? i : best;
        equals = best == i ? 1 : equals + (scores[i] == scores[best]);
    }
    if (equals == 1 || !scores[best]) {
        NameList others = list_names(workbook, scores, scores[best] / 2 + 1, best);
        records->other_worksheets = *others.text ? duplicate_text(others.text) : NULL;
        return best;
    }
    error_set(error, STATUS_FAILED, "%d worksheets could be meant: %s", equals,
              list_names(workbook, scores, scores[best], -1).text);
    error_advise(error, REMEDY_WORKSHEET, "for the first", "%s", workbook->worksheets[best].name);
    return -1;
}

static int find_worksheet(const Workbook *workbook, const char *name, Error *error) {
    char *const *names = &workbook->worksheets->name;
    char *spaced = duplicate_text(name);
    int index = name_find(names, sizeof(WorksheetEntry), workbook->count, text_trim(spaced));
    free(spaced);
    if (index < 0)
        error_set(error, STATUS_FAILED, "there is no worksheet '%.60s', only %s", name,
                  name_list(names, sizeof(WorksheetEntry), workbook->count).text);
    return index;
}

bool worksheet_records(const void *bytes, size_t size, const char *name, const Setup *setup,
                       Records *records, Error *error) {
    Workbook *workbook = workbook_open(bytes, size, error);
    if (!workbook)
        return false;
    int *scores = allocate(workbook->count, sizeof *scores);
    int index = name ? find_worksheet(workbook, name, error)
                     : choose_worksheet(workbook, setup, scores, records, error);
    bool sound = index >= 0 && read_worksheet(workbook, index, MAX_TABLE_ROWS, records, error);
    for (int i = 0; i < workbook->count; i++)
        records->worksheet_count += !workbook->worksheets[i].hidden;
    free(scores);
    workbook_close(workbook);
    return sound;
}
