#include "sessions/table/read/records.h"

#include "models/support/stats.h"

#include <stdint.h>
#include <stdlib.h>

int records_usual(const Records *records, bool filled, int *how_many) {
    int count = min_int(records->count, SAMPLE_RECORDS), usual = 0;
    int sizes[SAMPLE_RECORDS] = {0};
    for (int i = 0; i < count; i++)
        sizes[i] = filled ? records->items[i].filled : records->items[i].width;
    for (int m = 0; filled && m < records->merge_count; m++) {
        const MergedCells *merge = &records->merges[m];
        for (int i = records_from_line(records, merge->top + 2);
             i < count && records->items[i].line <= merge->bottom + 1; i++)
            sizes[i] += !*record_cell(records, &records->items[i], merge->left);
    }
    *how_many = 0;
    for (int i = 0; i < count; i++) {
        int size = sizes[i], same = 0;
        for (int j = 0; j < count; j++)
            same += size == sizes[j];
        if (same > *how_many || (same == *how_many && size > usual)) {
            *how_many = same;
            usual = size;
        }
    }
    return usual;
}

int records_from_line(const Records *records, int line) {
    int low = 0;
    for (int high = records->count; low < high;) {
        int middle = (low + high) / 2;
        if (records->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int by_cell(const void *cell, const void *padded) {
    uintptr_t wanted = (uintptr_t)cell, held = (uintptr_t)((const PaddedCell *)padded)->cell;
    return (wanted > held) - (wanted < held);
}

const char *records_untrimmed(const Records *records, const char *cell) {
    const PaddedCell *found =
        records->padded_count
            ? bsearch(cell, records->padded, records->padded_count, sizeof *found, by_cell)
            : NULL;
    return found ? found->whole : cell;
}

void records_free(Records *records) {
    for (int i = 0; i < records->padded_count; i++)
        free(records->padded[i].whole);
    free(records->padded);
    free(records->items);
    free(records->cells);
    free(records->text);
    free(records->encoding);
    free(records->worksheet);
    free(records->other_worksheets);
    free(records->merges);
    *records = (Records){0};
}
