#include "core/space/spec.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond these, spans overflow or steps fall below the precision of a double. */
static const double MAX_BOUND = 1e150, MAX_STEPS = 1e14;

/* Unquotes in place and returns what follows the closing quote, or NULL if there is none. */
static char *unquote(char *item) {
    char *to = item;
    for (char *from = item + 1; *from; from++) {
        if (*from == '"' && *++from != '"') {
            *to = '\0';
            return from;
        }
        *to++ = *from;
    }
    return NULL;
}

char **list_split(const char *text, int *count, Error *error) {
    char *copy = duplicate_text(text), **items = NULL;
    *count = 0;
    for (char *next = copy; next;) {
        char *item = next + strspn(next, " ");
        bool quoted = *item == '"';
        next = quoted ? unquote(item) : item;
        char *rest = next ? text_trim(strsep(&next, ",")) : NULL;
        if (!rest || (quoted && *rest)) {
            error_set(error, STATUS_USAGE, "a double quote is unmatched in '%s'", text);
            list_free(items, *count);
            items = NULL;
            break;
        }
        APPEND(items, *count, duplicate_text(quoted ? item : rest));
    }
    free(copy);
    return items;
}

void list_free(char **items, int count) {
    for (int i = 0; i < count; i++)
        free(items[i]);
    free(items);
}

static bool read_finite(const char *text, double *value) {
    return number_parse(text, value) && isfinite(*value);
}

/* Whether the numbers lie more evenly by their logarithms, as 16,32,64 and 1e-4,1e-3,1e-2 do. */
static bool spaced_by_ratio(const double *numbers, int count) {
    if (count < 3 || numbers[0] <= 0 || numbers[count - 1] < 4 * numbers[0])
        return false;
    double by_difference = 0, by_ratio = 0, first = numbers[0], last = numbers[count - 1];
    for (int i = 1; i < count - 1; i++) {
        double even = i / (count - 1.0);
        by_difference += square((numbers[i] - first) / (last - first) - even);
        by_ratio += square(log(numbers[i] / first) / log(last / first) - even);
    }
    return by_ratio < by_difference;
}

static bool set_numbers(Param *param, Error *error) {
    double *numbers = param->numbers;
    sort_ascending(numbers, param->count);
    param->kind = PARAM_ORDERED;
    param->low = numbers[0];
    param->high = numbers[param->count - 1];
    if (fmax(-param->low, param->high) > MAX_BOUND)
        return fail_usage(error, "levels must lie within %g of zero", MAX_BOUND);
    for (int i = 1; i < param->count; i++)
        if (numbers[i] == numbers[i - 1])
            return fail_usage(error, "the level %s is given twice", number_exact(numbers[i]).text);
    param->log = spaced_by_ratio(numbers, param->count);
    return true;
}

static bool set_levels(Param *param, char *const *labels, int count, Error *error) {
    if (count < 1 || count > MAX_LEVELS)
        return fail_usage(error, "it has %d levels, and the limit is 1 to %d", count, MAX_LEVELS);
    param->count = count;
    param->numbers = allocate(count, sizeof *param->numbers);
    int numeric = 0;
    while (numeric < count && read_finite(labels[numeric], &param->numbers[numeric]))
        numeric++;
    if (numeric == count)
        return set_numbers(param, error);
    free(param->numbers);
    param->numbers = NULL;
    param->kind = PARAM_CATEGORY;
    param->levels = allocate(count, sizeof *param->levels);
    for (int i = 0; i < count; i++) {
        if (!name_check(labels[i], "a level", error))
            return false;
        for (int j = 0; j < i; j++)
            if (!strcmp(labels[i], labels[j]))
                return fail_usage(error, "the level '%s' is given twice", labels[i]);
        param->levels[i].label = duplicate_text(labels[i]);
    }
    return true;
}

static bool start_param(const char *name, Param *param, Error *error) {
    *param = (Param){.backfill = NAN};
    if (!name_check(name, "a parameter's name", error))
        return false;
    param->name = duplicate_text(name);
    return true;
}

static bool finish_param(bool ok, Param *param, Error *error) {
    if (!ok) {
        error_prefix(error, "parameter %.200s", param->name);
        param_free(param);
    }
    return ok;
}

bool param_from_labels(const char *name, char *const *labels, int count, Param *param,
                       Error *error) {
    return start_param(name, param, error) &&
           finish_param(set_levels(param, labels, count, error), param, error);
}

static bool read_modifiers(char *text, Param *param, Error *error) {
    bool whole = false;
    while (text) {
        char *word = text_trim(strsep(&text, ":"));
        if (text_equal_folded(word, "log"))
            param->log = true;
        else if (text_equal_folded(word, "int"))
            whole = true;
        else if (param->step || !read_finite(word, &param->step) || param->step <= 0)
            return fail_usage(error, "after ':' comes log, int or one positive step, not '%s'",
                              word);
    }
    if (whole && (fmod(param->low, 1) || fmod(param->high, 1) || fmod(param->step, 1)))
        return fail_usage(error, ":int needs whole numbers");
    if (whole && !param->step)
        param->step = 1;
    return true;
}

static bool read_range(char *text, Param *param, Error *error) {
    char *modifiers = text, *low = strsep(&modifiers, ":"), *high = strstr(low, "..");
    if (!high || high[2] == '.')
        return fail_usage(error, "write a range with two dots, such as 20..80");
    *high = '\0';
    high += 2;
    const char *bad = !read_finite(low, &param->low)     ? low
                      : !read_finite(high, &param->high) ? high
                                                         : NULL;
    if (bad)
        return fail_usage(error, "the bound '%s' is not a number%s", bad,
                          strchr(bad, ',') ? "; use a decimal point, not a comma" : "");
    if (!read_modifiers(modifiers, param, error))
        return false;
    if (param->low >= param->high)
        return fail_usage(error, "the low bound %s must be below the high bound %s", low, high);
    double size = fmax(-param->low, param->high), span = param->high - param->low;
    if (size > MAX_BOUND || (param->log && param->low > 0 && param->low < 1 / MAX_BOUND))
        return fail_usage(error, "bounds must lie between %g and %g in size", 1 / MAX_BOUND,
                          MAX_BOUND);
    if (param->log && param->low <= 0)
        return fail_usage(error, "a :log range must start above 0, and its bounds are values, not "
                                 "exponents; start at the least that matters, as in 1e-6..1:log");
    if (param->step > span * (1 + 1e-9))
        return fail_usage(error, "the step is larger than the range");
    if (size / (param->step ? param->step : span) > MAX_STEPS)
        return fail_usage(error, "the %s is too fine for numbers of that size",
                          param->step ? "step" : "range");
    return true;
}

static bool leaves_bracket_open(const char *label) {
    int depth = 0;
    for (; *label; label++)
        depth += !!strchr("([{", *label) - !!strchr(")]}", *label);
    return depth > 0;
}

/* Whether a comma seems to lie within a name: 1,4-dioxane, 2,2'-bipyridine, (R,R)-DIPAMP. */
static bool splits_name(const char *before, const char *after) {
    size_t stem = text_is_digits(before) ? strspn(after, "0123456789")
                                         : !strcmp(before, "N") && *after == 'N';
    const char *dash = after + stem + strspn(after + stem, "'\u2032");
    return leaves_bracket_open(before) ||
           (stem && *dash == '-' &&
            (isalpha((unsigned char)dash[1]) || dash[1] == '(' || dash[1] == '['));
}

/* Whether commas seem to lie within numbers: 0,5;1,5 or 0,5, 1,5 or 500,1,000. */
static bool splits_numbers(const char *text, char *const *labels, int count) {
    if (text[strspn(text, "0123456789,; -")])
        return false;
    bool padded = false, falls = false, rises = false;
    int spaced = 0;
    for (const char *at = text; (at = strstr(at, ", ")); at++)
        spaced++;
    for (int i = 1; i < count; i++) {
        padded |= labels[i][0] == '0' && labels[i][1] && labels[0][0] != '0';
        falls |= strtod(labels[i], NULL) < strtod(labels[i - 1], NULL);
        rises |= strtod(labels[i], NULL) > strtod(labels[i - 1], NULL);
    }
    return strchr(text, ';') || (padded && falls) ||
           (spaced && spaced < count - 1 && falls && rises);
}

/* Catches what was surely meant otherwise, which would else pass as labels. */
static bool check_list(const char *text, char *const *labels, int count, Error *error) {
    double number;
    if (strchr(text, '"'))
        return true;
    if (count == 1 && !read_finite(text, &number))
        return fail_usage(error,
                          "'%s' is neither a range such as 20..80 nor a list such as a,b,c; "
                          "put a single level in double quotes",
                          text);
    if (splits_numbers(text, labels, count))
        return fail_usage(error, "the commas in '%s' are unclear; list numbers as in 0.5,1,1000",
                          text);
    if (strchr("([{", *text) && leaves_bracket_open(*labels) &&
        strchr(")]}", text[strlen(text) - 1]))
        return fail_usage(error, "write a range as 20..80 and a list as a,b,c, without brackets; "
                                 "put a level with a comma in double quotes");
    for (int i = 0; i < count; i++) {
        const char *colon = strrchr(labels[i], ':');
        if (colon && (!strcmp(colon, ":log") || !strcmp(colon, ":int")))
            return fail_usage(error, "%s belongs to a range such as 1..100, not to a list", colon);
        if (i && splits_name(labels[i - 1], labels[i]))
            return fail_usage(error,
                              "is %s,%s one level? Put a level with a comma in double quotes",
                              labels[i - 1], labels[i]);
    }
    return true;
}

static bool read_values(char *text, Param *param, Error *error) {
    if (!*text)
        return fail_usage(error, "give a range such as 20..80 or a list such as a,b,c");
    /* A list of paths, such as ../a,../b, holds dots too. */
    char *dots = strstr(text, "..");
    if (dots && *text != '"' &&
        (!strchr(text, ',') || dots == text + strspn(text, "0123456789+-,eE ") ||
         isdigit((unsigned char)dots[2])) &&
        dots[2] != '/')
        return read_range(text, param, error);
    int count;
    char **labels = list_split(text, &count, error);
    if (!labels)
        return false;
    bool ok = check_list(text, labels, count, error) && set_levels(param, labels, count, error);
    list_free(labels, count);
    return ok;
}

bool spec_parse(const char *spec, Param *param, Error *error) {
    char *copy = duplicate_text(spec), *values = copy, *name = text_trim(strsep(&values, "="));
    bool ok = values ? start_param(name, param, error) &&
                           finish_param(read_values(text_trim(values), param, error), param, error)
                     : fail_usage(error,
                                  "'%.200s' is not a parameter such as temp=20..80 or "
                                  "solvent=DMF,THF",
                                  spec);
    free(copy);
    return ok;
}

static void write_label(FILE *out, const char *label, bool alone) {
    char *copy = duplicate_text(label);
    /* Quoted wherever check_list() or read_values() might take it for something else. */
    bool plain = !alone && !strpbrk(label, ",\":") && !strstr(label, "..") &&
                 label[strspn(label, "0123456789; -")] && !leaves_bracket_open(label) &&
                 strcmp(label, "N") != 0 && !strcmp(text_trim(copy), label);
    free(copy);
    if (plain) {
        fputs(label, out);
        return;
    }
    fputc('"', out);
    for (; *label; label++)
        fprintf(out, *label == '"' ? "\"%c" : "%c", *label);
    fputc('"', out);
}

char *spec_write(const Param *param) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "%s=", param->name);
    if (param->kind == PARAM_RANGE) {
        fprintf(out, "%s..%s", number_exact(param->low).text, number_exact(param->high).text);
        if (param->step == 1 && !fmod(param->low, 1) && !fmod(param->high, 1))
            fputs(":int", out);
        else if (param->step)
            fprintf(out, ":%s", number_exact(param->step).text);
        fputs(param->log ? ":log" : "", out);
    }
    int choices = param->kind == PARAM_RANGE ? 0 : (int)param_choices(param);
    for (int i = 0; i < choices; i++) {
        Numeral numeral;
        const char *label = param_write(param, param_choice(param, i), &numeral);
        fputs(i ? "," : "", out);
        if (param->kind == PARAM_CATEGORY)
            write_label(out, label, choices == 1);
        else
            fputs(label, out);
    }
    fclose(out);
    return text;
}

static bool read_when(const Param *parent, const char *list, Param *child, Error *error) {
    int count;
    char **labels = list_split(list, &count, error);
    if (!labels)
        return false;
    double *when = allocate(count, sizeof *when);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = param_read(parent, labels[i], &when[i], error);
        if (ok && parent->kind != PARAM_CATEGORY && param_snap(parent, when[i]) != when[i])
            ok = fail_usage(error, "%s never takes the value %s", parent->name, labels[i]);
    }
    list_free(labels, count);
    free(ok ? child->when : when);
    if (ok) {
        child->when = when;
        child->when_count = count;
    }
    return ok;
}

static bool set_condition(Space *space, char *text, Error *error) {
    char *joint = strstr(text, " if "), *equals = joint ? strchr(joint, '=') : NULL;
    if (!equals)
        return fail_usage(error, "'%s' is not a condition such as 'momentum if optimizer=sgd'",
                          text);
    *joint = *equals = '\0';
    int child = space_find(space, text_trim(text), error);
    int parent = child < 0 ? -1 : space_find(space, text_trim(joint + 4), error);
    if (parent < 0)
        return false;
    if (!param_choices(&space->params[parent]))
        return fail_usage(error, "%s is continuous, and a condition needs levels or steps",
                          space->params[parent].name);
    for (int above = parent;; above = space->params[above].parent) {
        if (above == child)
            return fail_usage(error, "%s would depend on itself", space->params[child].name);
        if (!space->params[above].when_count)
            break;
    }
    if (!read_when(&space->params[parent], equals + 1 + (equals[1] == '='), &space->params[child],
                   error))
        return false;
    space->params[child].parent = parent;
    return true;
}

bool space_set_condition(Space *space, const char *text, Error *error) {
    char *copy = duplicate_text(text);
    bool ok = set_condition(space, copy, error);
    free(copy);
    return ok;
}
