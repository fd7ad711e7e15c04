#include "sessions/table/workbook/xml.h"

#include "models/support/memory.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { CHUNK_BYTES = 256 << 10, MAX_PARSER_BYTES = 16 << 20 };

/* expat holds each whole tag, every open element and every name that it has met. One allowance
 * bounds all three. */
static _Thread_local size_t parser_bytes;

static void *parser_realloc(void *memory, size_t size) {
    parser_bytes += size;
    return parser_bytes > MAX_PARSER_BYTES ? NULL : realloc(memory, size);
}

static void *parser_malloc(size_t size) {
    return parser_realloc(NULL, size);
}

typedef struct {
    XmlReader *reader;
    XML_Parser parser;
    bool stopped;
} XmlParse;

static void stop(XmlParse *parse) {
    parse->stopped = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

static const char *without_prefix(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

static void on_start(void *context, const char *name, const char **attributes) {
    XmlParse *parse = context;
    if (!parse->stopped && !parse->reader->start(parse->reader, without_prefix(name), attributes))
        stop(parse);
}

static void on_end(void *context, const char *name) {
    XmlParse *parse = context;
    if (!parse->stopped && !parse->reader->end(parse->reader, without_prefix(name)))
        stop(parse);
}

static void on_text(void *context, const char *text, int length) {
    XmlReader *reader = ((XmlParse *)context)->reader;
    if (!reader->keeping)
        return;
    if (reader->length + length <= MAX_STRING_BYTES)
        memcpy(reader->text + reader->length, text, length);
    reader->length += length;
}

static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int internal) {
    (void)name, (void)system, (void)public, (void)internal;
    XmlParse *parse = context;
    (void)fail_damaged(parse->reader->error,
                       "its XML declares a document type, which no spreadsheet writes");
    stop(parse);
}

static bool feed(ArchiveReader *archive, const char *part, XmlParse *parse) {
    Error *error = parse->reader->error;
    for (int size = 1; size;) {
        void *chunk = XML_GetBuffer(parse->parser, CHUNK_BYTES);
        if (chunk && (size = archive_read(archive, chunk, CHUNK_BYTES)) < 0)
            return fail_damaged(error, "its part %.100s cannot be unpacked", part);
        if (chunk && XML_ParseBuffer(parse->parser, size, !size) == XML_STATUS_OK)
            continue;
        if (parse->stopped)
            return parse->reader->satisfied;
        enum XML_Error cause = XML_GetErrorCode(parse->parser);
        return fail_damaged(error, "its part %.100s is not sound XML (%s)", part,
                            cause == XML_ERROR_NO_MEMORY ? "tags too long, too deep or too varied"
                                                         : XML_ErrorString(cause));
    }
    return true;
}

bool xml_read(ArchiveReader *archive, const char *part, XmlReader *reader) {
    static const XML_Memory_Handling_Suite MEMORY = {
        .malloc_fcn = parser_malloc, .realloc_fcn = parser_realloc, .free_fcn = free};
    if (!archive_seek(archive, part, reader->error))
        return false;
    parser_bytes = 0;
    XmlParse parse = {.reader = reader, .parser = XML_ParserCreate_MM(NULL, &MEMORY, NULL)};
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, reader->end ? on_end : NULL);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    reader->text = reallocate(NULL, MAX_STRING_BYTES + 1, 1);
    bool sound = feed(archive, part, &parse);
    free(reader->text);
    XML_ParserFree(parse.parser);
    return sound;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        const char *own = without_prefix(*attributes);
        if (*own == *name && !strcmp(own, name) && strncmp(*attributes, "xmlns:", 6) != 0)
            return attributes[1];
    }
    return "";
}

bool xml_flag(const char **attributes, const char *name) {
    const char *value = xml_attribute(attributes, name);
    return *value == '1' || (*value | 0x20) == 't';
}

void xml_string_element(XmlReader *reader, const char *name, bool opens, bool *phonetic) {
    if (!strcmp(name, "t"))
        reader->keeping = opens && !*phonetic;
    else if (!strcmp(name, "rPh"))
        *phonetic = opens;
}

/* The UTF-16 unit of the escape that starts `text`, or 0. */
static uint16_t escaped_unit(const char *text) {
    bool escape = text[0] == '_' && text[1] == 'x' &&
                  strspn(text + 2, "0123456789abcdefABCDEF") == 4 && text[6] == '_';
    return escape ? strtol(text + 2, NULL, 16) : 0;
}

char *xml_take_text(XmlReader *reader) {
    enum { ESCAPE = sizeof "_x000D_" - 1 };
    if (reader->length > MAX_STRING_BYTES) {
        error_set(reader->error, STATUS_FAILED, "a text goes past the limit of %d bytes in a cell",
                  MAX_STRING_BYTES);
        return NULL;
    }
    reader->text[reader->length] = '\0';
    char *to = memchr(reader->text, '_', reader->length);
    reader->length = 0;
    if (!to)
        return reader->text;
    for (const char *from = to; *from;) {
        uint16_t units[2] = {escaped_unit(from)};
        if (!*units) {
            *to++ = *from++;
            continue;
        }
        units[1] = escaped_unit(from + ESCAPE);
        ucs4_t code;
        u16_mbtouc(&code, units, 2);
        from += code > 0xffff ? 2 * ESCAPE : ESCAPE;
        to += u8_uctomb((uint8_t *)to, code, ESCAPE);
    }
    *to = '\0';
    return reader->text;
}
