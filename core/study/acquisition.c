#include "core/study/acquisition.h"

#include "core/space/text.h"
#include "models/alpha/bars.h"

static const struct {
    char *name;
    bool without_epochs, with_epochs, scores;
    int gain;
} RULES[ACQUISITION_COUNT] = {
    [ACQUISITION_AUTO] = {"auto", true, true, false, -1},
    [ACQUISITION_PES] = {"pes", true, false, true, GAIN_PES},
    [ACQUISITION_MES] = {"mes", true, false, true, GAIN_MES},
    [ACQUISITION_JES] = {"jes", true, false, true, GAIN_JES},
    [ACQUISITION_EI] = {"ei", true, false, true, -1},
    [ACQUISITION_RANDOM] = {"random", true, true, false, -1},
    [ACQUISITION_DC_MFPI] = {"dc-mfpi", false, true, false, -1},
    [ACQUISITION_MFPI_RANDOM] = {"mfpi-random", false, true, false, -1},
    [ACQUISITION_HALVING] = {"halving", false, true, false, -1},
};

const char *acquisition_name(Acquisition acquisition) {
    return RULES[acquisition].name;
}

bool acquisition_parse(const char *name, Acquisition *acquisition, Error *error) {
    int index = name_find(&RULES->name, sizeof *RULES, ACQUISITION_COUNT, name);
    if (index < 0)
        return fail_usage(error, "no acquisition is named '%s'; there are: %s", name,
                          name_list(&RULES->name, sizeof *RULES, ACQUISITION_COUNT).text);
    *acquisition = index;
    return true;
}

bool acquisition_suits(Acquisition acquisition, bool freeze_thaw) {
    return freeze_thaw ? RULES[acquisition].with_epochs : RULES[acquisition].without_epochs;
}

bool acquisition_check(Acquisition acquisition, bool freeze_thaw, Error *error) {
    return acquisition_suits(acquisition, freeze_thaw) ||
           fail_usage(error, "the acquisition %s is for studies %s epochs",
                      acquisition_name(acquisition), freeze_thaw ? "without" : "with");
}

bool acquisition_scores(Acquisition acquisition) {
    return RULES[acquisition].scores;
}

int acquisition_gain(Acquisition acquisition) {
    return RULES[acquisition].gain;
}

Acquisition acquisition_of_gain(int gain) {
    Acquisition acquisition = 0;
    while (RULES[acquisition].gain != gain)
        acquisition++;
    return acquisition;
}
