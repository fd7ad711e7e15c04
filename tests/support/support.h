/* What tests share: a temporary folder, the built program, and small studies. Each helper fails
 * the test if it cannot do its job. Texts that are returned last until the test ends. */
#pragma once

#include "sessions/actions/actions.h"

/* A path in this test's own temporary folder, which goes when the test ends. */
const char *temp_path(const char *name);
/* Writes a file there, and returns its path. */
const char *temp_file(const char *name, const char *content);
/* A file's bytes and a final NUL. `size` may be NULL. */
const char *file_content(const char *path, size_t *size);
/* Frees `memory` when the test ends, and returns it. */
void *until_end(void *memory);
/* A path in the build folder, such as "cairn" or "tools/NAME". */
const char *build_path(const char *name);

typedef struct {
    int status; /* the exit status, or 128 plus a signal */
    const char *out, *err;
} Ran;

/* Runs argv, which ends in NULL, in the temporary folder with no input. */
Ran run_program(const char *const *argv);
/* CAIRN("ask", "a.cairn", "-n", "3") */
#define CAIRN(...) run_program((const char *[]){build_path("cairn"), __VA_ARGS__, NULL})
/* The same, asserting success; gives standard output. */
#define CAIRN_OK(...) output_of(CAIRN(__VA_ARGS__))
const char *output_of(Ran ran);
/* Asserts an exit status, and that standard error holds `text`. */
void assert_refused(Ran ran, int status, const char *text);
void assert_contains(const char *text, const char *part);

/* WORDS("x=1", "y=2") */
#define WORDS(...)                          \
    ((Words){(const char *[]){__VA_ARGS__}, \
             sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)})

/* A setup with seed 1 that maximises "y" over the specs. The caller frees it. */
Setup setup_of(Words specs, int epochs);
/* A new study of that setup: in temp_path(name), or in memory if `name` is NULL. */
Session *session_of(const char *name, Words specs, int epochs);
/* The study as text that leaves nothing out, so that equal studies give equal texts. */
const char *study_text(const Study *study);
