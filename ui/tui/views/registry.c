#include "ui/tui/app.h"
#include "ui/tui/views/views.h"

/* A study opens on the first that suits it. A new one goes last, so that tabs keep their numbers.
 */
const View *const VIEWS[] = {
    &SURFACES_VIEW, &CURVES_VIEW,  &TRIALS_VIEW, &INSIGHT_VIEW, &DECISIONS_VIEW,      &FRONT_VIEW,
    &RUN_VIEW,      &ENTROPY_VIEW, &RACE_VIEW,   &HISTORY_VIEW, &CURVES_INSIGHT_VIEW, NULL,
};

bool suits_freeze_thaw(const App *app) {
    return app_study(app)->setup.epochs > 0;
}

bool suits_plain_study(const App *app) {
    return !suits_freeze_thaw(app);
}
