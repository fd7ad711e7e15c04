#include "ui/present/sentences.h"

#include "models/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void sentences_add(Sentences *sentences, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    va_end(arguments);
    APPEND(sentences->items, sentences->count, text);
}

bool sentences_have(const Sentences *sentences, const char *text) {
    for (int i = 0; i < sentences->count; i++)
        if (!strcmp(sentences->items[i], text))
            return true;
    return false;
}

char *sentences_join(const Sentences *sentences) {
    char *text = duplicate_text("");
    for (int i = 0; i < sentences->count; i++) {
        char *longer = format_text("%s%s%s", text, i ? " " : "", sentences->items[i]);
        free(text);
        text = longer;
    }
    return text;
}

void sentences_free(Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        free(sentences->items[i]);
    free(sentences->items);
    *sentences = (Sentences){0};
}
