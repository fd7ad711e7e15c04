#include "sessions/table/read/text_set.h"

#include "models/support/memory.h"
#include "models/support/random.h"

#include <stdlib.h>
#include <string.h>

void text_set_free(TextSet *set) {
    free(set->texts);
    free(set->slots);
    *set = (TextSet){0};
}

uint64_t text_hash(uint64_t before, const char *text) {
    for (; *text; text++)
        before = (before ^ (unsigned char)*text) * 0x100000001b3;
    return mix_bits(before + 1);
}

static int *slot_of(const TextSet *set, const char *text) {
    for (uint64_t hash = text_hash(0, text);; hash++) {
        int *slot = &set->slots[hash & (set->capacity - 1)];
        if (!*slot || !strcmp(set->texts[*slot - 1], text))
            return slot;
    }
}

int text_set_add(TextSet *set, const char *text) {
    if (2 * set->count >= set->capacity) {
        free(set->slots);
        set->capacity = set->capacity ? 2 * set->capacity : 16;
        set->slots = allocate(set->capacity, sizeof *set->slots);
        for (int i = 0; i < set->count; i++)
            *slot_of(set, set->texts[i]) = i + 1;
    }
    int *slot = slot_of(set, text);
    if (!*slot) {
        APPEND(set->texts, set->count, text);
        *slot = set->count;
    }
    return *slot - 1;
}
