#include "sessions/table/read/records.h"

#include "models/support/stats.h"

#include <stdlib.h>

int records_usual(const Records *records, bool filled, int *how_many) {
    int count = min_int(records->count, SAMPLE_RECORDS), usual = 0;
    *how_many = 0;
    for (int i = 0; i < count; i++) {
        int size = filled ? records->items[i].filled : records->items[i].width, same = 0;
        for (int j = 0; j < count; j++)
            same += size == (filled ? records->items[j].filled : records->items[j].width);
        if (same > *how_many || (same == *how_many && size > usual)) {
            *how_many = same;
            usual = size;
        }
    }
    return usual;
}

void records_free(Records *records) {
    free(records->items);
    free(records->cells);
    free(records->text);
    free(records->encoding);
    *records = (Records){0};
}
