/* Earlier campaigns for a built-in problem to learn from. Each searched a copy of the problem that
 * is shifted along every parameter and measured on another scale, so it is a guide and no answer.
 */
#pragma once

#include "core/simulation/replay.h"

enum { RELATED_STUDIES = 3 };

/* Gives the study RELATED_STUDIES more sources, which follow from its seed. Its problem must be a
 * test function or a drawn task. `curves` are that task's, or zeroed if none are at hand. */
void study_add_related(Study *study, CurveSource curves);
