#include "sessions/run/log.h"

#include "models/support/memory.h"
#include "sessions/run/results.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 1 << 16, TAB = 8 };

/* Where the last lines start. It looks no further back than they could reach if none were cut. */
static long tail_start(FILE *file, long offset, int lines) {
    long end = lseek(fileno(file), 0, SEEK_END) - 1; /* A final newline starts no line. */
    long reach = end - (long)lines * MAX_LINE, limit = reach > offset ? reach : offset;
    char block[4096];
    while (end > limit) {
        long size = end - limit < (long)sizeof block ? end - limit : (long)sizeof block;
        end -= size;
        if (pread(fileno(file), block, size, end) != size)
            break;
        while (size--)
            if (block[size] == '\n' && --lines == 0)
                return end + size + 1;
    }
    return limit;
}

/* False at the end of the file. `line` has room for MAX_LINE + TAB bytes. */
static bool next_line(FILE *file, char *line) {
    size_t length = 0;
    bool returned = false;
    int c = 0;
    while (length < MAX_LINE && (c = getc_unlocked(file)) != EOF && c != '\n') {
        if (returned && c != '\r')
            length = 0;
        returned = c == '\r';
        if (c == '\t')
            do
                line[length++] = ' ';
            while (length % TAB);
        else if (c == '\b')
            length -= length > 0;
        else if (c && !returned)
            line[length++] = (char)c;
    }
    line[strip_escapes(line, length)] = '\0';
    return c != EOF || length;
}

bool log_read(const char *path, long offset, int last,
              void (*take)(void *context, const char *line), void *context, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    fseek(file, last ? tail_start(file, offset, last) : offset, SEEK_SET);
    char *line = allocate(MAX_LINE + TAB, 1);
    while (next_line(file, line))
        take(context, line);
    free(line);
    fclose(file);
    return true;
}
