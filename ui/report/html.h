/* Writing HTML. Users' text goes only through these, so it can never be markup. */
#pragma once

#include <stdio.h>

void html_text(FILE *out, const char *text);

/* An element whose content is formatted and then escaped. `tag` is the project's own text, and may
 * carry attributes: "td class='number'". */
void html_element(FILE *out, const char *tag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for a text that the caller would otherwise have to free. */
void html_take(FILE *out, const char *tag, char *text);

/* From the doctype to the opening of the body, with the style sheet. */
void html_begin(FILE *out, const char *title);
void html_end(FILE *out);
