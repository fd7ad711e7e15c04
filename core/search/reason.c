#include "core/search/reason.h"

#include "core/domain/results.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>

static bool has_bounds(const Setup *setup) {
    bool bounded = false;
    for (int k = 0; k < setup->outcome_count; k++)
        bounded |= outcome_is_bounded(&setup->outcomes[k]);
    return bounded;
}

static const char *aim_of(const Study *study, Grounds grounds) {
    static const char *const AIMS[] = {
        [ACQUISITION_PES] = "PES: tells most about where the optimum lies",
        [ACQUISITION_MES] = "MES: tells most about how good the optimum is",
        [ACQUISITION_JES] = "JES: tells most about the optimum's place and value",
        [ACQUISITION_EI] = "EI: the largest expected improvement",
    };
    if (grounds.score < 0)
        return "The farthest from the pending trials, as every point left is near one";
    if (has_bounds(&study->setup) && !study_best(study, 0))
        return "Seeks a result that keeps every bound, as none does yet";
    if (setup_objectives(&study->setup) > 1)
        return "EI: expected to push the Pareto front out the most";
    return grounds.local ? "EI: the largest expected improvement in a close-up of the best point"
                         : AIMS[grounds.acquisition];
}

/* "a 40%" or "an 85%". Nothing is called impossible or certain. */
static void write_chance(FILE *out, double chance) {
    int percent = (int)lround(100 * chance);
    if (percent < 1 || percent > 99)
        fputs(percent < 1 ? "under a 1%" : "over a 99%", out);
    else
        fprintf(out, "%s %d%%",
                percent == 8 || percent == 11 || percent == 18 || percent / 10 == 8 ? "an" : "a",
                percent);
}

static void write_prediction(FILE *out, const Detail *detail) {
    const Posterior *posterior = &detail->posterior;
    /* Enough digits to tell the ends of the interval apart. */
    double width = posterior->high - posterior->low + 1e-300;
    int digits = (int)clamp(3 + log10(fabs(posterior->mean) / width + 1e-9), 3, 12);
    fprintf(out, ". Predicted %s (%s to %s)", number_rounded(posterior->mean, digits).text,
            number_rounded(posterior->low, digits).text,
            number_rounded(posterior->high, digits).text);
    bool rival = !isnan(detail->best);
    if (rival) {
        fputs(", with ", out);
        write_chance(out, posterior->better);
        fputs(" chance of a new best", out);
    }
    if (detail->success < 0.9) {
        fputs(rival ? " and " : ", with ", out);
        write_chance(out, detail->success);
        fputs(" chance of a usable result", out);
    }
}

void explain_proposal(const Snapshot *snapshot, Grounds grounds, Proposal *proposal) {
    const Study *study = snapshot_study(snapshot);
    proposal->by = grounds.local ? ACQUISITION_AUTO : grounds.acquisition;
    FILE *out = fmemopen(proposal->reason, sizeof proposal->reason, "w");
    const char *aim = aim_of(study, grounds);
    fputs(aim, out);
    if (setup_objectives(&study->setup) == 1) {
        Detail detail;
        snapshot_detail(snapshot, 0, proposal->point, &detail);
        if (acquisition_gain(grounds.acquisition) >= 0)
            fprintf(out, " (%.2g nat)", fmax(detail.posterior.score[grounds.acquisition], 0));
        write_prediction(out, &detail);
    }
    fputc('.', out);
    fclose(out);
}
