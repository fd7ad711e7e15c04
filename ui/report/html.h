/* Writing HTML. Users' text goes only through these and markup_text(), so it can never be markup.
 */
#pragma once

#include "models/support/memory.h"
#include "ui/present/chart/svg.h"

#include <stdio.h>

/* An element whose content is `text`, escaped, which it frees. `tag` is the project's own text, and
 * may carry attributes: "td class='number'". */
void html_take(FILE *out, const char *tag, char *text);
#define html_element(out, tag, ...) html_take(out, tag, format_text(__VA_ARGS__))

/* From the doctype to the opening of the body, with the style sheet. */
void html_begin(FILE *out, const char *title);
void html_end(FILE *out);
