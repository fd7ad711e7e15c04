/* A study as one HTML page with SVG plots, which needs no other file and runs no script. */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

/* The caller checks the stream for errors. */
void report_write(const Study *study, const char *title, FILE *out);

/* As report_write() writes it. Replaces only a web page. */
bool save_report(const Study *study, const char *title, const char *path, Error *error);
