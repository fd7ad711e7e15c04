#include "core/space/expression.h"

#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <muParserDLL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of a category that does not apply, and of a label that it lacks. */
enum { NO_LEVEL = -1, FOREIGN_LEVEL = -2 };
enum { MAX_NESTING = 64 };

/* How far a value may lie from a whole number, for its size, and still be that number. */
static const double ROUND_OFF = 1e-12;

typedef struct {
    int index;        /* of the parameter, or of the caller's own variable */
    int descriptor;   /* or -1 for the parameter itself */
    double *by_level; /* the descriptor's values, or NULL */
    double absent;    /* what it counts as where it does not apply */
} Operand;

struct Expression {
    muParserHandle_t parser; /* NULL for a lone variable or number, which is values[0] */
    int width;               /* of a point */
    Operand *used;
    int used_count;
    double *values; /* [used_count], bound to the parser's variables */
};

static const struct {
    const char *typed, *meant;
} SPELLINGS[] = {
    {"**", "^"},   {"≤", "<="},  {"≥", ">="},   {"≠", "!="},  {"−", "-"},
    {"×", "*"},    {"==", "=="}, {"<=", "<="},  {">=", ">="}, {"!=", "!="},
    {"and", "&&"}, {"or", "||"}, {"pi", "_pi"}, {"π", "_pi"}, {"e", "_e"},
    {"log", "ln"}, {"not", "!"}, {"AND", "&&"}, {"OR", "||"}, {"NOT", "!"},
};

/* What other languages allow, and how it is said here. */
static const char IMPLICATION[] =
    "for 'if A then B' write 'not A or B', or 'A ? B : C' with an else";
static const char MEMBERSHIP[] = "for 'x in (a,b)' write 'x==a or x==b'";
static const struct {
    const char *typed, *advice;
} FOREIGN_FORMS[] = {
    {"if", IMPLICATION},
    {"IF", IMPLICATION},
    {"implies", IMPLICATION},
    {"->", IMPLICATION},
    {"=>", "write >= for 'at least', and 'not A or B' for 'A implies B'"},
    {"=<", "write <= for 'at most'"},
    {"in", MEMBERSHIP},
    {"not in", MEMBERSHIP},
    {"xor", "for 'A xor B' write '(A) != (B)'"},
    {"//", "for 'a//b' write 'floor(a/b)'"},
    {"<>", "write != for 'is not'"},
    {"=", "write == to compare, not ="},
};

/* 0.3 / 0.1 is 2.9999999999999996, and its floor should be 3. */
static double without_round_off(double value) {
    double whole = round(value);
    return fabs(value - whole) <= ROUND_OFF * fmax(1, fabs(value)) ? whole : value;
}

static double floor_of(double value) {
    return floor(without_round_off(value));
}

static double ceiling_of(double value) {
    return ceil(without_round_off(value));
}

/* round(x) or round(x, places). A half goes away from zero, as in a spreadsheet. */
static double round_of(const double *arguments, int count) {
    double scale = count == 1 ? 1 : count == 2 ? pow(10, arguments[1]) : NAN;
    return round(without_round_off(2 * arguments[0] * scale) / 2) / scale;
}

/* It has the divisor's sign. Digits that only the dividend's round-off could set are dropped. */
static double remainder_of(double dividend, double divisor) {
    double quotient = without_round_off(dividend / divisor);
    if (quotient == floor(quotient) && isfinite(quotient))
        return 0;
    double rest = dividend - divisor * floor(quotient);
    if (rest == floor(rest))
        return rest;
    double scale = pow(10, 13 - floor(log10(fmax(fabs(dividend), fabs(divisor)))));
    return round(rest * scale) / scale;
}

static double count_nonzero(const double *arguments, int count) {
    int nonzero = 0;
    for (int i = 0; i < count; i++)
        nonzero += arguments[i] != 0;
    return nonzero;
}

static void define_functions(muParserHandle_t parser) {
    enum { AS_A_PRODUCT = 7 }; /* muparser's precedence of * and / */
    mupDefineFun1(parser, "floor", floor_of, true);
    mupDefineFun1(parser, "ceil", ceiling_of, true);
    mupDefineMultFun(parser, "round", round_of, true);
    mupDefineMultFun(parser, "count", count_nonzero, true);
    mupDefineFun2(parser, "mod", remainder_of, true);
    mupDefineOprt(parser, "%", remainder_of, AS_A_PRODUCT, muOPRT_ASCT_LEFT, true);
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The length of `word` if `text` starts with it and does not go on into a longer word. */
static size_t match(const char *text, const char *word) {
    size_t length = strlen(word);
    bool found =
        !strncmp(text, word, length) && !(in_word(word[length - 1]) && in_word(text[length]));
    return found ? length : 0;
}

/* Whether the first `length` bytes are a function's name, and a bracket follows. */
static bool is_call(const char *text, size_t length) {
    return length > 1 && islower((unsigned char)*text) &&
           text[length + strspn(text + length, " ")] == '(';
}

static size_t match_quoted(const char *text, const char *word) {
    size_t length = *text && strchr("\"'`", *text) ? match(text + 1, word) : 0;
    return length && text[1 + length] == *text ? length + 2 : match(text, word);
}

typedef struct {
    const Space *space;
    const Param *category; /* the left side of a comparison that has yet to get its right */
    bool comparing;        /* the last thing read was == or != */
    int depth;             /* of brackets */
    unsigned char negations[MAX_NESTING + 1]; /* at each depth, each `not` that is still open */
    FILE *out;
} Translation;

/* `not` takes in a whole comparison, as in Python: `not a>0` becomes `(0==(a>0))`. */
static void close_negations(Translation *t) {
    for (; t->negations[t->depth]; t->negations[t->depth]--)
        fputs("))", t->out);
}

/* Writes an operator, a bracket or a function's name. False if it nests too deeply. */
static bool write_symbol(Translation *t, const char *symbol, size_t length) {
    if (strchr("&|?:,)", *symbol))
        close_negations(t);
    t->depth += (*symbol == '(') - (*symbol == ')' && t->depth);
    if (t->depth == MAX_NESTING)
        return false;
    if (*symbol != '!' || length > 1)
        return fwrite(symbol, 1, length, t->out);
    fputs("(0==(", t->out);
    return ++t->negations[t->depth] < MAX_NESTING;
}

/* A category's value is the index of its level, so to compare two, the right one's indices are
 * shifted onto the left one's. */
static void write_as_levels_of(const Param *left, const Param *right, int index, FILE *out) {
    fprintf(out, " (V%d", index);
    for (int i = 0; i < right->count; i++) {
        int level = param_find_label(left, right->levels[i].label);
        level = level < 0 ? FOREIGN_LEVEL : level;
        if (level != i)
            fprintf(out, "+max(0,1-abs(V%d-%d))*(%d)", index, i, level - i);
    }
    fputs(") ", out);
}

/* The descriptor that `text` starts by naming, or -1. Its case and unit may be left out. */
static int match_descriptor(const Param *param, const char *text, size_t *length) {
    int found = -1, count = param->descriptor_names ? param->descriptor_count : 0;
    *length = 0;
    for (int i = 0; i < count; i++) {
        size_t matched = match_quoted(text, param->descriptor_names[i]);
        found = matched > *length ? i : found;
        *length = matched > *length ? matched : *length;
    }
    if (found >= 0)
        return found;
    while (in_word(text[*length]))
        ++*length;
    char *word = format_text("%.*s", (int)*length, text);
    found = quantity_find(param->descriptor_names, sizeof(char *), count, word);
    free(word);
    return found;
}

/* Translates what follows the dot of ligand.price. Returns its length, or 0 on failure. */
static size_t translate_descriptor(Translation *t, const char *text, Error *error) {
    const Param *param = t->category;
    size_t length;
    int descriptor = match_descriptor(param, text, &length);
    if (!param->descriptor_names)
        return fail_usage(error, "%s has no named descriptors; give it a table of them",
                          param->name);
    if (descriptor < 0)
        return fail_usage(
            error, "%s has no descriptor '%.*s'; it has: %s", param->name, (int)length, text,
            name_list(param->descriptor_names, sizeof(char *), param->descriptor_count).text);
    for (const Level *level = param->levels; level < param->levels + param->count; level++)
        if (!level->descriptors && !level->retired)
            return fail_usage(error,
                              "the level '%s' of %s has no %s; give the table of descriptors "
                              "again, with a row for it",
                              level->label, param->name, param->descriptor_names[descriptor]);
    /* Written over the " V3 " of the category. */
    fseek(t->out, -1, SEEK_CUR);
    fprintf(t->out, "_%d ", descriptor);
    t->category = NULL;
    return length;
}

/* The parameter that a word names loosely, as temp does "Temp (°C)", unless the word has a meaning
 * of its own. Negative if there is none. */
static int match_loosely(const Space *space, const char *text, size_t *length) {
    while (in_word(text[*length]))
        ++*length;
    bool taken = is_call(text, *length);
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        taken = taken || match(text, SPELLINGS[i].typed);
    for (int i = 0; i < COUNT_OF(FOREIGN_FORMS); i++)
        taken = taken || match(text, FOREIGN_FORMS[i].typed);
    char *word = format_text("%.*s", (int)*length, text);
    /* t is not T. */
    int found = taken || *length < 2
                    ? -1
                    : quantity_find(&space->params->name, sizeof(Param), space->count, word);
    free(word);
    return found;
}

/* Translates the longest parameter name, or label, at `text`. Returns its length, or 0. */
static size_t translate_name(Translation *t, const char *text, size_t to_beat) {
    int param = -1, level = -1;
    for (int i = 0; t->comparing && t->category && i < t->category->count; i++) {
        size_t length = match_quoted(text, t->category->levels[i].label);
        if (length && length >= to_beat) {
            to_beat = length;
            level = i;
        }
    }
    for (int i = 0; level < 0 && i < t->space->count; i++) {
        size_t length = match_quoted(text, t->space->params[i].name);
        /* A parameter may be named count, and count(a,b) is still the function. */
        if (length > to_beat && !is_call(text, length)) {
            to_beat = length;
            param = i;
        }
    }
    if (!to_beat && !t->category)
        param = match_loosely(t->space, text, &to_beat);
    const Param *named = param < 0 ? NULL : &t->space->params[param];
    bool category = named && named->kind == PARAM_CATEGORY;
    if (level < 0 && (!named || (t->category && !(category && t->comparing))))
        return 0;
    if (level >= 0)
        fprintf(t->out, " %d ", level);
    else if (t->category)
        write_as_levels_of(t->category, named, param, t->out);
    else
        fprintf(t->out, " V%d ", param);
    t->category = category && !t->category ? named : NULL;
    return to_beat;
}

/* Anything else would compute with the order in which its levels were listed. */
static bool refuse_category(const Param *category, Error *error) {
    return fail_usage(
        error, "%s is a category, so follow it with == or != and one of its levels: %s",
        category->name, name_list(&category->levels->label, sizeof(Level), category->count).text);
}

/* Returns the length of what it translated, or 0 on failure. */
static size_t translate_token(Translation *t, const char *text, Error *error) {
    if (*text == '.' && t->category && !t->comparing) {
        size_t length = translate_descriptor(t, text + 1, error);
        return length ? length + 1 : 0;
    }
    char *end = (char *)text;
    if (isdigit((unsigned char)*text) || *text == '.')
        strtod(text, &end);
    size_t length = translate_name(t, text, end - text);
    t->comparing = !strncmp(text, "==", 2) || !strncmp(text, "!=", 2);
    if (length)
        return length;
    for (int i = 0; !t->comparing && i < COUNT_OF(FOREIGN_FORMS); i++)
        if (match(text, FOREIGN_FORMS[i].typed))
            return fail_usage(error, "%s", FOREIGN_FORMS[i].advice);
    /* Else a<=10%+b would be read as the remainder of 10 by b. */
    if (*text == '%' && strchr("+-*/<>=!&|),", text[1 + strspn(text + 1, " ")]))
        return fail_usage(error, "%% is a remainder, not a percentage; write 10 or 0.1 for 10%%");
    if (t->category && !t->comparing)
        return refuse_category(t->category, error);
    const char *meant = NULL;
    for (int i = 0; !meant && i < COUNT_OF(SPELLINGS); i++)
        if ((length = match(text, SPELLINGS[i].typed)))
            meant = SPELLINGS[i].meant;
    if (!meant) {
        while (islower((unsigned char)text[length]) ||
               (length && isdigit((unsigned char)text[length])))
            length++;
        if (!is_call(text, length))
            length = end > text ? (size_t)(end - text) : !!strchr("+-*/%^()<>&|!?:,", *text);
    }
    if (!length)
        return fail_usage(
            error, "'%.*s' is no parameter; the parameters are: %s",
            (int)(1 + strcspn(text + 1, " +-*/^()<>=!&|,")), text,
            name_list(&t->space->params[0].name, sizeof(Param), t->space->count).text);
    if (!write_symbol(t, meant ? meant : text, meant ? strlen(meant) : length))
        return fail_usage(error, "it is nested more than %d deep", MAX_NESTING);
    /* muparser allows no space before a function's bracket. */
    return is_call(text, length) ? length + strspn(text + length, " ") : length;
}

char *expression_translate(const Space *space, const char *text, Error *error) {
    if (!space->count) {
        error_set(error, STATUS_USAGE, "there are no parameters for it to use");
        return NULL;
    }
    if (strlen(text) > MAX_EXPRESSION) {
        error_set(error, STATUS_USAGE, "it is longer than %d bytes", MAX_EXPRESSION);
        return NULL;
    }
    char *translated = NULL;
    size_t size, length = 1;
    Translation t = {.space = space, .out = open_memstream(&translated, &size)};
    for (; length && *text; text += length) {
        length = strspn(text, " \t");
        if (length)
            fputc(' ', t.out);
        else
            length = translate_token(&t, text, error);
    }
    close_negations(&t);
    fclose(t.out);
    if (length && (!t.category || refuse_category(t.category, error)))
        return translated;
    free(translated);
    return NULL;
}

static double *descriptor_column(const Param *param, int descriptor) {
    double *column = allocate(param->count, sizeof *column);
    for (int i = 0; i < param->count; i++)
        column[i] = param->levels[i].descriptors ? param->levels[i].descriptors[descriptor] : NAN;
    return column;
}

/* V3 is a parameter, and V3_1 one of its descriptors. */
static void find_variables(Expression *expression, const Space *space, const char *text) {
    for (char *at = (char *)text; (at = strchr(at, 'V'));) {
        Operand found = {.index = (int)strtol(at + 1, &at, 10), .descriptor = -1};
        if (*at == '_')
            found.descriptor = (int)strtol(at + 1, &at, 10);
        bool known = false;
        for (const Operand *old = expression->used;
             !known && old < expression->used + expression->used_count; old++)
            known = old->index == found.index && old->descriptor == found.descriptor;
        if (known)
            continue;
        const Param *param = found.index < space->count ? &space->params[found.index] : NULL;
        if (param && found.descriptor >= 0)
            found.by_level = descriptor_column(param, found.descriptor);
        else if (param && param->kind == PARAM_CATEGORY)
            found.absent = NO_LEVEL;
        APPEND(expression->used, expression->used_count, found);
    }
    expression->values = allocate(expression->used_count + 1, sizeof *expression->values);
}

/* Most sides of comparisons are one variable or number, and a parser is costly to make. */
static bool read_lone_value(const char *text, double *value) {
    char *end;
    text += strspn(text, " ");
    text += *text == 'V';
    *value = strtod(text, &end);
    return isdigit((unsigned char)*text) && !end[strspn(end, " ")];
}

static bool make_parser(Expression *expression, const char *text, Error *error) {
    expression->parser = mupCreate(muBASETYPE_FLOAT);
    define_functions(expression->parser);
    for (int i = 0; i < expression->used_count; i++) {
        const Operand *operand = &expression->used[i];
        char name[32];
        snprintf(name, sizeof name, operand->by_level ? "V%d_%d" : "V%d", operand->index,
                 operand->descriptor);
        mupDefineVar(expression->parser, name, &expression->values[i]);
    }
    mupSetExpr(expression->parser, text);
    int results = 0;
    if (!mupError(expression->parser))
        mupEvalMulti(expression->parser, &results);
    return (!mupError(expression->parser) && results == 1) ||
           fail_usage(error, "%s",
                      results > 1 ? "a comma is out of place; decimals take a point"
                                  : "it is malformed; look for a missing operator, value or "
                                    "bracket, or an unknown function");
}

Expression *expression_compile(const Space *space, const char *translated, Error *error) {
    Expression *expression = allocate(1, sizeof *expression);
    expression->width = space->count;
    find_variables(expression, space, translated);
    if (read_lone_value(translated, expression->values) ||
        make_parser(expression, translated, error))
        return expression;
    expression_free(expression);
    return NULL;
}

Expression *expression_new(const Space *space, const char *text, Error *error) {
    char *translated = expression_translate(space, text, error);
    Expression *expression = translated ? expression_compile(space, translated, error) : NULL;
    free(translated);
    return expression;
}

void expression_free(Expression *expression) {
    if (!expression)
        return;
    if (expression->parser)
        mupRelease(expression->parser);
    for (int i = 0; i < expression->used_count; i++)
        free(expression->used[i].by_level);
    free(expression->used);
    free(expression->values);
    free(expression);
}

double expression_value_given(Expression *expression, const double *point, const double *extras) {
    for (int i = 0; i < expression->used_count; i++) {
        const Operand *operand = &expression->used[i];
        int index = operand->index;
        double value = index < expression->width ? point[index] : extras[index - expression->width];
        expression->values[i] = isnan(value)        ? operand->absent
                                : operand->by_level ? operand->by_level[(int)value]
                                                    : value;
    }
    return expression->parser ? mupEval(expression->parser) : expression->values[0];
}

double expression_value(Expression *expression, const double *point) {
    return expression_value_given(expression, point, point);
}

int expression_variable(const Expression *expression) {
    return !expression->parser && expression->used_count ? expression->used[0].index : -1;
}

bool expression_is_constant(const Expression *expression) {
    return !expression->used_count;
}

bool expression_uses(const Expression *expression, int param) {
    for (int i = 0; i < expression->used_count; i++)
        if (expression->used[i].index == param)
            return true;
    return false;
}
