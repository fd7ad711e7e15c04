#include "sessions/table/read/words.h"

#include <string.h>

bool word_among(const char *text, const char *words) {
    size_t length = strlen(text);
    length -= length > 1 && text[length - 1] == '.';
    for (;; words++) {
        size_t word = strcspn(words, "|");
        if (word == length && !strncasecmp(text, words, length))
            return true;
        words += word;
        if (!*words)
            return false;
    }
}

bool word_missing(const char *text) {
    return !*text || word_among(text, "pending|running|waiting|todo|tbd|not run|missing|n/a|n.a|na|"
                                      "#n/a|<na>|null|none|?|-|--|\u2013|\u2014");
}

bool word_failed(const char *text) {
    return word_among(text, "failed|fail|failure|error|crashed|crash|diverged");
}

bool word_censored(const char *text) {
    return *text == '<' || *text == '>' || word_among(text, "n.d|nd|bdl|bql|lod|loq|trace|traces");
}

bool word_status(const char *text, TrialStatus *status) {
    static const char *const WORDS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = "pending|running|waiting|candidate|staged|queued|planned|todo",
        [TRIAL_DONE] = "done|complete|completed|finished|ok|success|succeeded|terminated",
        [TRIAL_FAILED] = "failed|fail|failure|error|crashed|timeout",
        [TRIAL_DROPPED] = "dropped|pruned|abandoned|early_stopped|stale|cancelled|canceled|killed",
        [TRIAL_FROZEN] = "frozen|paused",
        [TRIAL_DIVERGED] = "diverged",
    };
    /* Python prints an enumeration as TrialState.COMPLETE. */
    if (!strncmp(text, "TrialStat", 9) && strchr(text, '.'))
        text = strchr(text, '.') + 1;
    for (*status = 0; *status < TRIAL_STATUS_COUNT; ++*status)
        if (word_among(text, WORDS[*status]))
            return true;
    return false;
}
