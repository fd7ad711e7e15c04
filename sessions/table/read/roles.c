#include "sessions/table/read/roles.h"

#include "models/support/memory.h"
#include "sessions/table/read/words.h"

#include <stdlib.h>
#include <string.h>

/* Ways for a header to give a name, the surest first. */
typedef enum { MATCH_EXACT, MATCH_ALIKE, MATCH_PREFIXED, MATCH_WITH_UNIT, MATCH_COUNT } HeaderMatch;

static const char *without_prefix(const char *header) {
    static const char *const PREFIXES[] = {"params_",  "params.",  "param_",   "config/",
                                           "config.",  "hparams/", "values_",  "value_",
                                           "metrics.", "metrics/", "summary.", "user_attrs_"};
    for (int i = 0; i < COUNT_OF(PREFIXES); i++)
        if (!strncasecmp(header, PREFIXES[i], strlen(PREFIXES[i])))
            return header + strlen(PREFIXES[i]);
    return "";
}

static bool alike_without_unit(const char *whole, const char *other) {
    const char *unit = name_unit(whole, &(size_t){0});
    char *bare = format_text("%.*s", unit ? (int)(unit - whole) - 1 : 0, whole);
    bool alike = names_alike(bare, other);
    free(bare);
    return alike;
}

static bool matches(const char *header, const char *name, HeaderMatch match) {
    if (match == MATCH_EXACT)
        return !strcmp(header, name);
    if (match == MATCH_WITH_UNIT)
        return alike_without_unit(header, name) || alike_without_unit(name, header);
    return names_alike(match == MATCH_PREFIXED ? without_prefix(header) : header, name);
}

static bool claim(const Table *table, Roles *roles, const char *name, HeaderMatch match,
                  int *column, Error *error) {
    if (*column >= 0)
        return true;
    for (int c = 0; c < table->columns; c++) {
        if (!roles->spare[c] || !matches(table->names[c], name, match))
            continue;
        if (*column >= 0)
            return fail(error, "%s: columns %d and %d could both be %s; rename one", table->source,
                        table->places[*column], table->places[c], name);
        *column = c;
    }
    if (*column >= 0)
        roles->spare[*column] = false;
    return true;
}

char *roles_header(const Setup *setup, const char *prefix, const char *name) {
    char *header = format_text("%s%s", prefix, name);
    bool taken = false;
    for (int i = 0; i < setup->space.count; i++)
        taken = taken || names_alike(header, setup->space.params[i].name);
    for (int i = 0; i < setup->outcome_count; i++)
        taken = taken || names_alike(header, setup->outcomes[i].name);
    if (!taken)
        return header;
    free(header);
    return format_text("cairn:%s%s", prefix, name);
}

/* The first spare column with one of these names. */
static int claim_word(const Table *table, Roles *roles, const char *words) {
    for (int c = 0; c < table->columns; c++)
        if (roles->spare[c] && word_among(table->names[c], words)) {
            roles->spare[c] = false;
            return c;
        }
    return -1;
}

/* A column named "state" may as well say solid or liquid. */
static int claim_status(const Table *table, Roles *roles) {
    for (int c = 0; c < table->columns; c++) {
        if (!roles->spare[c] ||
            !word_among(table->names[c], "status|state|trial_status|trial status"))
            continue;
        int balance = 0;
        for (int row = 0; row < table->rows; row++)
            if (*table_cell(table, row, c))
                balance += word_status(table_cell(table, row, c), &(TrialStatus){0}) ? 1 : -1;
        if (balance >= 0) {
            roles->spare[c] = false;
            return c;
        }
    }
    return -1;
}

static bool claim_names(const Setup *setup, const Table *table, Roles *roles, Error *error) {
    bool sound = true;
    for (HeaderMatch match = 0; match < MATCH_COUNT; match++) {
        for (int i = 0; sound && i < setup->space.count; i++)
            sound =
                claim(table, roles, setup->space.params[i].name, match, &roles->params[i], error);
        for (int i = 0; sound && i < setup->outcome_count; i++)
            sound = claim(table, roles, setup->outcomes[i].name, match, &roles->outcomes[i], error);
        for (int i = 0; sound && match <= MATCH_ALIKE && i < setup->space.count; i++) {
            char *header = roles_header(setup, PLANNED_PREFIX, setup->space.params[i].name);
            sound = claim(table, roles, header, match, &roles->planned[i], error);
            free(header);
        }
    }
    return sound;
}

/* Optuna numbers its objectives, and a table of curves often just says "value". */
static void claim_values(const Setup *setup, const Table *table, Roles *roles) {
    int objectives = setup_objectives(setup);
    for (int i = 0; i < objectives && (roles->optuna || setup->epochs); i++) {
        char *names = format_text("values_%d%s", i, objectives == 1 ? "|value" : "");
        if (roles->outcomes[i] < 0 && (objectives > 1 || table_find(table, "values_1") < 0))
            roles->outcomes[i] = claim_word(table, roles, names);
        free(names);
    }
}

/* The epoch in a header such as 7, e7, epoch_7 or loss@7; or -1. */
static int epoch_of(const char *header, const char *metric) {
    size_t stem = strlen(header);
    while (stem && strchr("0123456789", header[stem - 1]))
        stem--;
    if (!header[stem] || strlen(header + stem) > 7)
        return -1;
    int epoch = (int)strtol(header + stem, NULL, 10);
    while (stem && strchr(" _-@.:", header[stem - 1]))
        stem--;
    char *start = format_text("%.*s", (int)stem, header), *both = format_text("%s epoch", metric);
    bool known = !stem || word_among(start, "e|ep|epoch") || names_alike(start, metric) ||
                 names_alike(start, both);
    free(start);
    free(both);
    return known ? epoch : -1;
}

static void claim_wide(const Setup *setup, const Table *table, Roles *roles) {
    int *wide = allocate(table->columns, sizeof *wide), count = 0;
    for (int c = 0; c < table->columns; c++) {
        wide[c] = roles->spare[c] ? epoch_of(table->names[c], setup->outcomes[0].name) : -1;
        roles->spare[c] = roles->spare[c] && wide[c] < 0;
        count += wide[c] >= 0;
    }
    if (count)
        roles->wide = wide;
    else
        free(wide);
}

static void claim_curves(const Setup *setup, const Table *table, Roles *roles) {
    roles->epoch = claim_word(table, roles, "epoch");
    if (roles->epoch < 0)
        claim_wide(setup, table, roles);
    if (roles->epoch < 0 && !roles->wide)
        roles->epoch = claim_word(table, roles, "epochs|training_iteration|iteration");
    roles->to_epoch = claim_word(table, roles, "cairn:to_epoch|to_epoch");
    roles->stepped = claim_word(table, roles, "step|global_step") >= 0;
    for (int c; (c = claim_word(table, roles,
                                "run|run_id|trial_id|trial_index|config|config_id|id|"
                                "seed|version")) >= 0;)
        roles->run_name[c] = true;
    if (roles->trial >= 0)
        roles->run_name[roles->trial] = true;
}

bool roles_find(const Setup *setup, const Table *table, Roles *roles, Error *error) {
    *roles = (Roles){.spare = allocate(table->columns, sizeof(bool)),
                     .run_name = allocate(table->columns, sizeof(bool)),
                     .epoch = -1,
                     .to_epoch = -1};
    memset(roles->params, -1, sizeof roles->params);
    memset(roles->planned, -1, sizeof roles->planned);
    memset(roles->outcomes, -1, sizeof roles->outcomes);
    for (int c = 0; c < table->columns; c++) {
        roles->spare[c] = true;
        roles->optuna |= !strncasecmp(table->names[c], OPTUNA_PREFIX, strlen(OPTUNA_PREFIX));
    }
    if (!claim_names(setup, table, roles, error))
        return false;
    claim_values(setup, table, roles);
    roles->trial = claim_word(table, roles, "trial");
    roles->status = claim_status(table, roles);
    roles->note = claim_word(table, roles, NOTE_NAMES);
    roles->excluded = claim_word(table, roles, "cairn:excluded|excluded");
    if (setup->epochs)
        claim_curves(setup, table, roles);
    return true;
}

void roles_free(Roles *roles) {
    free(roles->spare);
    free(roles->run_name);
    free(roles->wide);
}
