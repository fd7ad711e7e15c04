/* Users' text on its way out. Studies hold UTF-8 whatever the locale is, and no control character,
 * direction override or invalid byte in them may reach a terminal or a page. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t code; /* U+FFFD for a byte that is not UTF-8 */
    int length;    /* in bytes; 1 for such a byte */
    bool safe;     /* valid, and neither a control character nor a direction override */
} Character;

/* The character that starts `text`, which is not empty. */
Character character_at(const char *text);

/* The length in bytes of the safe characters that start `text`. */
size_t safe_length(const char *text);

/* A copy in which whatever is not safe is written out, as \n or \x1b. The caller frees it. */
char *printable(const char *text);

/* For a grid of cells: reads one character and its width in columns, and returns its length in
 * bytes. Tabs and line ends become a space, and anything else that cannot be shown U+FFFD. */
int text_decode(const char *text, uint32_t *code, int *width);
/* In columns. */
int text_width(const char *text);
