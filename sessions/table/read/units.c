#include "sessions/table/read/units.h"

#include "models/support/memory.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/text_set.h"
#include "sessions/table/read/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uninorm.h>

enum { MAX_UNIT = sizeof(UnitSuffix){0}.unit };

static const struct {
    const char *symbol, *name;
    int power;
} PREFIXES[] = {{"", "", 0},       {"m", "milli", -3}, {"μ", "micro", -6}, {"u", "mc", -6},
                {"n", "nano", -9}, {"p", "pico", -12}, {"c", "centi", -2}, {"d", "deci", -1},
                {"k", "kilo", 3},  {"M", "mega", 6},   {"G", "giga", 9}};

/* A symbol, other spellings in any case, whether it takes prefixes, and what it stands for if it is
 * made of others. */
static const struct {
    const char *symbol, *names;
    bool prefixed;
    const char *definition;
} SYMBOLS[] = {
    {"m", "metre|meter", true, NULL},
    {"g", "gram", true, NULL},
    {"s", "sec|second", true, NULL},
    {"M", "molar", true, "mol/L"},
    {"L", "l|litre|liter", true, "dm3"},
    {"mol", "mole", true, NULL},
    {"K", "kelvin", true, NULL},
    {"Pa", "pascal", true, NULL},
    {"Pas", "", true, "Pa s"},
    {"bar", "", true, NULL},
    {"V", "volt", true, NULL},
    {"A", "amp|ampere", true, NULL},
    {"W", "watt", true, NULL},
    {"J", "joule", true, NULL},
    {"N", "newton", true, NULL},
    {"S", "siemens", true, NULL},
    {"Ω", "ohm", true, NULL},
    {"Hz", "hertz", true, "/s"},
    {"B", "byte", true, NULL},
    {"eV", "", true, NULL},
    {"Da", "dalton", true, "g/mol"},
    {"cal", "", true, NULL},
    {"Torr", "", true, NULL},
    {"C", "degc|oc|celsius|centigrade", false, NULL},
    {"F", "degf|fahrenheit", false, NULL},
    {"°", "deg|degree", false, NULL},
    {"rad", "radian", false, NULL},
    {"min", "minute", false, NULL},
    {"h", "hr|hour", false, NULL},
    {"d", "day", false, NULL},
    {"%", "pct|percent", false, NULL},
    {"wt", "w/w|m/m|weight|mass", false, NULL},
    {"vol", "v/v|volume", false, NULL},
    {"eq", "equiv|equivalent", false, NULL},
    {"rpm", "", false, "/min"},
    {"cc", "", false, "mL"},
    {"cP", "cps", false, "mPa s"},
    {"µm", "micron", false, "um"},
    {"Å", "angstrom", false, NULL},
    {"$", "usd|dollar", false, NULL},
    {"€", "eur|euro", false, NULL},
    {"£", "gbp", false, NULL},
    {"ppm", "", false, NULL},
    {"ppb", "", false, NULL},
    {"psi", "", false, NULL},
    {"atm", "", false, NULL},
    {"inch", "in|inches", false, NULL},
    {"lb", "", false, NULL},
};

/* A power of ten, times a product of symbols. Those above and below the line do not cancel, as mg/g
 * is not mL/L. */
typedef struct {
    int power;
    uint64_t symbols;  /* the sum of their hashes */
    uint64_t quantity; /* likewise, with one symbol for all that measure the same */
    int known, unknown;
    bool percent;
} Unit;

/* With `folded`, case counts only in the letters whose two cases SI tells apart. */
static bool starts_with_symbol(const char *text, const char *symbol, bool folded) {
    bool cased = !folded || (*symbol && !symbol[1] && strchr("mMsSpP", *symbol));
    return !(cased ? strncmp : strncasecmp)(text, symbol, strlen(symbol));
}

static bool is_symbol(const char *word, int index, bool folded) {
    const char *symbol = SYMBOLS[index].symbol;
    return *word && ((strlen(word) == strlen(symbol) && starts_with_symbol(word, symbol, folded)) ||
                     word_among(word, SYMBOLS[index].names));
}

/* Finds the word in the two tables: as it is spelt, or else with its case folded. */
static bool find_word(const char *word, int *prefix, int *symbol) {
    for (int folded = 0; folded < 2; folded++)
        for (*prefix = 0; *prefix < COUNT_OF(PREFIXES); ++*prefix) {
            const char *letter = PREFIXES[*prefix].symbol, *name = PREFIXES[*prefix].name;
            const char *rest = !strncasecmp(word, name, strlen(name))     ? word + strlen(name)
                               : starts_with_symbol(word, letter, folded) ? word + strlen(letter)
                                                                          : NULL;
            for (*symbol = 0; rest && *symbol < COUNT_OF(SYMBOLS); ++*symbol)
                if ((!*prefix || SYMBOLS[*symbol].prefixed) && is_symbol(rest, *symbol, folded))
                    return true;
        }
    return false;
}

static void multiply(Unit *unit, const char *text, int exponent);

/* NOLINTNEXTLINE(misc-no-recursion): a definition is made of earlier symbols */
static void multiply_word(Unit *unit, char *word, int exponent) {
    int prefix, symbol;
    const char *name = word;
    bool known = find_word(word, &prefix, &symbol);
    size_t length = strlen(word);
    if (!known && length > 2 && tolower(word[length - 1]) == 's') {
        word[length - 1] = '\0';
        known = find_word(word, &prefix, &symbol);
    }
    if (known) {
        unit->power += exponent * PREFIXES[prefix].power;
        if (SYMBOLS[symbol].definition) {
            multiply(unit, SYMBOLS[symbol].definition, exponent);
            return;
        }
        name = SYMBOLS[symbol].symbol;
        unit->known++;
        unit->percent |= *name == '%';
    } else {
        for (char *c = word; *c; c++)
            *c = (char)tolower(*c);
        unit->unknown += !isdigit((unsigned char)*word);
    }
    unit->symbols += text_hash(exponent < 0, name) * abs(exponent);
    static const char *const QUANTITIES[] = {"K|C|F", "s|min|h|d", "Pa|bar|psi|atm|Torr"};
    for (int i = 0; i < COUNT_OF(QUANTITIES); i++)
        name = word_among(name, QUANTITIES[i]) ? QUANTITIES[i] : name;
    unit->quantity += text_hash(exponent < 0, name) * abs(exponent);
}

/* Digits, a sign such as %, a ratio such as w/w, or letters. */
static size_t word_length(const char *text) {
    if (isdigit((unsigned char)*text))
        return strspn(text, "0123456789");
    if (!strncmp(text, "°", 2))
        return 2;
    if (!strncasecmp(text, "w/w", 3) || !strncasecmp(text, "v/v", 3))
        return 3;
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] & 0x80)
        length++;
    return length ? length : 1;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void multiply(Unit *unit, const char *text, int exponent) {
    static const char GAPS[] = " .,*^_-()[]";
    for (int side = exponent; *(text += strspn(text, GAPS));) {
        char word[MAX_UNIT], *end = (char *)text + word_length(text);
        snprintf(word, sizeof word, "%.*s", (int)(end - text), text);
        const char *raised = end + (*end == '^');
        long power = 1;
        if (*word != '/' && isdigit((unsigned char)raised[*raised == '-']))
            power = strtol(raised, &end, 10) % 100;
        text = end;
        char next = text[strspn(text, GAPS)];
        bool silent = !strcmp(word, "1") || (next && word_among(word, "in")) ||
                      (next && next != '/' && word_among(word, "°|deg|degree|degrees"));
        if (word_among(word, "/|per"))
            side = -exponent;
        else if (!silent)
            multiply_word(unit, word, side * (int)power);
    }
}

/* Compatibility forms give μ for µ, °C for ℃ and plain digits for raised ones. A capital mu comes
 * from a header that was put into upper case. */
static Unit unit_read(const char *text) {
    static const char *const PLAIN[][2] = {
        {"−", "-"}, {"·", " "}, {"⋅", " "}, {"\u030a", "°"}, {"\u039c", "μ"}};
    char *plain = (char *)u8_normalize(UNINORM_NFKC, (const uint8_t *)text, strlen(text) + 1, NULL,
                                       &(size_t){0});
    for (int i = 0; plain && i < COUNT_OF(PLAIN); i++)
        for (char *at; (at = strstr(plain, PLAIN[i][0]));) {
            const char *rest = at + strlen(PLAIN[i][0]);
            memmove(mempcpy(at, PLAIN[i][1], strlen(PLAIN[i][1])), rest, strlen(rest) + 1);
        }
    Unit unit = {0};
    multiply(&unit, plain ? plain : "", 1);
    free(plain);
    return unit;
}

bool unit_is_possible(const char *text) {
    Unit unit = strlen(text) < MAX_UNIT ? unit_read(text) : (Unit){0};
    return unit.known || unit.unknown;
}

bool unit_is_known(const char *text) {
    Unit unit = strlen(text) < MAX_UNIT ? unit_read(text) : (Unit){0};
    return unit.known && !unit.unknown;
}

/* As a.u. and AU are. */
static bool same_but_for_stops(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, ". ");
        b += strspn(b, ". ");
        if (!*a || tolower(*a) != tolower(*b))
            return !*a && !*b;
    }
}

bool units_same(const char *a, const char *b) {
    if (!strcmp(a, b))
        return true;
    Unit left = unit_read(a), right = unit_read(b);
    if (left.percent && right.percent &&
        (left.known + left.unknown == 1 || right.known + right.unknown == 1))
        return true;
    return (left.power == right.power && left.symbols == right.symbols) ||
           ((left.unknown || right.unknown) && same_but_for_stops(a, b) &&
            left.power * right.power == 0);
}

bool units_conflict(const UnitSuffix *a, const UnitSuffix *b) {
    return unit_is_possible(a->unit) && unit_is_possible(b->unit) &&
           !units_same(a->unit, b->unit) &&
           ((a->certain && b->certain) ||
            unit_read(a->unit).quantity == unit_read(b->unit).quantity);
}

UnitSuffix unit_suffix(const char *name) {
    UnitSuffix suffix = {.stem = strlen(name)};
    size_t length;
    const char *unit = name_unit(name, &length);
    if (unit && length < MAX_UNIT) {
        suffix = (UnitSuffix){.stem = unit - name - 1, .certain = true};
        memcpy(suffix.unit, unit, length);
        return suffix;
    }
    for (unit = name; *unit && (unit = strpbrk(unit + 1, " _/,%"));) {
        const char *start = unit + strspn(unit, " _/,");
        if (!strchr(start, '_') && !text_is_digits(start) &&
            !word_among(start, "weight|mass|volume") && unit_is_known(start)) {
            suffix.stem = unit - name;
            snprintf(suffix.unit, sizeof suffix.unit, "%s", start);
            break;
        }
    }
    return suffix;
}

const char *unit_in_cell(const char *cell) {
    char number[MAX_UNIT];
    size_t length = strlen(cell);
    if (length >= sizeof number || isalpha((unsigned char)*cell) || numeral_kind(cell))
        return NULL;
    memcpy(number, cell, length);
    while (length && --length) {
        if (!isdigit((unsigned char)cell[length - 1]))
            continue;
        number[length] = '\0';
        if (numeral_kind(number))
            return cell + length;
    }
    return NULL;
}
