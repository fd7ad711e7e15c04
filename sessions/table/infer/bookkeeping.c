#include "sessions/table/infer/bookkeeping.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* With fewer rows, a setting may well count 1, 2, 3 or never repeat a label. */
enum { MANY_ROWS = 20, SAMPLED_LABELS = 200 };

/* Words that say "which one" of anything; the things that bookkeeping counts; and those that people
 * screen, a new one in each row. */
#define INDEX_WORDS "id|idx|index|#|no|nr|number|uuid"
#define TRIAL_WORDS                                                                                \
    INDEX_WORDS "|name|entry|row|run|trial|experiment|exp|expt|sample|test|reaction|rxn|job|vial|" \
                "notebook|eln|formulation|recipe|condition"
#define STAGE_WORDS "batch|round|iteration|iter|generation|fit|plate|block"
#define CHOICE_WORDS                                                                           \
    "ligand|catalyst|solvent|base|acid|substrate|additive|reagent|compound|molecule|material|" \
    "polymer|strain|model"

/* The year of a recent date, or 0. 10/10/80, 1/2/10 and 10-10-20 are ratios. */
static int year_of(const char *text) {
    struct tm date;
    bool ambiguous;
    const char *rest = date_read(text, &date, &ambiguous);
    rest = rest ? rest : strptime(text, "%a %b %d %T %Y", &date);
    int year = date.tm_year + 1900;
    if (year < 100 && !(ambiguous && strchr(text, '-')))
        year += 2000;
    return rest && !isdigit((unsigned char)*rest) && year > 2010 && year < 2040 ? year : 0;
}

static bool is_date(const char *text) {
    return year_of(text);
}

/* 14:05, 57:02.5 or "0 days 00:04:57", but not the ratios 1:10 and 70:30. */
static bool has_clock(const char *text) {
    const char *colon = strchr(text, ':');
    if (!colon || strspn(colon + 1, "0123456789") != 2 || colon[1] > '5')
        return false;
    return colon[3] == ':' || colon[3] == '.' || (colon == text + 2 && strtol(text, NULL, 10) < 24);
}

/* Three words or more. */
static bool is_sentence(const char *text) {
    return strchr(text, ' ') != strrchr(text, ' ');
}

static bool is_hash(const char *text) {
    return strlen(text) >= 8 && !text[strspn(text, "0123456789abcdef-_")];
}

/* AB-101, JS-2-31 or run_0007, as against L1. */
static bool is_numbered(const char *text) {
    int digits = 0;
    for (; *text; text++)
        digits += isdigit((unsigned char)*text) != 0;
    return digits >= 3;
}

static bool has_digit(const char *text) {
    return strpbrk(text, "0123456789");
}

static bool has_no_digit(const char *text) {
    return !has_digit(text);
}

static bool mostly(const Profile *profile, bool (*holds)(const char *)) {
    int count = profile->labels ? min_int(profile->distinct, SAMPLED_LABELS) : 0, held = 0;
    for (int i = 0; i < count; i++)
        held += holds(profile->labels[i]);
    return 5 * held > 4 * count;
}

/* Whether the labels start alike and end in numbers that lie close together, as pages of a notebook
 * do, and PEG200 to PEG8000 do not. */
static bool is_serial(const Profile *profile) {
    double low = INFINITY, high = 0;
    int others = 0;
    for (int i = 0; i < profile->distinct; i++) {
        const char *label = profile->labels[i], *at = label + strlen(label);
        if (*label != **profile->labels && ++others > profile->distinct / 2)
            return false;
        while (at > label && !isdigit((unsigned char)at[-1]))
            at--;
        while (at > label && isdigit((unsigned char)at[-1]))
            at--;
        low = fmin(low, (double)strtol(at, NULL, 10));
        high = fmax(high, (double)strtol(at, NULL, 10));
    }
    return high - low < 10 * profile->distinct && mostly(profile, is_numbered);
}

/* F1, F2, F3 and so on, down the first column. */
static bool numbers_rows(const Profiles *profiles, const Profile *profile) {
    size_t stem = strcspn(*profile->labels, "0123456789");
    for (int i = 0; i < profile->distinct; i++) {
        const char *label = profile->labels[i];
        if (strncmp(label, *profile->labels, stem) != 0 ||
            label[stem + strspn(label + stem, "0123456789")] ||
            strtol(label + stem, NULL, 10) != i + 1)
            return false;
    }
    return !profile->column && profile->distinct == profiles->rows && profiles->rows >= FEW_LEVELS;
}

/* Seconds or milliseconds since 1970, within a few years of each other. */
static bool is_unix_time(const Profile *profile) {
    double unit = profile->low > 1e12 ? 1000 : 1;
    return profile->numbers && profile->distinct > 1 && profile->low > 1.2e9 * unit &&
           profile->high < 2.5e9 * unit && profile->high - profile->low < 1e8 * unit &&
           (long)profile->low % 100000;
}

/* A duration that someone chose, as in "hold time". Nothing in 02:30 tells it from a time of day.
 */
static bool is_duration(const Profile *profile) {
    return words_include(&profile->words,
                         "hold|reaction|residence|incubation|cure|ramp|dwell|mixing") &&
           !words_include(&profile->words, "start|started|end|ended");
}

/* 10/10/20 and 15/5/30 are blends if they recur, since no campaign leaps ten years. */
static bool holds_dates(const Profile *profile) {
    int first = INT_MAX, last = 0;
    if (!mostly(profile, is_date))
        return false;
    for (int i = 0; i < min_int(profile->distinct, SAMPLED_LABELS); i++) {
        int year = year_of(profile->labels[i]);
        first = year ? min_int(first, year) : first;
        last = max_int(last, year);
    }
    return last - first < profile->distinct || profile_is_scattered(profile) ||
           strlen(*profile->labels) > strlen("10/10/20");
}

static bool is_time_stamp(const Profile *profile) {
    /* A sowing date may be early or late. */
    if (words_include(&profile->words, "ratio") ||
        (profile->labels && profile->distinct > 1 && mostly(profile, has_no_digit)))
        return false;
    return words_include(&profile->words, "date|datetime|timestamp") || holds_dates(profile) ||
           is_unix_time(profile) ||
           (mostly(profile, has_clock) && profile_is_scattered(profile) && !is_duration(profile));
}

bool has_times_of_day(const Profiles *profiles) {
    bool timed = false;
    for (EACH_PROFILE(profile, profiles))
        timed = timed || is_unix_time(profile) ||
                (mostly(profile, is_date) && strpbrk(*profile->labels, ":_"));
    return timed;
}

bool is_tracker_log(const Profiles *profiles) {
    return (profiles->roles.status >= 0 || table_find(profiles->table, "Runtime") >= 0) &&
           has_times_of_day(profiles);
}

/* An export's record of what was planned for another column. */
static bool is_plan(const Table *table, const char *name) {
    name += strncmp(name, "cairn:", 6) ? 0 : 6;
    size_t length = strlen(PLANNED_PREFIX);
    return !strncasecmp(name, PLANNED_PREFIX, length) && table_find(table, name + length) >= 0;
}

static bool is_seed(const Profile *profile) {
    return profile_is_whole(profile) && !profile->words.has_unit &&
           word_among(profile->name, "seed|random_seed|random seed|random_state");
}

/* Columns that a tool adds under plain names, where nothing in the cells tells them from settings.
 * They count only in a table that has the tool's signature. */
static bool is_tool_column(const Table *table, const Profile *profile) {
    static const struct {
        const char *signature, *words; /* a column's name; and a word in each of the tool's own */
    } TOOLS[] = {
        {"arm_name", "arm|generation|reason|feasible"}, /* Ax */
        {"time_this_iter_s",
         "done|iter|iteration|restore|total|pid|hostname|ip|logdir|checkpoint|tag"}, /* Ray Tune */
        {"RunOrder", "pt|blocks"},                                                   /* Minitab */
        {"computation_t", "computation|experiment|strategy"},                        /* Summit */
    };
    for (int i = 0; i < COUNT_OF(TOOLS); i++)
        if (words_include(&profile->words, TOOLS[i].words) &&
            table_find(table, TOOLS[i].signature) >= 0)
            return true;
    return word_among(profile->name, "arm_name|generation_method|generation_node");
}

/* A well given in two columns: row B, column 7. */
static void mark_wells(Profiles *profiles) {
    Profile *row = NULL, *column = NULL;
    for (EACH_PROFILE(profile, profiles)) {
        if (profile->use != USE_SETTING || profile->given || profile->marked)
            continue;
        if (profile->labels && word_among(profile->name, "row|plate row|well row"))
            row = profile;
        if (profile_is_whole(profile) &&
            word_among(profile->name, "col|column|plate col|plate column|well col|well column"))
            column = profile;
    }
    if (row && column)
        row->use = column->use = USE_RECORD;
}

static bool is_record(const Profiles *profiles, const Profile *profile, bool tracker) {
    const char *name = profile->name;
    if (!*name || !profile->filled || words_include(&profile->words, "unnamed") ||
        is_time_stamp(profile) || is_seed(profile) ||
        word_among(
            name,
            "status|priority|replicate|rep|repeat|well|operator|chemist|user|tags|" NOTE_NAMES))
        return true;
    if (is_tool_column(profiles->table, profile) ||
        (profile->distinct == 1 && words_only(&profile->words, TRIAL_WORDS "|" STAGE_WORDS)))
        return true;
    /* What never changes in a tracker's log tells where it ran, or in which sweep. */
    if (tracker &&
        (*name == '_' || (word_among(name, "name") && 2 * profile->distinct > profile->filled) ||
         (profile->labels && profile->distinct == 1) ||
         word_among(name,
                    "epoch|step|global_step|trainer/global_step|sweep|group|hostname|source name")))
        return true;
    return profile->filled < profiles->rows && profile_is_scattered(profile) &&
           (mostly(profile, is_sentence) ||
            words_include(&profile->words, "observation|observations"));
}

void bookkeeping_mark(Profiles *profiles) {
    bool marks = false, tracker = is_tracker_log(profiles);
    for (EACH_PROFILE(profile, profiles))
        marks |= profile->marked;
    for (EACH_PROFILE(profile, profiles)) {
        if (profile->use != USE_SETTING || profile->given || profile->fill)
            continue;
        if (is_plan(profiles->table, profile->name))
            profile->use = USE_NONE;
        else if (profile->marked ? !profile->filled || (is_seed(profile) && profile->distinct > 1)
                                 : marks || is_record(profiles, profile, tracker))
            profile->use = USE_RECORD;
    }
    mark_wells(profiles);
}

/* Whether it rises through the rows by at most one at a time: 1, 2, 3 or 1, 1, 2, 2. */
static bool counts_up(const Profiles *profiles, const Profile *profile) {
    return profile_ascends(profiles, profile) &&
           (profile->labels ? mostly(profile, has_digit)
                            : profile_is_whole(profile) &&
                                  profile->high - profile->low == profile->distinct - 1);
}

/* 2041, 2042, 2044 and so on, in the first column. */
static bool is_serial_number(const Profiles *profiles, const Profile *profile) {
    return !profile->column && profile->low > 1000 && profile->distinct >= FEW_LEVELS &&
           profile->high - profile->low < 3 * profile->distinct &&
           profile_ascends(profiles, profile);
}

static bool never_repeats(const Profile *profile) {
    return 10 * profile->distinct >= 9 * profile->filled &&
           (profile->labels || profile_is_whole(profile));
}

/* As L1 does under "ligand". */
static bool abbreviates_name(const Profile *profile) {
    return profile->labels &&
           tolower((unsigned char)**profile->labels) == tolower((unsigned char)*profile->name);
}

/* "Exp. No.", "Run order" or "Notebook page", but not the order of a polynomial. */
static bool names_trial(const NameWords *name) {
    return words_only(name, TRIAL_WORDS "|order|std|page|ref|code") &&
           words_include(name, TRIAL_WORDS "|std");
}

/* Whether it could be an identifier, before the other columns are looked at. */
static bool is_suspect(const Profiles *profiles, const Profile *profile) {
    if (!profile_varies(profile) || profile->given || profile->marked || profile->fill ||
        profile->words.has_unit || mostly(profile, has_clock))
        return false;
    if (names_trial(&profile->words) || words_only(&profile->words, TRIAL_WORDS "|" STAGE_WORDS))
        return true;
    if (!never_repeats(profile))
        return false;
    /* "No. of layers" counts something else. */
    if (profile->labels ||
        (words_include(&profile->words, INDEX_WORDS) && !words_include(&profile->words, "of")))
        return true;
    return is_serial_number(profiles, profile) ||
           (profiles->rows >= MANY_ROWS && counts_up(profiles, profile) &&
            (profile->low == 0 || profile->low == 1));
}

static bool determines_all(const Profiles *profiles, const Profile *profile, const bool *others) {
    for (int c = 0; c < profiles->count; c++)
        if (others[c] && c != profile->column &&
            !profile_determines(profiles, profile, &profiles->columns[c], 0))
            return false;
    return true;
}

/* `others` are the settings that vary and are above suspicion, and make `apart` different rows. */
static bool is_identifier(const Profiles *profiles, const Profile *profile, const bool *others,
                          int apart) {
    const NameWords *words = &profile->words;
    bool named = names_trial(words), redundant = 2 * apart > profile->distinct;
    if (!named && words_only(words, TRIAL_WORDS "|" STAGE_WORDS))
        return (counts_up(profiles, profile) &&
                (profile->low <= 1 || words_include(words, INDEX_WORDS))) ||
               (never_repeats(profile) && (profile->labels || words_include(words, INDEX_WORDS)));
    if (named && !never_repeats(profile) &&
        !(profile->labels && profile_is_scattered(profile))) /* Replicates share their number. */
        return determines_all(profiles, profile, others) ||
               (words_include(words, INDEX_WORDS) && counts_up(profiles, profile));
    if (named)
        return true;
    if (profile->numbers) /* "Mach number" and "layer index" are settings unless they count. */
        return words_include(words, "id|idx|index") || is_serial_number(profiles, profile) ||
               (counts_up(profiles, profile) &&
                (redundant || words_include(words, INDEX_WORDS) || !profile->column));
    if (words_include(words, CHOICE_WORDS) || (abbreviates_name(profile) && !redundant))
        return false;
    return words_include(words, INDEX_WORDS) || is_serial(profile) || mostly(profile, is_hash) ||
           (10 * apart >= 9 * profile->distinct && numbers_rows(profiles, profile)) ||
           (profiles->rows >= MANY_ROWS && redundant);
}

/* Whether the other settings are crossed, as in a design, and are not properties of something. */
static bool is_design(const Profiles *profiles, const bool *others, int apart) {
    double cells = 1;
    for (int c = 0; c < profiles->count; c++)
        cells *= others[c] ? profiles->columns[c].distinct : 1;
    return cells <= 20.0 * apart;
}

void identifiers_mark(Profiles *profiles) {
    bool *suspects = allocate(profiles->count, 2 * sizeof *suspects);
    bool *others = suspects + profiles->count, labelled = false;
    for (EACH_PROFILE(profile, profiles)) {
        suspects[profile->column] = is_suspect(profiles, profile);
        others[profile->column] = profile_varies(profile) && !suspects[profile->column];
    }
    int apart = profiles_combinations(profiles, others), left = 0;
    bool design = is_design(profiles, others, apart);
    Profile *last = NULL;
    for (EACH_PROFILE(profile, profiles)) {
        /* Among candidates, a name may be all that tells the user what to run. */
        bool needed =
            profiles->candidates && profile->labels && profile->distinct <= MAX_LEVELS &&
            (apart < profile->distinct ||
             !(design || words_include(&profile->words, "exp|experiment|run|trial|entry")));
        if (suspects[profile->column] && !needed &&
            is_identifier(profiles, profile, others, apart)) {
            profile->use = USE_RECORD;
            profile->doubtful =
                !words_include(&profile->words, TRIAL_WORDS "|" STAGE_WORDS "|order");
            last = labelled && !profile->labels ? last : profile;
            labelled |= profile->labels != NULL;
        }
        left += profile_varies(profile);
    }
    /* Where nothing else varies, it is what was tried: a sweep, or a list of compounds. */
    if (!left && last && last->distinct <= MAX_LEVELS &&
        (last->labels || !names_trial(&last->words)))
        last->use = USE_SETTING;
    free(suspects);
}
