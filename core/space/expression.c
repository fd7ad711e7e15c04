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

struct Expression {
    muParserHandle_t parser;
    int *used, used_count;
    double *values; /* [used_count], bound to the parser's variables */
    double *absent; /* [used_count]: what each counts as where it does not apply */
};

static const struct {
    const char *typed, *meant;
} SPELLINGS[] = {
    {"**", "^"},   {"≤", "<="},  {"≥", ">="},  {"≠", "!="},   {"−", "-"},    {"×", "*"},
    {"==", "=="},  {"<=", "<="}, {">=", ">="}, {"!=", "!="},  {"and", "&&"}, {"or", "||"},
    {"pi", "_pi"}, {"π", "_pi"}, {"e", "_e"},  {"log", "ln"},
};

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

static size_t match_quoted(const char *text, const char *word) {
    size_t length = *text && strchr("\"'`", *text) ? match(text + 1, word) : 0;
    return length && text[1 + length] == *text ? length + 2 : match(text, word);
}

typedef struct {
    const Space *space;
    const Param *category; /* the left side of a comparison that has yet to get its right */
    bool comparing;        /* the last thing read was == or != */
    FILE *out;
} Translation;

/* A category's value is the index of its level, so to compare two, the right one's indices are
 * shifted onto the left one's. */
static void write_as_levels_of(const Param *left, const Param *right, int index, FILE *out) {
    fprintf(out, " (V%d", index);
    for (int i = 0; i < right->count; i++) {
        int level = param_find_label(left, right->levels[i].label);
        level = level < 0 ? FOREIGN_LEVEL : level;
        if (level != i)
            fprintf(out, "+(V%d==%d)*(%d)", index, i, level - i);
    }
    fputs(") ", out);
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
        if (length > to_beat) {
            to_beat = length;
            param = i;
        }
    }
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
    char *end = (char *)text;
    if (isdigit((unsigned char)*text) || *text == '.')
        strtod(text, &end);
    size_t length = translate_name(t, text, end - text);
    t->comparing = !strncmp(text, "==", 2) || !strncmp(text, "!=", 2);
    if (length)
        return length;
    if (t->category && !t->comparing && *text != '=')
        return refuse_category(t->category, error);
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        if ((length = match(text, SPELLINGS[i].typed))) {
            fputs(SPELLINGS[i].meant, t->out);
            return length;
        }
    while (islower((unsigned char)text[length]) || (length && isdigit((unsigned char)text[length])))
        length++;
    if (!length || text[length + strspn(text + length, " ")] != '(') /* not a function */
        length = end > text ? (size_t)(end - text) : !!strchr("+-*/^()<>&|?:,", *text);
    fwrite(text, 1, length, t->out);
    if (!length && *text == '=')
        error_set(error, STATUS_USAGE, "write == to compare, not =");
    else if (!length)
        error_set(error, STATUS_USAGE, "'%.*s' is no parameter; the parameters are: %s",
                  (int)(1 + strcspn(text + 1, " +-*/^()<>=!&|,")), text,
                  name_list(&t->space->params[0].name, sizeof(Param), t->space->count).text);
    return length;
}

char *expression_translate(const Space *space, const char *text, Error *error) {
    if (!space->count) {
        error_set(error, STATUS_USAGE, "there are no parameters for it to use; give them with -p");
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
    fclose(t.out);
    if (length && (!t.category || refuse_category(t.category, error)))
        return translated;
    free(translated);
    return NULL;
}

static void bind_variables(Expression *expression, const Space *space, const char *text) {
    expression->values = allocate(space->count, sizeof *expression->values);
    expression->absent = allocate(space->count, sizeof *expression->absent);
    for (const char *at = text; (at = strchr(at, 'V'));) {
        int param = (int)strtol(++at, NULL, 10);
        if (expression_uses(expression, param))
            continue;
        char name[16];
        snprintf(name, sizeof name, "V%d", param);
        mupDefineVar(expression->parser, name, &expression->values[expression->used_count]);
        if (space->params[param].kind == PARAM_CATEGORY)
            expression->absent[expression->used_count] = NO_LEVEL;
        APPEND(expression->used, expression->used_count, param);
    }
}

Expression *expression_compile(const Space *space, const char *translated, size_t length,
                               Error *error) {
    Expression *expression = allocate(1, sizeof *expression);
    expression->parser = mupCreate(muBASETYPE_FLOAT);
    char *text = format_text("%.*s", (int)length, translated);
    bind_variables(expression, space, text);
    mupSetExpr(expression->parser, text);
    free(text);
    int results = 0;
    if (!mupError(expression->parser))
        mupEvalMulti(expression->parser, &results);
    if (!mupError(expression->parser) && results == 1)
        return expression;
    error_set(error, STATUS_USAGE, "%s",
              results > 1 ? "a comma is out of place; decimals take a point"
                          : "it is malformed; look for a missing operator, value or bracket, or an "
                            "unknown function");
    expression_free(expression);
    return NULL;
}

Expression *expression_new(const Space *space, const char *text, Error *error) {
    char *translated = expression_translate(space, text, error);
    Expression *expression =
        translated ? expression_compile(space, translated, strlen(translated), error) : NULL;
    free(translated);
    return expression;
}

void expression_free(Expression *expression) {
    if (!expression)
        return;
    mupRelease(expression->parser);
    free(expression->used);
    free(expression->values);
    free(expression->absent);
    free(expression);
}

double expression_value(Expression *expression, const double *point) {
    for (int i = 0; i < expression->used_count; i++) {
        double value = point[expression->used[i]];
        expression->values[i] = isnan(value) ? expression->absent[i] : value;
    }
    return mupEval(expression->parser);
}

bool expression_uses(const Expression *expression, int param) {
    for (int i = 0; i < expression->used_count; i++)
        if (expression->used[i] == param)
            return true;
    return false;
}
