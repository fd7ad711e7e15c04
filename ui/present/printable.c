#include "ui/present/printable.h"

#include "models/support/memory.h"

#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum { REPLACEMENT = 0xfffd };

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

Character character_at(const char *text) {
    ucs4_t code = (unsigned char)*text;
    int length = code < 0x80 ? 1 : u8_strmbtouc(&code, (const uint8_t *)text);
    if (length < 0)
        return (Character){.code = REPLACEMENT, .length = 1};
    return (Character){.code = code, .length = length, .safe = !is_control(code)};
}

size_t safe_length(const char *text) {
    size_t length = 0;
    for (Character next; text[length] && (next = character_at(text + length)).safe;)
        length += next.length;
    return length;
}

char *printable(const char *text) {
    char *copy = allocate(4 * strlen(text) + 1, 1), *end = copy;
    for (Character next; *text; text += next.length) {
        next = character_at(text);
        if (next.safe)
            end = mempcpy(end, text, next.length);
        else if (next.length > 1)
            end += sprintf(end, "\\u%04x", next.code);
        else if (*text == '\n' || *text == '\t')
            end = stpcpy(end, *text == '\n' ? "\\n" : "\\t");
        else
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
    }
    return reallocate(copy, end - copy + 1, 1);
}

int text_decode(const char *text, uint32_t *code, int *width) {
    Character next = character_at(text);
    bool ascii = next.code < 0x80;
    if (next.safe && (ascii || uc_is_print(next.code)))
        *code = next.code;
    else
        *code = strchr("\t\n\r", *text) ? ' ' : REPLACEMENT;
    *width = ascii ? 1 : uc_width(*code, "UTF-8");
    return next.length;
}

int text_width(const char *text) {
    int total = 0, width = 0;
    for (uint32_t code; *text; total += width)
        text += *text >= ' ' && *text <= '~' ? (width = 1) : text_decode(text, &code, &width);
    return total;
}
