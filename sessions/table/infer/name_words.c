#include "sessions/table/infer/name_words.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/table/read/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c & 0x80;
}

NameWords words_of_name(const char *name) {
    const char *unit = name_unit(name, &(size_t){0});
    NameWords header = {.has_unit = unit && unit > name + 1};
    const char *end = header.has_unit ? unit - 1 : name + strlen(name);
    for (const char *at = name; at < end;) {
        int length = 1;
        /* A capital starts a word in BatchNr, but not in pH or logP. */
        while (in_word(*at) && at + length < end && in_word(at[length]) &&
               !(length > 2 && islower((unsigned char)at[length - 1]) &&
                 isupper((unsigned char)at[length]) && isalpha((unsigned char)at[length + 1])))
            length++;
        if (in_word(*at) || *at == '#')
            APPEND(header.items, header.count, format_text("%.*s", length, at));
        at += length;
    }
    return header;
}

void words_free(NameWords *header) {
    list_free(header->items, header->count);
}

static bool is_listed(const char *word, const char *list) {
    char stem[32];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(word, DIGITS), word);
    return word_among(word, list) ||
           (*stem && text_is_digits(word + strlen(stem)) && word_among(stem, list));
}

static int count_listed(const NameWords *header, const char *list) {
    int count = 0;
    for (int i = 0; i < header->count; i++)
        count += is_listed(header->items[i], list);
    return count;
}

bool words_include(const NameWords *header, const char *list) {
    return count_listed(header, list);
}

bool words_only(const NameWords *header, const char *list) {
    return header->count && count_listed(header, list) == header->count;
}

bool words_within(const NameWords *part, const NameWords *whole, const char *except) {
    for (int i = 0; i < part->count; i++) {
        int k = 0;
        /* T is not t. */
        while (k < whole->count &&
               (part->items[i][1] ? strcasecmp : strcmp)(part->items[i], whole->items[k]) != 0)
            k++;
        if (k == whole->count && !is_listed(part->items[i], except))
            return false;
    }
    return true;
}

bool names_are_siblings(const char *a, const char *b) {
    size_t stem = strcspn(a, DIGITS);
    if (!a[stem] || strncmp(a, b, stem) != 0 || !isdigit((unsigned char)b[stem]))
        return false;
    return !strcmp(a + stem + strspn(a + stem, DIGITS), b + stem + strspn(b + stem, DIGITS));
}
