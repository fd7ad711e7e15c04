/* Tables and studies from literal text. What is returned lasts until the test ends. */
#pragma once

#include "sessions/table/import/import.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

/* The message with its advice, as the command that imports would print it. */
const char *worded(const Error *error);

/* `options` may be NULL in both. */
const char *imported(Session *session, const char *csv, const ImportOptions *options);
/* The message of an import that must fail and change nothing. */
const char *import_refusal(Session *session, const char *csv, const ImportOptions *options);

const char *exported(const Session *session);
void assert_export(const Session *session, const char *csv);
/* Makes a trial pending at NAME=VALUE settings. */
void propose(Session *session, Words settings, int to_epoch);
