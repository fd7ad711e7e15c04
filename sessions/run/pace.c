#include "sessions/run/pace.h"

#include "core/study/setup.h"
#include "models/support/stats.h"

#include <math.h>

/* A restart quicker than this is not worth coarser decisions. */
static const double CHEAP_SECONDS = 0.5;
/* Of a time limit. The next configuration may be slower than the last. */
static const double SAFE_SHARE = 0.5;

static double blend(double mean, double value) {
    return mean ? 0.7 * mean + 0.3 * value : value;
}

void pace_observe(Pace *pace, StintTiming timing) {
    if (timing.silent)
        pace->epochs_to_report = max_int(pace->epochs_to_report, 2 * timing.epochs);
    if (timing.repeated)
        pace->repeated = timing.repeated;
    if (timing.epoch_seconds > 0) {
        double restart = fmax(timing.seconds - timing.epochs * timing.epoch_seconds, 1e-3);
        pace->epoch_seconds = blend(pace->epoch_seconds, timing.epoch_seconds);
        pace->restart_seconds = blend(pace->restart_seconds, restart);
    } else if (timing.seconds > CHEAP_SECONDS) {
        pace->epochs_to_time = max_int(pace->epochs_to_time, 2 * timing.epochs);
    }
}

int pace_least_epochs(const Pace *pace, int epochs) {
    /* Train for at least as long as the restart took, but keep a few decisions in each run. */
    double paying = !pace->epoch_seconds ? pace->epochs_to_time
                    : pace->restart_seconds > CHEAP_SECONDS
                        ? pace->restart_seconds / pace->epoch_seconds
                        : 1;
    int least = (int)ceil(fmin(fmax(paying, pace->repeated), epochs / 4.0));
    return clamp_int(pace->epochs_to_report, max_int(least, 1), epochs);
}

void pace_time(Pace *pace, StintTiming timing) {
    double seconds = timing.seconds / timing.epochs;
    pace->overall_seconds = fmax(seconds, blend(pace->overall_seconds, seconds));
}

int pace_most_epochs(const Pace *pace, double limit) {
    return pace->overall_seconds
               ? (int)clamp(SAFE_SHARE * limit / pace->overall_seconds, 1, MAX_EPOCHS)
               : 1;
}
