/* Test functions apart from the peers' suites. The loop's settings were chosen on these. */
#pragma once

#include "core/study/problems.h"

extern const Problem OWN_PROBLEMS[];
extern const int OWN_PROBLEM_COUNT;
