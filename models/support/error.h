/* How code outside ui/ speaks to the user. On bad input it returns false or NULL and fills the
 * caller's Error; on success it may add Remarks. Neither names a flag, a command or a key: they
 * carry Advice, which ui/present/advice.c words for the command line or the screen. */
#pragma once

#include <stdbool.h>

/* The values are the program's exit statuses. */
typedef enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_EXHAUSTED } Status;

/* What a user can give or do, with the form of its example. */
typedef enum {
    REMEDY_NONE,
    /* How a table is read. */
    REMEDY_READ,      /* <LOD=0 */
    REMEDY_IGNORE,    /* one column's name */
    REMEDY_DECIMAL,   /* , */
    REMEDY_DELIMITER, /* ; */
    REMEDY_ENCODING,  /* UTF-16LE */
    REMEDY_COLUMNS,   /* temp,yield */
    REMEDY_WORKSHEET, /* Plate 2 */
    /* How its rows are imported. */
    REMEDY_SET,         /* additive=none */
    REMEDY_FIRST_EPOCH, /* 0 or 1 */
    REMEDY_OVERWRITE,   /* no example */
    REMEDY_AS_NEW,      /* no example */
    REMEDY_AGAIN,       /* no example */
    /* The setup. */
    REMEDY_PARAM,      /* temp=20..80 */
    REMEDY_BACKFILL,   /* time=5 */
    REMEDY_MAXIMIZE,   /* yield */
    REMEDY_MINIMIZE,   /* cost */
    REMEDY_CONSTRAINT, /* a+b<=1 */
    REMEDY_EPOCHS,     /* 50 */
    REMEDY_CANDIDATES, /* a table's path */
    REMEDY_CONTEXT,    /* humidity */
    REMEDY_LABEL,      /* ELN */
    REMEDY_TRACK,      /* palladium */
    REMEDY_COMPUTE,    /* cost=2*loading */
    REMEDY_LEARN_FROM, /* a study's or a table's path */
    /* A question to the model. */
    REMEDY_FIX, /* humidity=78 */
    /* Other things to do with the study. */
    REMEDY_IMPORT,  /* a table's path */
    REMEDY_FORK,    /* a new study's path */
    REMEDY_TELL,    /* a trial's number, and perhaps more words: 7 VALUE */
    REMEDY_EDIT,    /* likewise */
    REMEDY_EXCLUDE, /* a trial's number */
    REMEDY_COUNT,
} Remedy;

typedef struct {
    Remedy remedy;
    char purpose[100]; /* "to take it as 0", "if it is a label" or "" */
    char example[400]; /* as the program would receive it, with no quoting */
} Advice;

enum { MAX_ADVICE = 3 };

/* The message names the cause. It starts in lower case, has no final stop, and may quote users'
 * text, so ui/ makes it printable before showing it. */
typedef struct {
    Status status;
    char message[512];
    Advice advice[MAX_ADVICE]; /* alternatives; unused ones are REMEDY_NONE */
} Error;

/* Also clears the advice. */
void error_set(Error *error, Status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "context: " before the message, and keeps the advice. */
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a way out, which must work as it stands. So one whose example is too long to hold is left
 * out. `example` is a format, or NULL. `error` may be NULL. */
void error_advise(Error *error, Remedy remedy, const char *purpose, const char *example, ...)
    __attribute__((format(printf, 4, 5)));

/* For `return fail(error, ...) || advise(error, ...)`. Macros, so that static analysis sees the
 * false. */
#define fail(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (error_set(error, STATUS_USAGE, __VA_ARGS__), false)
#define advise(error, ...) (error_advise(error, __VA_ARGS__), false)

/* What the user should know of something that succeeded. A zeroed list is empty. */
typedef struct {
    Error *items; /* [count], each with STATUS_OK */
    int count;
} Remarks;

/* Returns the new item, for error_advise(), until the next is added. With NULL `remarks` it does
 * nothing and returns NULL. */
Error *remarks_add(Remarks *remarks, const char *format, ...) __attribute__((format(printf, 2, 3)));
void remarks_free(Remarks *remarks);
