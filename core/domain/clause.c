#include "core/domain/clause.h"

#include "models/support/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Relative slack for round-off, so that 0.1 + 0.2 <= 0.3 holds. */
static const double SLACK = 1e-12;
static const char SIGNS[] = "<>=!";
enum { MAX_COMPARISONS = 4096 };

typedef struct {
    const Space *space;
    int comparisons;
    Error *error;
} ClauseParser;

/* The first of `signs` outside all brackets in [text, end), or `end`. */
static const char *find_outside(const char *text, const char *end, const char *signs) {
    for (int depth = 0; text < end && (depth || !strchr(signs, *text)); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static bool has_outside(const char *text, const char *end, const char *signs) {
    return find_outside(text, end, signs) != end;
}

/* Drops the spaces and the brackets that surround all of it. */
static void unwrap(const char **text, const char **end) {
    for (;; ++*text, --*end) {
        while (*text < *end && **text == ' ')
            ++*text;
        while (*text < *end && (*end)[-1] == ' ')
            --*end;
        if (*text == *end || **text != '(' || find_outside(*text + 1, *end, ")") != *end - 1)
            return;
    }
}

static Clause *add_part(Clause *whole, ClauseKind kind) {
    APPEND(whole->parts, whole->part_count, (Clause){.kind = kind, .space = whole->space});
    return &whole->parts[whole->part_count - 1];
}

static bool reads(const Clause *clause, int param) {
    for (int i = 0; i < clause->part_count; i++)
        for (int k = 0; k < clause->parts[i].param_count; k++)
            if (clause->parts[i].params[k] == param)
                return true;
    return clause->left &&
           (expression_uses(clause->left, param) || expression_uses(clause->right, param));
}

static void list_params(Clause *clause) {
    clause->param_count = 0;
    for (int i = 0; i < clause->space->count; i++)
        if (reads(clause, i))
            APPEND(clause->params, clause->param_count, i);
}

static bool add_clause(ClauseParser *parser, Clause *whole, const char *text, const char *end);

/* Copies a side of `comparison` to `out`, with a variable in place of each switch. Everything that
 * count() counts is one. */
static bool write_side(ClauseParser *parser, Clause *comparison, const char *text, const char *end,
                       bool counted, FILE *out) {
    const char *start = text;
    while (text < end) {
        const char *stop = find_outside(text, end, ",?:");
        if (counted || has_outside(text, stop, "<>=!&|")) {
            fprintf(out, " V%d ", parser->space->count + comparison->part_count);
            if (!add_clause(parser, comparison, text, stop))
                return false;
            text = stop;
        }
        while (text < stop) {
            fputc(*text, out);
            if (*text++ != '(')
                continue;
            const char *name = text - 1, *close = find_outside(text, stop, ")");
            bool counts = name - start >= 5 && !strncmp(name - 5, "count", 5);
            if (!write_side(parser, comparison, text, close, counts, out))
                return false;
            text = close;
        }
        if (text < end)
            fputc(*text++, out);
    }
    return true;
}

static Expression *compile_side(ClauseParser *parser, Clause *comparison, const char *text,
                                const char *end) {
    char *side = NULL;
    size_t size;
    FILE *out = open_memstream(&side, &size);
    bool written = write_side(parser, comparison, text, end, false, out);
    fclose(out);
    /* These letters are in every function's name, and in neither _pi, _e nor a number. */
    comparison->rational &= !strpbrk(side, "acdlmnorsx%^?");
    comparison->stepwise |= strstr(side, "mod") || strchr(side, '%') || strstr(side, "floor") ||
                            strstr(side, "ceil") || strstr(side, "round");
    Expression *expression =
        written ? expression_compile(parser->space, side, parser->error) : NULL;
    free(side);
    return expression;
}

/* The sides are [text, sign) and [after, end). A value that stands alone is compared with 0. */
static bool add_comparison(ClauseParser *parser, Clause *whole, const char *text, const char *sign,
                           const char *after, const char *end) {
    if (++parser->comparisons > MAX_COMPARISONS)
        return fail_usage(parser->error, "the constraints make more than %d comparisons",
                          MAX_COMPARISONS);
    bool alone = sign == end;
    Clause *clause = add_part(whole, alone || *sign == '!' ? CLAUSE_UNEQUAL
                                     : *sign == '='        ? CLAUSE_EQUAL
                                     : sign[1] == '='      ? CLAUSE_AT_MOST
                                                           : CLAUSE_BELOW);
    clause->rational = true;
    bool reversed = !alone && *sign == '>';
    Expression **first = reversed ? &clause->right : &clause->left;
    Expression **second = reversed ? &clause->left : &clause->right;
    if (!(*first = compile_side(parser, clause, text, sign)) ||
        !(*second = alone ? expression_compile(parser->space, "0", parser->error)
                          : compile_side(parser, clause, after, end)))
        return false;
    clause->states = allocate(clause->part_count, sizeof *clause->states);
    clause->slopes = allocate(parser->space->count, sizeof *clause->slopes);
    list_params(clause);
    return true;
}

static const char *past_sign(const char *sign) {
    return sign + 1 + (sign[1] == '=');
}

/* Adds [text, end) to `whole`, as one part or, where `whole` is joined in the same way, several. */
static bool add_clause(ClauseParser *parser, Clause *whole, const char *text, const char *end) {
    unwrap(&text, &end);
    const char *sign = has_outside(text, end, "?") ? end : find_outside(text, end, SIGNS);
    const char *joiner = has_outside(text, end, "?")   ? NULL
                         : has_outside(text, end, "|") ? "|"
                         : has_outside(text, end, "&") ? "&"
                                                       : NULL;
    if (!joiner && sign == end)
        return add_comparison(parser, whole, text, end, end, end);
    if (!joiner && !has_outside(past_sign(sign), end, SIGNS))
        return add_comparison(parser, whole, text, sign, past_sign(sign), end);
    ClauseKind kind = joiner && *joiner == '|' ? CLAUSE_ANY : CLAUSE_ALL;
    Clause *joined = whole->kind == kind ? whole : add_part(whole, kind);
    /* Read as `and`, the power-of-two test n & (n-1) == 0 would allow only 1. */
    bool single = joiner && find_outside(text, end, joiner)[1] != *joiner;
    for (const char *joint = NULL; joiner && joint != end;) {
        joint = find_outside(text, end, joiner);
        if (single && strcspn(text, SIGNS) >= (size_t)(joint - text))
            return fail_usage(parser->error, "%s joins comparisons, and does not work on bits",
                              joiner);
        if (!add_clause(parser, joined, text, joint))
            return false;
        text = joint == end ? end : joint + 1 + (joint[1] == *joiner);
    }
    /* A chain such as 1 <= a+b < 3 is the `and` of a comparison for each sign. */
    while (!joiner && sign != end) {
        const char *next = find_outside(past_sign(sign), end, SIGNS);
        if (!add_comparison(parser, joined, text, sign, past_sign(sign), next))
            return false;
        text = past_sign(sign);
        sign = next;
    }
    list_params(joined);
    return true;
}

static bool add_constraint(ClauseParser *parser, Clause *root, const char *typed) {
    char *text = expression_translate(parser->space, typed, parser->error);
    int first = root->part_count;
    bool ok =
        text &&
        (strpbrk(text, "<>=|?") ||
         fail_usage(parser->error, "it compares nothing; write such as a+b<=1 or a+b+c==100")) &&
        add_clause(parser, root, text, text + strlen(text));
    free(text);
    for (int i = first; ok && i < root->part_count; i++)
        ok = root->parts[i].param_count || fail_usage(parser->error, "it names no parameter");
    return ok;
}

bool clause_parse(const Setup *setup, Clause *root, Error *error) {
    ClauseParser parser = {.space = &setup->space, .error = error};
    *root = (Clause){.kind = CLAUSE_ALL, .space = &setup->space};
    for (int i = 0; i < setup->constraint_count; i++)
        if (!add_constraint(&parser, root, setup->constraints[i])) {
            error_prefix(error, "constraint '%.200s'", setup->constraints[i]);
            return false;
        }
    list_params(root);
    return true;
}

bool clause_add(Clause *root, const char *typed, Error *error) {
    bool ok = add_constraint(&(ClauseParser){.space = root->space, .error = error}, root, typed);
    list_params(root);
    return ok;
}

void clause_free(Clause *clause) {
    for (int i = 0; i < clause->part_count; i++)
        clause_free(&clause->parts[i]);
    expression_free(clause->left);
    expression_free(clause->right);
    free(clause->parts);
    free(clause->params);
    free(clause->states);
    free(clause->slopes);
}

bool clause_equates(const Clause *clause, bool truth) {
    return clause->kind == (truth ? CLAUSE_EQUAL : CLAUSE_UNEQUAL);
}

bool clause_compares_levels(const Clause *clause) {
    return clause->left && !clause->part_count && clause->param_count &&
           clause->space->params[clause->params[0]].kind == PARAM_CATEGORY;
}

bool clause_reads_numbers(const Clause *clause) {
    for (int k = 0; k < clause->param_count; k++) {
        int i = clause->params[k];
        if (clause->space->params[i].kind != PARAM_CATEGORY &&
            (expression_uses(clause->left, i) || expression_uses(clause->right, i)))
            return true;
    }
    return false;
}

double clause_difference(Clause *clause, const double *point) {
    return expression_value_given(clause->left, point, clause->states) -
           expression_value_given(clause->right, point, clause->states);
}

static bool compare(Clause *clause, bool truth, const double *point, double tolerance) {
    double left = expression_value_given(clause->left, point, clause->states);
    double right = expression_value_given(clause->right, point, clause->states);
    double size = fabs(left) > fabs(right) ? fabs(left) : fabs(right);
    double excess = clause->excess = left - right;
    bool finite = isfinite(excess);
    if (tolerance && finite && clause->kind != CLAUSE_UNEQUAL && fabs(excess) <= tolerance * size)
        return true;
    /* Against zero, as in a+b-c==0, only the terms tell the size of the round-off. */
    for (int k = 0; excess && (!left || !right) && k < clause->param_count; k++) {
        int i = clause->params[k];
        if (clause->space->params[i].kind != PARAM_CATEGORY && 1e-3 * fabs(point[i]) > size)
            size = 1e-3 * fabs(point[i]);
    }
    double slack = finite ? SLACK * size : 0;
    if (clause->kind == CLAUSE_EQUAL || clause->kind == CLAUSE_UNEQUAL)
        return clause_equates(clause, truth) ? fabs(excess) <= slack : fabs(excess) > slack;
    double beyond = truth ? excess : -excess;
    if (clause->kind == (truth ? CLAUSE_AT_MOST : CLAUSE_BELOW))
        return beyond <= slack;
    clause->excess += (truth ? 1e3 : -1e3) * slack; /* A strict bound is aimed inside. */
    return beyond < -slack;
}

bool clause_is(Clause *clause, bool truth, const double *point) {
    return compare(clause, truth, point, 0);
}

bool clause_holds(Clause *clause, const double *point, double tolerance) {
    if (clause->left) {
        for (int i = 0; i < clause->part_count; i++)
            clause->states[i] = clause_holds(&clause->parts[i], point, 0);
        return compare(clause, true, point, tolerance);
    }
    bool any = clause->kind == CLAUSE_ANY;
    for (int i = 0; i < clause->part_count; i++)
        if (clause_holds(&clause->parts[i], point, tolerance) == any)
            return any;
    return !any;
}

bool clause_is_moot(const Clause *clause, const double *point) {
    bool moot = true;
    for (const int *i = clause->params; i != clause->params + clause->param_count; i++) {
        if (isnan(point[*i]) && clause->space->params[*i].context)
            return true;
        moot &= isnan(point[*i]) || clause->space->params[*i].context;
    }
    return moot;
}

void clause_measure_slopes(Clause *clause, double *point, double share) {
    double base = clause_difference(clause, point);
    for (int k = 0; k < clause->param_count; k++) {
        int i = clause->params[k];
        const Param *param = &clause->space->params[i];
        double value = point[i], nudge = share * (param->log ? value : param->high - param->low);
        clause->slopes[i] = 0;
        if (param->kind == PARAM_CATEGORY || isnan(value) || !nudge)
            continue;
        point[i] += value + nudge > param->high ? -nudge : nudge;
        double rise = clause_difference(clause, point) - base;
        clause->slopes[i] = isfinite(rise) ? rise / (point[i] - value) : 0;
        point[i] = value;
    }
}
