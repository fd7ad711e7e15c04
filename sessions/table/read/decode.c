#include "sessions/table/read/decode.h"

#include "models/support/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <uchardet.h>

/* uchardet is sure of an encoding only after six characters beyond ASCII, and a table may have just
 * one, in a header such as "conc (µM)". So it is shown the lines around the first, six times. */
enum { SAMPLE_BYTES = 8192, SHOWINGS = 6 };
/* Room for a text to grow as it becomes UTF-8, before more is found. */
enum { SPARE_BYTES = 1 << 16 };

static char *detect(const char *bytes, size_t size) {
    size_t first = 0;
    while (first < size && !(bytes[first] & 0x80))
        first++;
    size_t start = first > SAMPLE_BYTES ? first - SAMPLE_BYTES : 0, end = first;
    while (end < size && (end < first + SAMPLE_BYTES || bytes[end - 1] & 0x80))
        end++;
    uchardet_t detector = uchardet_new();
    for (int i = 0; i < SHOWINGS; i++)
        uchardet_handle_data(detector, bytes + start, end - start);
    uchardet_data_end(detector);
    char *name = duplicate_text(uchardet_get_charset(detector));
    uchardet_delete(detector);
    return name;
}

static int line_at(const char *text, const char *place) {
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static char *convert(const char *bytes, size_t size, const char *encoding, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        error_set(error, STATUS_FAILED, "the encoding %s is unknown; name another with --encoding",
                  encoding);
        return NULL;
    }
    char *text = NULL, *in = (char *)bytes, *out = NULL;
    bool whole;
    size_t used = 0;
    do {
        size_t room = size + SPARE_BYTES;
        text = reallocate(text, used + room + 1, 1);
        out = text + used;
        whole = iconv(converter, &in, &size, &out, &room) != (size_t)-1 &&
                iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
        used = out - text;
    } while (!whole && errno == E2BIG);
    *out = '\0';
    iconv_close(converter);
    const char *stop = text + strlen(text);
    if (whole && stop == out)
        return text;
    if (stop < out)
        error_set(error, STATUS_FAILED,
                  "line %d holds a NUL byte, so this is not CSV or TSV; save it as CSV, or if it "
                  "is UTF-16 without a byte-order mark, give --encoding UTF-16LE",
                  line_at(text, stop));
    else
        error_set(error, STATUS_FAILED,
                  "line %d is not %s text; save it as CSV in UTF-8, or give --encoding",
                  line_at(text, stop), encoding);
    free(text);
    return NULL;
}

char *decode_text(const char *bytes, size_t size, const char *encoding, char **guessed,
                  Error *error) {
    *guessed = NULL;
    if (encoding)
        return convert(bytes, size, encoding, error);
    char *name = detect(bytes, size), *text = NULL;
    if (*name)
        text = convert(bytes, size, name, error);
    else
        error_set(error, STATUS_FAILED,
                  "its encoding cannot be told; save it as CSV in UTF-8, or give --encoding");
    if (text && strcmp(name, "ASCII") != 0 && strncmp(name, "UTF-", 4) != 0)
        *guessed = name;
    else
        free(name);
    return text;
}
