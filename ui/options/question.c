#include "ui/options/question.h"

#include "sessions/run/checkpoints.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

Study *argument_study(const Session *session, const Arguments *arguments, Error *error) {
    Words fixes;
    fixes.items = argument_list(arguments, "fix", &fixes.count);
    Study *study = entry_study_at(session_study(session), fixes, error);
    Question question;
    bool ok = study && question_fix(&question, &study->setup.space, fixes, error);
    for (int i = 0; ok && i < study->setup.space.count; i++)
        if (!isnan(question.fixed[i]) && !study->setup.space.params[i].context)
            ok = fail_usage(error, "here --fix gives a context, and %s is a parameter",
                            study->setup.space.params[i].name);
    free((void *)fixes.items);
    if (ok) {
        checkpoints_find(session, study);
        return study;
    }
    study_free(study);
    return NULL;
}

static bool read_shares(const Arguments *arguments, const Space *space, Question *question,
                        Error *error) {
    Words shares;
    shares.items = argument_list(arguments, "share", &shares.count);
    bool ok = question_share(question, space, shares, error);
    free((void *)shares.items);
    return ok;
}

bool argument_question(const Arguments *arguments, const Setup *setup, Question *question,
                       Error *error) {
    Request *request = &question->request;
    const char *acquisition = argument_text(arguments, "acquisition");
    if (!argument_int(arguments, "count", 1, MAX_BATCH, &request->count, error) ||
        !argument_int(arguments, "budget", 1, INT_MAX, &request->epochs_left, error) ||
        (acquisition && !acquisition_parse(acquisition, &request->acquisition, error)))
        return false;
    if (!acquisition_check(request->acquisition, setup->epochs, error))
        return false;
    if (request->epochs_left && !setup->epochs)
        return fail_usage(error, "--budget counts epochs, and this study has none");
    return read_shares(arguments, &setup->space, question, error);
}
