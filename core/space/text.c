#include "core/space/text.h"

#include "models/support/memory.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

Numeral number_exact(double value) {
    Numeral numeral;
    value += 0.0; /* no -0 */
    /* Long tables are mostly this, and rounding is far cheaper than printing and reading back.
     * The margin keeps a logarithm's round-off from letting a 16th digit through. */
    double size = fmin(fabs(value) * (1 + 1e-13), DBL_MAX);
    bool brief = !isfinite(value) || round_below(value, size, 15) == value;
    strfromd(numeral.text, sizeof numeral.text, brief ? "%.15g" : "%.16g", value);
    if (!brief && strtod(numeral.text, NULL) != value)
        strfromd(numeral.text, sizeof numeral.text, "%.17g", value);
    return numeral;
}

Numeral number_rounded(double value, int digits) {
    Numeral numeral;
    if (fabs(value) < 1e6 && fabs(value) >= pow(10, digits) - 0.5)
        snprintf(numeral.text, sizeof numeral.text, "%.0f", value);
    else
        snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value + 0.0);
    return numeral;
}

double round_digits(double value, int digits) {
    Numeral numeral;
    snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value);
    return strtod(numeral.text, NULL);
}

double round_below(double value, double size, int digits) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!value)
        return 0;
    int places = digits - 1 - (int)floor(log10(size));
    /* These powers are exact, so one division or product rounds correctly. */
    if (abs(places) < COUNT_OF(POWERS))
        return 0.0 + (places < 0 ? round(value / POWERS[-places]) * POWERS[-places]
                                 : round(value * POWERS[places]) / POWERS[places]);
    int kept = places + 1 + (int)floor(log10(fabs(value)));
    return kept > 0 ? round_digits(value, kept < 17 ? kept : 17) : 0;
}

/* The length of the white space that starts `text`: ASCII, no-break or narrow no-break. */
static int space_length(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r'))
        return 1;
    if (!(*text & 0x80))
        return 0;
    return !strncmp(text, "\u00a0", 2) ? 2 : !strncmp(text, "\u202f", 3) ? 3 : 0;
}

static const char *skip_spaces(const char *text) {
    for (int length; (length = space_length(text));)
        text += length;
    return text;
}

bool number_parse(const char *text, double *value) {
    text = skip_spaces(text);
    bool negative = !strncmp(text, "\u2212", 3);
    text += negative ? 3 : 0;
    if (strpbrk(text, "xX(") || (negative && strchr("+- ", *text)))
        return false;
    char *end;
    errno = 0;
    double read = strtod(text, &end);
    if (end == text || (errno == ERANGE && isinf(read)))
        return false;
    const char *rest = skip_spaces(end);
    if (*skip_spaces(rest + (*rest == '%')))
        return false;
    *value = negative ? -read : read;
    return true;
}

char *text_trim(char *text) {
    text += skip_spaces(text) - text;
    char *end = text + strlen(text);
    for (int length = 1; length <= 3 && end - length >= text; length++)
        if (space_length(end - length) == length) {
            end -= length;
            length = 0;
        }
    *end = '\0';
    return text;
}

bool text_equal_folded(const char *a, const char *b) {
    int order = 1;
    u8_casecmp((const uint8_t *)a, strlen(a), (const uint8_t *)b, strlen(b), NULL, UNINORM_NFC,
               &order);
    return !order;
}

bool text_is_digits(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

bool text_is_utf8(const char *text) {
    return !u8_check((const uint8_t *)text, strlen(text));
}

static const char *name_at(char *const *first, size_t stride, int index) {
    return *(char *const *)((const char *)first + index * stride);
}

int name_find(char *const *first, size_t stride, int count, const char *wanted) {
    for (int i = 0; i < count; i++)
        if (!strcmp(name_at(first, stride, i), wanted))
            return i;
    int found = NAME_UNKNOWN;
    for (int i = 0; i < count; i++)
        if (text_equal_folded(name_at(first, stride, i), wanted))
            found = found == NAME_UNKNOWN ? i : NAME_AMBIGUOUS;
    return found;
}

const char *name_unit(const char *name, size_t *length) {
    size_t end = strlen(name), start = end;
    int depth = 0;
    while (start && (start == end || depth > 0)) {
        char c = name[--start];
        depth += (c == ')' || c == ']') - (c == '(' || c == '[');
    }
    *length = !depth && start + 2 < end ? end - start - 2 : 0;
    return *length ? name + start + 1 : NULL;
}

int quantity_find(char *const *first, size_t stride, int count, const char *wanted) {
    int found = name_find(first, stride, count, wanted);
    if (found != NAME_UNKNOWN)
        return found;
    for (int i = 0; i < count; i++) {
        const char *name = name_at(first, stride, i), *unit = name_unit(name, &(size_t){0});
        char *bare = unit ? format_text("%.*s", (int)(unit - name) - 1, name) : NULL;
        if (bare && *wanted && text_equal_folded(text_trim(bare), wanted))
            found = found == NAME_UNKNOWN ? i : NAME_AMBIGUOUS;
        free(bare);
    }
    return found;
}

bool name_check(const char *name, const char *what, Error *error) {
    if (!*name)
        return fail_usage(error, "%s is empty", what);
    if (strlen(name) > MAX_NAME)
        return fail_usage(error, "%s is longer than %d bytes", what, MAX_NAME);
    return text_is_utf8(name) || fail_usage(error, "%s is not UTF-8 text", what);
}

NameList name_list(char *const *first, size_t stride, int count) {
    NameList list = {""};
    size_t used = 0;
    for (int i = 0; i < count; i++) {
        const char *name = name_at(first, stride, i);
        bool fits = used + strlen(name) + sizeof ", , ..." <= sizeof list.text;
        used += sprintf(list.text + used, "%s%s", i ? ", " : "", fits ? name : "...");
        if (!fits)
            break;
    }
    return list;
}
