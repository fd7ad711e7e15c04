#include "models/support/error.h"

#include "models/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_set(Error *error, Status status, const char *format, ...) {
    /* Formatted aside, as an argument may be the old message. */
    Error made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}

void error_prefix(Error *error, const char *format, ...) {
    char context[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    Error whole;
    error_set(&whole, error->status, "%s: %s", context, error->message);
    memcpy(error->message, whole.message, sizeof whole.message);
}

void error_advise(Error *error, Remedy remedy, const char *purpose, const char *example, ...) {
    Advice advice = {.remedy = remedy};
    snprintf(advice.purpose, sizeof advice.purpose, "%s", purpose);
    va_list arguments;
    va_start(arguments, example);
    bool fits = !example || vsnprintf(advice.example, sizeof advice.example, example, arguments) <
                                (int)sizeof advice.example;
    va_end(arguments);
    for (int i = 0; error && fits && i < MAX_ADVICE; i++)
        if (error->advice[i].remedy == REMEDY_NONE) {
            error->advice[i] = advice;
            return;
        }
}

Error *remarks_add(Remarks *remarks, const char *format, ...) {
    if (!remarks)
        return NULL;
    Error remark = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark.message, sizeof remark.message, format, arguments);
    va_end(arguments);
    APPEND(remarks->items, remarks->count, remark);
    return &remarks->items[remarks->count - 1];
}

void remarks_free(Remarks *remarks) {
    free(remarks->items);
    *remarks = (Remarks){0};
}
