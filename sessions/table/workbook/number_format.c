#include "sessions/table/workbook/number_format.h"

#include "core/space/text.h"
#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DAY = 86400, DAYS_TO_YEAR_10000 = 2958466 };

/* A format's code has up to four sections, between semicolons. */
typedef struct {
    NumberFormat format;
    bool number;   /* a place for a digit has been met */
    bool figure;   /* it has more than a row of zeros, so it is no code */
    bool scaled;   /* a final comma shows thousands, so its unit is not that of the number */
    bool m_letter; /* months or minutes */
} FormatSection;

static bool is_calendar(const FormatSection *section) {
    return section->format.date || section->format.time || section->m_letter;
}

static void add_literal(FormatSection *section, const char *text, size_t length) {
    NumberFormat *format = &section->format;
    char *to = section->number ? format->unit : format->prefix;
    size_t room = section->number ? sizeof format->unit : sizeof format->prefix;
    if (strlen(to) + length < room)
        strncat(to, text, length);
}

static size_t character_length(const char *text) {
    size_t length = *text != '\0';
    while (length && (text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

static void add_digit(FormatSection *section, char place) {
    section->figure |= place != '0' || *section->format.unit;
    section->format.digits += section->format.digits < 20;
    section->format.unit[0] = '\0';
    section->number = true;
    section->scaled = false;
}

/* Returns the token's length. After a digit, letters are a unit even without quotes. */
static size_t read_token(FormatSection *section, const char *code) {
    NumberFormat *format = &section->format;
    char letter = tolower((unsigned char)*code);
    size_t length = character_length(code);
    if (letter == '"' || letter == '[') {
        length = strcspn(code + 1, letter == '"' ? "\"" : "]");
        if (letter == '"')
            add_literal(section, code + 1, length);
        else if (length && strspn(code + 1, "hHmMsS") == length)
            format->elapsed = format->time = true;
        format->seconds |= letter == '[' && format->elapsed && (code[1] | 0x20) == 's';
        return length + 1 + (code[length + 1] != '\0');
    }
    if (strchr("\\_*", letter)) {
        length = character_length(code + 1);
        add_literal(section, code + 1, letter == '\\' ? length : 0);
        return length + 1;
    }
    if (!strncasecmp(code, "General", 7)) {
        add_digit(section, '#');
        return 7;
    }
    if (!section->number && strchr("ydhsm", letter)) {
        format->date |= letter == 'y' || letter == 'd';
        format->time |= letter == 'h' || letter == 's';
        format->seconds |= letter == 's';
        section->m_letter |= letter == 'm';
    } else if (is_calendar(section)) {
        format->milliseconds |= format->seconds && letter == '0';
    } else if (strchr("0#?@", letter)) {
        add_digit(section, letter);
    } else if (letter == '%') {
        format->percent = true;
    } else if (strchr(".,", letter) && !*format->unit) {
        section->figure = true;
        section->scaled = letter == ',';
    } else {
        add_literal(section, code, length);
    }
    return length;
}

/* The first section that shows the number decides. */
NumberFormat number_format_parse(const char *code) {
    FormatSection section = {0};
    while (*code && !(*code == ';' && (section.number || is_calendar(&section))))
        if (*code == ';') {
            section = (FormatSection){0};
            code++;
        } else {
            code += read_token(&section, code);
        }
    NumberFormat format = section.format;
    format.date |= section.m_letter && !format.time;
    if (section.figure || format.digits < 2 || format.percent)
        format.digits = 0;
    bool lettered = isalpha((unsigned char)*format.prefix) && format.digits;
    if (!section.number || !(lettered || *format.prefix == '<' || *format.prefix == '>'))
        format.prefix[0] = '\0';
    const char *unit = format.unit + strspn(format.unit, " ");
    if (section.scaled || format.percent || strchr(")-+/.,0123456789", *unit))
        format.unit[0] = '\0';
    return format;
}

/* Those from 27 up are the dates and times of Chinese, Japanese, Korean and Thai. */
NumberFormat number_format_built_in(int id) {
    static const struct {
        int first, last;
        const char *code;
    } BUILT_IN[] = {{9, 10, "0%"},     {14, 17, "d"},     {18, 18, "h"},   {19, 19, "h:s"},
                    {20, 20, "h"},     {21, 21, "h:s"},   {22, 22, "d h"}, {27, 31, "d"},
                    {32, 32, "h"},     {33, 33, "h:s"},   {34, 36, "d"},   {45, 45, "m:s"},
                    {46, 46, "[h]:s"}, {47, 47, "m:s.0"}, {50, 58, "d"},   {67, 68, "0%"},
                    {71, 74, "d"},     {75, 75, "h"},     {76, 76, "h:s"}, {77, 77, "d h"},
                    {78, 80, "[h]:s"}, {81, 81, "d"}};
    for (int i = 0; i < COUNT_OF(BUILT_IN); i++)
        if (id >= BUILT_IN[i].first && id <= BUILT_IN[i].last)
            return number_format_parse(BUILT_IN[i].code);
    return (NumberFormat){0};
}

/* As round_digits(), but by arithmetic wherever the power of ten is exact, which is quicker. */
static double round_quickly(double value, int digits) {
    double decimals = digits - 1 - floor(log10(fabs(value))), scale = pow(10, decimals);
    return decimals >= 0 && decimals <= 22 ? round(value * scale) / scale
                                           : round_digits(value, digits);
}

double without_noise(double value) {
    double rounded = round_quickly(value, 12);
    return fabs(value - rounded) < 5e-15 * fabs(value) ? rounded : value;
}

/* The workbook's day for 1 January 1970. */
static int unix_day(bool from_1904) {
    return from_1904 ? 24107 : 25569;
}

static FormattedNumber format_calendar(const NumberFormat *format, double value, bool from_1904) {
    FormattedNumber shown = {0};
    long long thousandths =
        format->milliseconds ? llround(value * DAY * 1000) : 1000 * llround(value * DAY);
    long long seconds = thousandths / 1000, days = seconds / DAY;
    /* Excel counts a 29 February 1900. */
    time_t moment = (days + (!from_1904 && days < 60) - unix_day(from_1904)) * DAY;
    char *end = shown.text;
    if (format->date)
        end += strftime(end, 16, "%Y-%m-%d", gmtime_r(&moment, &(struct tm){0}));
    if (format->time)
        end += snprintf(end, 24, "%s%02lld:%02lld", format->date ? " " : "",
                        (format->elapsed ? seconds : seconds % DAY) / 3600, seconds / 60 % 60);
    if (format->seconds)
        end += snprintf(end, 8, ":%02lld", seconds % 60);
    if (format->milliseconds)
        snprintf(end, 8, ".%03lld", thousandths % 1000);
    return shown;
}

FormattedNumber number_format_apply(const NumberFormat *format, double value, bool from_1904) {
    if ((format->date || format->time) && value >= 0 && value < DAYS_TO_YEAR_10000)
        return format_calendar(format, value, from_1904);
    Numeral numeral;
    if (format->percent) /* 15 digits hide the product's error: 0.07 gives 7.000000000000001 */
        numeral = number_exact(round_quickly(100 * value, 15));
    else if (format->digits && value >= 0 && value < 1e15 && value == floor(value))
        snprintf(numeral.text, sizeof numeral.text, "%0*.0f", format->digits, value + 0.0);
    else
        numeral = number_exact(value);
    FormattedNumber shown = {.number = !*format->prefix};
    stpcpy(stpcpy(stpcpy(shown.text, format->prefix), numeral.text),
           format->percent ? "%" : format->unit);
    return shown;
}

double days_from_iso(const char *text, bool from_1904) {
    struct tm date = {0};
    const char *clock = strptime(text, "%Y-%m-%d", &date);
    double days = clock ? (double)timegm(&date) / DAY + unix_day(from_1904) : 0;
    /* A time with no date is written on the day before the first. */
    days = fmax(days - (!from_1904 && days < 61), 0);
    char *rest = (char *)(clock ? clock : text);
    rest += strspn(rest, "PT ");
    if (!clock && !isdigit((unsigned char)*rest))
        return NAN;
    for (int per_day = 24; per_day <= DAY && isdigit((unsigned char)*rest); per_day *= 60) {
        days += strtod(rest, &rest) / per_day;
        rest += strspn(rest, ":HM");
    }
    return days;
}
