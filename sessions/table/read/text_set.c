#include "sessions/table/read/text_set.h"

#include "models/support/memory.h"
#include "models/support/random.h"

#include <stdlib.h>
#include <string.h>

void text_set_free(TextSet *set) {
    free(set->texts);
    point_set_free(&set->hashes);
    *set = (TextSet){0};
}

uint64_t text_hash(uint64_t before, const char *text) {
    for (; *text; text++)
        before = (before ^ (unsigned char)*text) * 0x100000001b3;
    return mix_bits(before + 1);
}

/* A text whose hash another has taken moves on to the next. 52 bits fit a double. */
int text_set_add(TextSet *set, const char *text) {
    set->hashes.width = 1;
    for (uint64_t hash = text_hash(0, text) >> 12;; hash++) {
        int index = point_set_add(&set->hashes, &(double){(double)hash});
        if (index == set->count)
            APPEND(set->texts, set->count, text);
        if (!strcmp(set->texts[index], text))
            return index;
    }
}
