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

void pace_observe(Pace *pace, Lap lap) {
    if (lap.silent)
        pace->to_be_heard = max_int(pace->to_be_heard, 2 * lap.epochs);
    if (lap.repeated)
        pace->repeated = lap.repeated;
    if (lap.epoch_seconds > 0) {
        double restart = fmax(lap.seconds - lap.epochs * lap.epoch_seconds, 1e-3);
        pace->epoch_seconds = blend(pace->epoch_seconds, lap.epoch_seconds);
        pace->restart_seconds = blend(pace->restart_seconds, restart);
    } else if (lap.seconds > CHEAP_SECONDS) {
        pace->to_be_timed = max_int(pace->to_be_timed, 2 * lap.epochs);
    }
}

int pace_least_epochs(const Pace *pace, int epochs) {
    /* Train for at least as long as the restart took, but keep a few decisions in each run. */
    double paying = !pace->epoch_seconds ? pace->to_be_timed
                    : pace->restart_seconds > CHEAP_SECONDS
                        ? pace->restart_seconds / pace->epoch_seconds
                        : 1;
    int least = (int)ceil(fmin(fmax(paying, pace->repeated), epochs / 4.0));
    return clamp_int(pace->to_be_heard, max_int(least, 1), epochs);
}

void pace_time(Pace *pace, Lap lap) {
    double seconds = lap.seconds / lap.epochs;
    pace->overall_seconds = fmax(seconds, blend(pace->overall_seconds, seconds));
}

int pace_most_epochs(const Pace *pace, double limit) {
    return pace->overall_seconds
               ? (int)clamp(SAFE_SHARE * limit / pace->overall_seconds, 1, MAX_EPOCHS)
               : 1;
}
