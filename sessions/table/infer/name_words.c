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
    NameWords words = {.has_unit = unit && unit > name + 1};
    const char *end = words.has_unit ? unit - 1 : name + strlen(name);
    for (const char *at = name; at < end;) {
        int length = 1;
        /* A capital starts a word in BatchNr, but not in pH or logP. */
        while (in_word(*at) && at + length < end && in_word(at[length]) &&
               !(length > 2 && islower((unsigned char)at[length - 1]) &&
                 isupper((unsigned char)at[length]) && isalpha((unsigned char)at[length + 1])))
            length++;
        if (in_word(*at) || *at == '#')
            APPEND(words.items, words.count, format_text("%.*s", length, at));
        at += length;
    }
    return words;
}

void words_free(NameWords *words) {
    list_free(words->items, words->count);
}

static bool is_listed(const char *word, const char *list) {
    char stem[32];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(word, DIGITS), word);
    return word_among(word, list) ||
           (*stem && text_is_digits(word + strlen(stem)) && word_among(stem, list));
}

static int count_listed(const NameWords *words, const char *list) {
    int count = 0;
    for (int i = 0; i < words->count; i++)
        count += is_listed(words->items[i], list);
    return count;
}

bool words_include(const NameWords *words, const char *list) {
    return count_listed(words, list);
}

bool words_only(const NameWords *words, const char *list) {
    return words->count && count_listed(words, list) == words->count;
}

/* Case counts only in a single letter: T is not t. */
static bool has_word(const NameWords *name, const char *word) {
    for (int i = 0; i < name->count; i++)
        if (!(word[1] ? strcasecmp : strcmp)(name->items[i], word))
            return true;
    return false;
}

bool words_overlap(const NameWords *a, const NameWords *b) {
    for (int i = 0; i < a->count; i++)
        if (has_word(b, a->items[i]))
            return true;
    return false;
}

bool words_within(const NameWords *part, const NameWords *whole, const char *except) {
    for (int i = 0; i < part->count; i++)
        if (!has_word(whole, part->items[i]) && !is_listed(part->items[i], except))
            return false;
    return true;
}

bool names_are_siblings(const char *a, const char *b) {
    size_t stem = strcspn(a, DIGITS);
    if (!a[stem] || strncmp(a, b, stem) != 0 || !isdigit((unsigned char)b[stem]))
        return false;
    return !strcmp(a + stem + strspn(a + stem, DIGITS), b + stem + strspn(b + stem, DIGITS));
}
