#include "sessions/table/read/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>

bool word_among(const char *text, const char *words) {
    size_t length = strlen(text);
    length -= length > 1 && text[length - 1] == '.';
    /* Most words differ in their first letter, whose case is one bit. */
    for (const char *word = words;; word++) {
        const char *end = strchrnul(word, '|');
        if ((size_t)(end - word) == length && (!length || !((*word ^ *text) & ~0x20)) &&
            !strncasecmp(text, word, length))
            return true;
        if (!*(word = end))
            return false;
    }
}

bool word_missing(const char *text) {
    if (isdigit((unsigned char)*text))
        return false;
    return !*text || word_among(text, "pending|running|waiting|todo|tbd|not run|missing|n/a|n.a|na|"
                                      "#n/a|<na>|null|none|?|-|--|\u2013|\u2014");
}

bool word_failed(const char *text) {
    return word_among(text, "failed|fail|failure|error|crashed|crash|diverged");
}

bool word_censored(const char *text) {
    return *text == '<' || *text == '>' || word_among(text, "n.d|nd|bdl|bql|lod|loq|trace|traces");
}

const char *date_read(const char *text, struct tm *date, bool *ambiguous) {
    static const char *const FORMATS[] = {
        "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%b %d %Y",
        "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", NULL};
    bool year_first = strspn(text, "0123456789") == 4;
    for (const char *const *format = FORMATS; *format; format++) {
        *date = (struct tm){0};
        *ambiguous = !year_first && !strchr(*format, 'b');
        const char *rest =
            year_first == ((*format)[1] == 'Y') ? strptime(text, *format, date) : NULL;
        if (rest)
            return rest;
    }
    return NULL;
}

/* Python prints an enumeration as TrialState.COMPLETE. */
static const char *without_class(const char *text) {
    return !strncmp(text, "TrialStat", 9) && strchr(text, '.') ? strchr(text, '.') + 1 : text;
}

bool word_running(const char *text) {
    return word_among(without_class(text), "running");
}

bool word_status(const char *text, TrialStatus *status) {
    static const char *const WORDS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = "pending|running|waiting|candidate|staged|queued|scheduled|planned|todo",
        [TRIAL_DONE] = "done|complete|completed|finished|ok|success|succeeded|terminated",
        [TRIAL_FAILED] = "failed|fail|failure|error|crashed|timeout",
        [TRIAL_DROPPED] = "dropped|pruned|abandoned|early_stopped|stale|cancelled|canceled|killed",
        [TRIAL_FROZEN] = "frozen|paused",
        [TRIAL_DIVERGED] = "diverged",
    };
    text = without_class(text);
    for (*status = 0; *status < TRIAL_STATUS_COUNT; ++*status)
        if (word_among(text, WORDS[*status]))
            return true;
    return false;
}

/* Folds case and forms (no-break spaces, full-width letters, separate accents); drops spacing. */
static void squeeze(const char *name, char *squeezed, size_t size) {
    size_t length = size - 1, kept = 0;
    char *folded = (char *)u8_casefold((const uint8_t *)name, strlen(name), NULL, UNINORM_NFKC,
                                       (uint8_t *)squeezed, &length);
    for (size_t i = 0; folded && i < length && kept < size - 1; i++)
        if (!strchr(" \t\r\n_-", folded[i]))
            squeezed[kept++] = folded[i];
    squeezed[kept] = '\0';
    if (folded != squeezed)
        free(folded);
}

size_t names_common_start(const char *a, const char *b) {
    const char *start = a;
    for (;; a++, b++) {
        while (*a == ' ' || *a == '_' || *a == '-')
            a++;
        while (*b == ' ' || *b == '_' || *b == '-')
            b++;
        if (!isalnum((unsigned char)*a) || !isalnum((unsigned char)*b))
            return SIZE_MAX;
        if (tolower(*a) != tolower(*b))
            return a - start;
    }
}

bool names_alike(const char *a, const char *b) {
    if (names_common_start(a, b) != SIZE_MAX)
        return false;
    char left[2 * MAX_NAME], right[2 * MAX_NAME];
    squeeze(a, left, sizeof left);
    squeeze(b, right, sizeof right);
    return *left && !strcmp(left, right);
}

bool named_as_workbook(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && word_among(ending + 1, "xlsx|xlsm|xls|ods|numbers");
}

bool cell_needs_guard(const char *text) {
    text += strspn(text, "' \t\r\n");
    return *text && strchr("=+-@", *text);
}
