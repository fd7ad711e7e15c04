/* A list of sentences, of any length. */
#pragma once

#include <stdbool.h>

/* A zeroed one is empty. */
typedef struct {
    char **items;
    int count;
} Sentences;

void sentences_add(Sentences *sentences, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool sentences_have(const Sentences *sentences, const char *text);
/* As one paragraph. The caller frees it. */
char *sentences_join(const Sentences *sentences);
void sentences_free(Sentences *sentences);
