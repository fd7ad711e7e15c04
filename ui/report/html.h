/* Writing HTML. Users' text goes only through these and markup_text(), so it can never be markup.
 */
#pragma once

#include "models/support/memory.h"
#include "ui/present/chart/svg.h"
#include "ui/present/sentences.h"

#include <stdio.h>

/* An element whose content is `text`, escaped, which it frees. `tag` is the project's own text, and
 * may carry attributes: "td class='text'". */
void html_take(FILE *out, const char *tag, char *text);
#define html_element(out, tag, ...) html_take(out, tag, format_text(__VA_ARGS__))
/* An element for each. */
void html_sentences(FILE *out, const char *tag, const Sentences *sentences);
/* A bar that is filled to `share`. */
void html_meter(FILE *out, double share);

/* The whole page round `body`, which is markup whose pictures were drawn for `page`. */
void html_page(FILE *out, const char *title, const SvgPage *page, const char *body);
