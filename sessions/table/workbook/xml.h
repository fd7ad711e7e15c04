/* Streams one XML part of a workbook. Only this module knows expat.
 *
 * Names come without their prefixes, so strict and transitional files read alike. A document type
 * is refused, so no entity is ever expanded.
 */
#pragma once

#include "sessions/table/workbook/archive.h"

enum { MAX_STRING_BYTES = 100000 };

typedef struct XmlReader XmlReader;

struct XmlReader {
    /* Each returns false to stop: with `error` filled, or with `satisfied` set. `end` may be NULL.
     */
    bool (*start)(XmlReader *reader, const char *name, const char **attributes);
    bool (*end)(XmlReader *reader, const char *name);
    void *context;
    Error *error;
    bool satisfied;
    /* While `keeping` is set, text is added to `text`. Past MAX_STRING_BYTES only `length` grows.
     */
    bool keeping;
    char *text;
    size_t length;
};

bool xml_read(ArchiveReader *archive, const char *part, XmlReader *reader);

/* The attribute's value, or "". */
const char *xml_attribute(const char **attributes, const char *name);
bool xml_flag(const char **attributes, const char *name);

/* For the elements within a string: keeps the text of its runs, without their phonetic guides.
 * `*phonetic` starts false. */
void xml_string_element(XmlReader *reader, const char *name, bool opens, bool *phonetic);
/* The kept text, with escapes such as _x000D_ undone; or NULL, with `error` filled, if it is too
 * long. It lasts until more is kept. */
char *xml_take_text(XmlReader *reader);
