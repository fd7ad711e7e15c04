/* The best value so far against the epochs spent, which is how a freeze-thaw search progresses. */
#pragma once

#include "ui/present/chart/chart.h"

#include "core/study/study.h"

/* For the first outcome, on that axis. NULL if no epoch was spent, or there is no best. */
Chart *spending_chart(const Study *study, Axis values);
