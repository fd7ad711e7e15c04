#include "sessions/table/read/decode.h"

#include "models/support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uniconv.h>

/* libunistring exports this, but installs no header that declares it. */
int libunistring_uniconv_register_autodetect(const char *name, const char *const *try_in_order);

static const char UNNAMED[] = "autodetect_cairn", WINDOWS[] = "WINDOWS-1252";

static void register_unnamed(void) {
    libunistring_uniconv_register_autodetect(UNNAMED, (const char *[]){"UTF-8", WINDOWS, NULL});
}

static const char *marked_encoding(const char *bytes, size_t size) {
    static const struct {
        const char *mark;
        size_t size;
        const char *name;
    } MARKS[] = {{"\xef\xbb\xbf", 3, "UTF-8"},
                 {"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (int i = 0; i < COUNT_OF(MARKS); i++)
        if (size >= MARKS[i].size && !memcmp(bytes, MARKS[i].mark, MARKS[i].size))
            return MARKS[i].name;
    return NULL;
}

/* Says why the bytes gave no text. */
static bool refuse(const char *bytes, size_t size, const char *named, Error *error) {
    if (named)
        return fail(error, "it is not %s text throughout; save it again as CSV in UTF-8", named);
    if (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2])
        return fail(error, "it looks like UTF-16 without a byte-order mark") ||
               advise(error, REMEDY_ENCODING, "if it is", "UTF-16%s", bytes[0] ? "LE" : "BE");
    if (memchr(bytes, 0, size))
        return fail(error, "it holds NUL bytes, so it is not text; save it as CSV in UTF-8");
    return fail(error, "it is text in neither UTF-8 nor Windows-1252; save it as CSV in UTF-8") ||
           advise(error, REMEDY_ENCODING, "or if you know its encoding, such as a Mac's",
                  "MACINTOSH");
}

char *decode_text(const char *bytes, size_t size, const char *encoding, char **assumed,
                  Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_unnamed);
    const char *named = encoding ? encoding : marked_encoding(bytes, size);
    /* The library drops a character that the input's end cuts short, and a final é looks like one.
     */
    char *ended = reallocate(NULL, size + 1, 1);
    *(char *)mempcpy(ended, bytes, size) = '\n';
    size_t length = 0;
    char *text = (char *)u8_conv_from_encoding(named ? named : UNNAMED, iconveh_error, ended,
                                               size + !named, NULL, NULL, &length);
    bool unknown = !text && named && errno == EINVAL;
    free(ended);
    if (unknown) {
        error_set(error, STATUS_USAGE, "the encoding %s is unknown; iconv -l lists them", named);
        return NULL;
    }
    if (!text || memchr(text, 0, length)) {
        free(text);
        refuse(bytes, size, named, error);
        return NULL;
    }
    /* UTF-8 comes through byte for byte. */
    *assumed = named || length == size + 1 ? NULL : duplicate_text(WINDOWS);
    text = reallocate(text, length + 1, 1);
    text[length] = '\0';
    return text;
}
