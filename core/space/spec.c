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
    *param = (Param){.backfill = NAN, .now = NAN};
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

static bool check_range(const Param *param, Error *error) {
    if (param->low >= param->high)
        return fail_usage(error, "the low bound %s must be below the high bound %s",
                          number_exact(param->low).text, number_exact(param->high).text);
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

bool param_from_range(const char *name, Param range, Param *param, Error *error) {
    if (!start_param(name, param, error))
        return false;
    param->low = range.low;
    param->high = range.high;
    param->step = range.step;
    param->log = range.log;
    return finish_param(check_range(param, error), param, error);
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
    return read_modifiers(modifiers, param, error) && check_range(param, error);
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
static bool check_list(const char *text, char *const *labels, int count, bool context,
                       Error *error) {
    double number;
    if (strchr(text, '"'))
        return true;
    if (count == 1 && !context && !read_finite(text, &number))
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
    if (dots && !memchr(text, '"', dots - text) &&
        (!strchr(text, ',') || dots == text + strspn(text, "0123456789+-,eE ") ||
         isdigit((unsigned char)dots[2])) &&
        dots[2] != '/')
        return read_range(text, param, error);
    int count;
    char **labels = list_split(text, &count, error);
    if (!labels)
        return false;
    bool ok = check_list(text, labels, count, param->context, error) &&
              set_levels(param, labels, count, error);
    list_free(labels, count);
    return ok;
}

/* The "=" that follows a name in double quotes, or NULL. */
static const char *sign_after_quotes(const char *spec) {
    spec += strspn(spec, " ");
    char *copy = duplicate_text(spec), *rest = *copy == '"' ? unquote(copy) : NULL;
    const char *sign = rest ? spec + (rest - copy) + strspn(rest, " ") : "";
    free(copy);
    return *sign == '=' ? sign : NULL;
}

/* Whether the text from the first "=" to a later one belongs to the name. It does before a range,
 * as in a=b ratio=1..5, and as in "pH=7 buffer" or "rate (k=on)", which no first label resembles.
 */
static bool name_goes_on(const char *spec, const char *first, const char *later) {
    char *end, *head = format_text("%.*s", (int)(first - spec), spec);
    bool bracketed = leaves_bracket_open(head), listed = memchr(first, ',', later - first);
    free(head);
    strtod(later + 1, &end);
    bool number = end > later + 1;
    /* Of "1..5", strtod() takes the first dot too. */
    bool range = number && end[strspn(end, " ")] == '.' && strstr(later, "..");
    return range || bracketed ||
           (!listed && (isdigit((unsigned char)first[1 + strspn(first + 1, " ")]) ||
                        (number && *end == ',' && !later[strspn(later, "=0123456789.,-+eE ")])));
}

const char *spec_values(const char *spec) {
    const char *sign = sign_after_quotes(spec), *first = strchr(spec, '=');
    if (sign || !first)
        return sign ? sign + 1 : NULL;
    sign = first;
    for (const char *at = first + 1; *at && *at != '"'; at++)
        if (*at == '=' && name_goes_on(spec, sign, at))
            sign = at;
    return sign + 1;
}

char *spec_name(const char *spec) {
    const char *values = spec_values(spec);
    char *copy = format_text("%.*s", values ? (int)(values - 1 - spec) : MAX_NAME, spec);
    char *trimmed = text_trim(copy);
    if (sign_after_quotes(spec))
        unquote(trimmed);
    char *name = duplicate_text(trimmed);
    free(copy);
    return name;
}

bool spec_parse(const char *spec, Param *param, Error *error) {
    char *name = spec_name(spec), *values = duplicate_text(spec_values(spec));
    bool ok = values ? start_param(name, param, error) &&
                           finish_param(read_values(text_trim(values), param, error), param, error)
                     : fail_usage(error,
                                  "'%.200s' is not a parameter such as temp=20..80 or "
                                  "solvent=DMF,THF",
                                  spec);
    free(name);
    free(values);
    return ok;
}

bool spec_parse_context(const char *spec, Param *param, Error *error) {
    char *name = spec_name(spec), *values = duplicate_text(spec_values(spec));
    bool ok = start_param(name, param, error);
    param->context = true;
    ok =
        ok && (!values || finish_param(read_values(text_trim(values), param, error), param, error));
    if (ok && param->kind != PARAM_CATEGORY) {
        /* Any number may be observed, so steps and lists only say where to expect it. */
        free(param->numbers);
        param->numbers = NULL;
        param->kind = PARAM_RANGE;
        param->step = param->count = 0;
        param->low = values ? param->low : -INFINITY;
        param->high = values ? param->high : INFINITY;
    }
    free(name);
    free(values);
    return ok;
}

bool context_admit(Param *param, const char *text, bool unused, Error *error) {
    double value;
    if (param_read(param, text, &value, &(Error){0}))
        return true;
    char *copy = duplicate_text(text), *label = text_trim(copy);
    /* 71,5 and nan are numbers gone wrong, not labels. */
    bool becomes = unused && param->kind == PARAM_RANGE &&
                   isinf(param->widened ? param->stated_low : param->low) &&
                   !number_parse(label, &value) && label[strspn(label, "0123456789,% ")];
    bool ok = becomes || param->kind == PARAM_CATEGORY ? name_check(label, "a level", error)
                                                       : param_read(param, text, &value, error);
    if (ok && param->count == MAX_LEVELS)
        ok = fail_usage(error, "%s would have more than %d levels", param->name, MAX_LEVELS);
    if (ok) {
        param->kind = PARAM_CATEGORY;
        param->widened = false;
        param->low = param->high = 0;
        param_add_level(param, label);
    }
    free(copy);
    return ok;
}

static bool read_end(char *text, double open, double *value) {
    *value = open;
    return !*text_trim(text) || number_parse(text, value);
}

bool interval_parse(const char *text, double *low, double *high) {
    char *copy = duplicate_text(text), *dots = strstr(copy, "..");
    if (dots)
        *dots = '\0';
    bool ok = dots ? dots[2] != '.' && read_end(copy, -INFINITY, low) &&
                         read_end(dots + 2, INFINITY, high)
                   : read_finite(copy, low) && read_finite(copy, high);
    free(copy);
    return ok && *low <= *high && (isfinite(*low) || isfinite(*high));
}

static void write_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        fprintf(out, *text == '"' ? "\"%c" : "%c", *text);
    fputc('"', out);
}

/* NAME=VALUES, with the name in quotes if it would else be misread, or cut in two by a form. */
static char *join_spec(const char *name, const char *values) {
    char *spec = format_text("%s=%s", name, values), *read = spec_name(spec);
    if (strcmp(read, name) != 0 || strchr(name, ';')) {
        free(spec);
        size_t size;
        FILE *out = open_memstream(&spec, &size);
        write_quoted(out, name);
        fprintf(out, "=%s", values);
        fclose(out);
    }
    free(read);
    return spec;
}

static void write_label(FILE *out, const char *label, bool alone) {
    char *copy = duplicate_text(label);
    /* Quoted wherever check_list() or read_values() might take it for something else. */
    bool plain = !alone && !strpbrk(label, ",\":;") && !strstr(label, "..") &&
                 label[strspn(label, "0123456789; -")] && !leaves_bracket_open(label) &&
                 strcmp(label, "N") != 0 && !strcmp(text_trim(copy), label);
    free(copy);
    if (plain)
        fputs(label, out);
    else
        write_quoted(out, label);
}

char *spec_write(const Param *param) {
    double low = param->widened ? param->stated_low : param->low;
    double high = param->widened ? param->stated_high : param->high;
    if (param->kind == PARAM_RANGE && isinf(low))
        return duplicate_text(param->name);
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (param->kind == PARAM_RANGE) {
        fputs(number_exact(low).text, out);
        if (low < high)
            fprintf(out, "..%s", number_exact(high).text);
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
    char *spec = join_spec(param->name, text);
    free(text);
    return spec;
}

bool spec_advise_level(const Param *param, const char *label, const char *purpose, Error *error) {
    Param wider = *param;
    wider.levels = allocate(++wider.count, sizeof *wider.levels);
    memcpy(wider.levels, param->levels, param->count * sizeof *wider.levels);
    wider.levels[param->count].label = (char *)label;
    char *spec = spec_write(&wider);
    bool fits = strlen(spec) < sizeof error->advice->example;
    error_advise(error, REMEDY_PARAM, purpose, "%s", spec);
    free(spec);
    free(wider.levels);
    return fits;
}

int assignment_find(char *const *first, size_t stride, int count, const char *text,
                    const char **value) {
    char *name = duplicate_text(text);
    int index = -1;
    for (char *sign; index < 0 && (sign = strrchr(name, '='));) {
        *value = text + (sign - name) + 1;
        *sign = '\0';
        char *copy = duplicate_text(name);
        index = quantity_find(first, stride, count, text_trim(copy));
        free(copy);
    }
    free(name);
    return max_int(index, -1);
}

static int find_assigned(const Space *space, const char *text, const char **value) {
    return space->count
               ? assignment_find(&space->params->name, sizeof(Param), space->count, text, value)
               : -1;
}

char *spec_respell(const Space *space, const char *spec) {
    const char *values;
    char *name = spec_name(spec);
    int index = find_assigned(space, spec, &values);
    const Param *param = index < 0 ? NULL : &space->params[index];
    /* A new "n=3 conc" is not n, and t is not T. */
    bool other =
        !param || values < spec_values(spec) || (strlen(name) == 1 && *name != *param->name);
    free(name);
    if (other)
        return duplicate_text(spec);
    double level;
    if (param->kind != PARAM_CATEGORY || strchr(values, '"') ||
        !param_read(param, values, &level, &(Error){0}))
        return join_spec(param->name, values);
    return spec_write(&(Param){.name = param->name,
                               .kind = PARAM_CATEGORY,
                               .levels = &(Level){.label = param->levels[(int)level].label},
                               .count = 1});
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

/* Finds the two parameters of a condition, whose names may hold " if " and "=" themselves. */
static bool split_condition(const Space *space, const char *text, int *child, int *parent,
                            const char **values, Error *error) {
    error_set(error, STATUS_USAGE, "'%s' is not a condition such as 'momentum if optimizer=sgd'",
              text);
    for (const char *joint = text; (joint = strstr(joint, " if ")) && strchr(joint, '='); joint++) {
        char *name = format_text("%.*s", (int)(joint - text), text), *other = spec_name(joint + 4);
        *child = space_find(space, text_trim(name), error);
        *parent = find_assigned(space, joint + 4, values);
        if (*child >= 0 && *parent < 0) {
            *parent = space_find(space, other, error);
            *values = spec_values(joint + 4);
        }
        free(name);
        free(other);
        if (*child >= 0 && *parent >= 0)
            return true;
    }
    return false;
}

bool space_set_condition(Space *space, const char *text, Error *error) {
    int child, parent;
    const char *values;
    Error problem;
    if (!split_condition(space, text, &child, &parent, &values, &problem)) {
        *error = problem;
        return false;
    }
    if (!param_choices(&space->params[parent]))
        return fail_usage(error, "%s is continuous, and a condition needs levels or steps",
                          space->params[parent].name);
    for (int above = parent;; above = space->params[above].parent) {
        if (above == child)
            return fail_usage(error, "%s would depend on itself", space->params[child].name);
        if (!space->params[above].when_count)
            break;
    }
    if (!read_when(&space->params[parent], values + (*values == '='), &space->params[child], error))
        return false;
    space->params[child].parent = parent;
    return true;
}
