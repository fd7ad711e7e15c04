#include "sessions/table/read/headers.h"

#include "models/support/memory.h"
#include "sessions/table/read/units.h"
#include "sessions/table/read/words.h"

#include <stdlib.h>
#include <string.h>

static size_t prefix_among(const char *header, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (!strncasecmp(header, *prefixes, strlen(*prefixes)) && header[strlen(*prefixes)])
            return strlen(*prefixes);
    return 0;
}

size_t setting_prefix(const char *header) {
    return prefix_among(header, (const char *[]){"params_", "params.", "param_", "config/",
                                                 "config.", "hparams/", NULL});
}

static size_t metric_prefix(const char *header) {
    return prefix_among(header, (const char *[]){"values_", "value_", "metrics.", "metrics/",
                                                 "summary.", "user_attrs_", NULL});
}

static bool starts_alike(const char *a, size_t a_length, const char *b, size_t b_length) {
    char *left = format_text("%.*s", (int)a_length, a),
         *right = format_text("%.*s", (int)b_length, b);
    bool alike = names_alike(left, right);
    free(left);
    free(right);
    return alike;
}

/* Without brackets, the g of loss_g may be no unit. So it counts only against another unit. */
static bool may_be_left_out(const UnitSuffix *suffix) {
    return suffix->certain || strchr(suffix->unit, '%');
}

static HeaderMatch match_unprefixed(const char *header, const char *name) {
    /* Most pairs differ before any unit could start. */
    size_t common = names_common_start(header, name);
    if (common != SIZE_MAX && strcspn(header, " _/,") >= common)
        return HEADER_UNRELATED;
    UnitSuffix given = unit_suffix(header);
    if (common != SIZE_MAX && given.stem >= common)
        return HEADER_UNRELATED;
    UnitSuffix wanted = unit_suffix(name);
    if (names_alike(header, name))
        return given.certain && wanted.certain && !units_same(given.unit, wanted.unit)
                   ? HEADER_OTHER_UNIT
                   : HEADER_ALIKE;
    if (*given.unit && *wanted.unit && starts_alike(header, given.stem, name, wanted.stem)) {
        if (unit_is_possible(given.unit) && units_same(given.unit, wanted.unit))
            return HEADER_ALIKE;
        return units_conflict(&given, &wanted) &&
                       (unit_is_known(given.unit) || unit_is_known(wanted.unit))
                   ? HEADER_OTHER_UNIT
                   : HEADER_UNRELATED;
    }
    bool bare =
        (may_be_left_out(&given) && starts_alike(header, given.stem, name, strlen(name))) ||
        (may_be_left_out(&wanted) && starts_alike(header, strlen(header), name, wanted.stem));
    return bare ? HEADER_BARE : HEADER_UNRELATED;
}

/* The last step of Ray's config/model/lr or scikit-learn's param_svc__C; or NULL. */
static const char *last_step(const char *path) {
    const char *step = NULL;
    for (; *path && *path != '(' && *path != '['; path++)
        if (*path == '/' || *path == '.' || !strncmp(path, "__", 2))
            step = path + 1 + (*path == '_');
    return step;
}

HeaderMatch header_match(const char *header, const char *name) {
    if (!strcmp(header, name))
        return HEADER_EXACT;
    HeaderMatch match = match_unprefixed(header, name);
    const char *rest = header + setting_prefix(header) + metric_prefix(header);
    if (match != HEADER_UNRELATED || rest == header)
        return match;
    match = match_unprefixed(rest, name);
    if (match == HEADER_UNRELATED && last_step(rest) && names_alike(last_step(rest), name))
        return HEADER_BARE;
    return match == HEADER_ALIKE ? HEADER_PREFIXED : match;
}

bool header_may_be_outcome(const char *header, const char *name) {
    return !setting_prefix(header) || match_unprefixed(header, name) != HEADER_UNRELATED;
}

const char *header_meaning(const char *header, const Setup *setup, const Param **param) {
    *param = NULL;
    for (int exact = 1; setup && exact >= 0; exact--)
        for (int i = 0; i < setup->space.count + setup->outcome_count; i++) {
            const Param *own = i < setup->space.count ? &setup->space.params[i] : NULL;
            const char *name = own ? own->name : setup->outcomes[i - setup->space.count].name;
            if (!own && !header_may_be_outcome(header, name))
                continue;
            if (exact ? !strcmp(header, name) : header_match(header, name) != HEADER_UNRELATED) {
                *param = own;
                return name;
            }
        }
    return NULL;
}
