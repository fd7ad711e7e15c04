/* The best of a study as JSON, for `cairn best --json` and the library. */
#pragma once

#include "ui/present/findings.h"
#include "ui/present/json.h"

/* Fills an open object from findings_best(). */
void json_put_best(JsonWriter *json, const Study *study, const Findings *findings);
