/* Earlier campaigns as sources: taking them in, and saying what they have in common with a study.
 */
#pragma once

#include "sessions/actions/setup_edit.h"
#include "sessions/store/change.h"

/* Carries out a SETUP_LEARN_FROM or SETUP_UNLEARN, once the change's setup is finished. A source
 * takes the place of one with the same name, and one with nothing to teach is refused. */
bool change_learn(Change *change, const SetupEdit *edit, Error *error);

/* First what matched, and then a remark for each thing that did not. */
void source_remarks(const Setup *setup, const StudySource *source, Remarks *remarks);
