#include "sessions/table/read/numerals.h"

#include "core/space/text.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMERAL = 400 };

static const char *skip_digits(const char *text) {
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

/* The length of the thousands separator that starts `text`, or 0. */
static size_t separator_length(const char *text, char mark) {
    if (*text == (mark == '.' ? ',' : '.') || *text == ' ' || *text == '\'')
        return 1;
    static const char *const WIDE[] = {"\u202f", "\u2009", "\u2019"};
    for (int i = 0; i < COUNT_OF(WIDE) && *text & 0x80; i++)
        if (!strncmp(text, WIDE[i], strlen(WIDE[i])))
            return strlen(WIDE[i]);
    return 0;
}

/* Copies the text without its thousands separators and with a decimal point. False if its marks do
 * not stand where those of such a number would. */
static bool make_plain(const char *text, char mark, char *plain) {
    size_t sign = strncmp(text, "\u2212", 3) ? *text == '-' || *text == '+' : 3;
    size_t digits = skip_digits(text + sign) - (text + sign);
    bool grouped = digits >= 1 && digits <= 3 && text[sign] != '0';
    plain = mempcpy(plain, text, sign + digits);
    text += sign + digits;
    for (size_t gap; grouped && (gap = separator_length(text, mark)) &&
                     skip_digits(text + gap) == text + gap + 3;
         text += gap + 3)
        plain = mempcpy(plain, text + gap, 3);
    if (*text == mark) {
        *plain++ = '.';
        text++;
    }
    memcpy(plain, text, strlen(text) + 1);
    return !strpbrk(text, ".,");
}

void text_narrow(char *text) {
    char *to = text;
    for (const unsigned char *from = (unsigned char *)text; *from; from++) {
        int wide =
            from[0] == 0xef && (from[1] & 0xfe) == 0xbc ? (from[1] & 1) << 6 | (from[2] & 0x3f) : 0;
        bool ascii = wide >= 1 && wide <= '~' - ' ', space = from[0] == 0xc2 && from[1] == 0xa0;
        *to++ = ascii ? ' ' + wide : space ? ' ' : *from;
        from += ascii ? 2 : space;
    }
    *to = '\0';
}

bool numeral_read(const char *text, char mark, double *value) {
    if (*text >= 'A' && *text <= 'z' && !strchr("iInN", *text)) /* a word, and not inf or nan */
        return false;
    const char *point = skip_digits(text + (*text == '-'));
    if (point > text + (*text == '-') && point - text < 100 &&
        !*(*point == '.' && mark == '.' ? skip_digits(point + 1) : point)) {
        *value = strtod(text, NULL);
        return true;
    }
    char narrow[MAX_NUMERAL], plain[MAX_NUMERAL];
    if (!memccpy(narrow, text, '\0', sizeof narrow))
        return false;
    text_narrow(narrow);
    return make_plain(narrow, mark, plain) && number_parse(plain, value);
}

bool numeral_is_percent(const char *text) {
    while (*text && *text != '%' && (*text != '\xef' || strncmp(text, "\uff05", 3) != 0))
        text++;
    return *text;
}

NumeralKind numeral_kind(const char *text) {
    /* Most cells are digits and perhaps a point, and need not be converted to tell. */
    const char *first = text + (*text == '-'), *stop = skip_digits(first);
    const char *end = *stop == '.' ? skip_digits(stop + 1) : stop;
    if (stop > first && stop - first < 100 && !*end && end != stop + 1) {
        bool grouped = end - stop == 4 && stop - first <= 3 && *first != '0';
        return end == stop ? NUMERAL_PLAIN : grouped ? NUMERAL_EITHER : NUMERAL_POINT;
    }
    double value, other;
    bool point = numeral_read(text, '.', &value);
    if (!strpbrk(text, ".,\xef")) /* the last starts a full-width mark */
        return point ? NUMERAL_PLAIN : NUMERAL_NONE;
    if (numeral_read(text, ',', &other))
        return !point                           ? NUMERAL_COMMA
               : other == value || isnan(value) ? NUMERAL_PLAIN
                                                : NUMERAL_EITHER;
    return point ? NUMERAL_POINT : NUMERAL_NONE;
}
