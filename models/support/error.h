/* How code outside ui/ reports bad input: it returns false or NULL and fills the caller's Error. */
#pragma once

#include <stdbool.h>

/* The values are the program's exit statuses. */
typedef enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_EXHAUSTED } Status;

/* The message names the cause and, where there is one, the fix. It starts in lower case, has no
 * final stop, and may quote users' text, so ui/ makes it printable before showing it. */
typedef struct {
    Status status;
    char message[512];
} Error;

void error_set(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "context: " before the message. */
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return fail(error, ...)`. Macros, so that static analysis sees the false. */
#define fail(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (error_set(error, STATUS_USAGE, __VA_ARGS__), false)
