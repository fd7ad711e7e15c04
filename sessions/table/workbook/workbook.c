#include "sessions/table/workbook/workbook.h"

#include "core/space/text.h"
#include "models/support/memory.h"
#include "sessions/table/workbook/xml.h"

#include <stdlib.h>
#include <string.h>

#define ZIP_START "PK\3\4"
#define COMPOUND_START "\xd0\xcf\x11\xe0"
#define SAVE_AGAIN "; in the spreadsheet, save it as .xlsx or CSV"

bool text_pool_add(TextPool *pool, char mark, const char *text, uint32_t *offset, Error *error) {
    size_t size = strlen(text) + 2;
    if (pool->size + size > MAX_WORKBOOK_TEXT)
        return fail(error, "its text goes past the limit of %d MiB", MAX_WORKBOOK_TEXT >> 20);
    if (pool->size + size > pool->room)
        pool->bytes = reallocate(pool->bytes, pool->room = 2 * pool->room + size, 1);
    pool->bytes[pool->size] = mark;
    memcpy(pool->bytes + (*offset = pool->size + 1), text, size - 1);
    pool->size += size;
    return true;
}

typedef struct {
    Workbook *workbook;
    const char *owner;             /* the part whose relationships are being read */
    char *main, *strings, *styles; /* the names of those parts, once they are known */
    int relationships;
    bool in_formats, in_styles, phonetic;
} WorkbookParts;

static int folder_length(const char *part) {
    const char *slash = strrchr(part, '/');
    return slash ? slash + 1 - part : 0;
}

/* The name of the part that `owner` refers to as `target`. */
static char *resolve(const char *owner, const char *target) {
    int folder = *target == '/' ? 0 : folder_length(owner);
    for (target += *target == '/'; !strncmp(target, "../", 3); target += 3)
        for (folder -= folder > 0; folder && owner[folder - 1] != '/';)
            folder--;
    return format_text("%.*s%s", folder, owner, target + (strncmp(target, "./", 2) ? 0 : 2));
}

static bool start_relationship(XmlReader *reader, const char *name, const char **attributes) {
    WorkbookParts *parts = reader->context;
    if (strcmp(name, "Relationship") != 0)
        return true;
    if (++parts->relationships > 10 * MAX_WORKSHEETS)
        return fail(reader->error, "it goes past the limit of %d parts", 10 * MAX_WORKSHEETS);
    const char *type = xml_attribute(attributes, "Type"), *id = xml_attribute(attributes, "Id");
    type += folder_length(type);
    char **part = !strcmp(type, "officeDocument")  ? &parts->main
                  : !strcmp(type, "sharedStrings") ? &parts->strings
                  : !strcmp(type, "styles")        ? &parts->styles
                                                   : NULL;
    for (int i = 0; !part && i < parts->workbook->count; i++) {
        WorksheetEntry *entry = &parts->workbook->worksheets[i];
        if (!strcmp(entry->id, id)) {
            *entry->id = '\0';
            part = strcmp(type, "worksheet") ? NULL : &entry->part;
        }
    }
    if (part && !*part)
        *part = resolve(parts->owner, xml_attribute(attributes, "Target"));
    return true;
}

static bool start_workbook(XmlReader *reader, const char *name, const char **attributes) {
    Workbook *workbook = ((WorkbookParts *)reader->context)->workbook;
    if (!strcmp(name, "workbookPr"))
        workbook->from_1904 |= xml_flag(attributes, "date1904");
    else if (!strcmp(name, "calcPr"))
        workbook->asks_to_calculate = xml_flag(attributes, "fullCalcOnLoad");
    workbook->by_spreadsheet |= !strcmp(name, "fileVersion");
    if (strcmp(name, "sheet") != 0)
        return true;
    if (workbook->count == MAX_WORKSHEETS)
        return fail(reader->error, "it goes past the limit of %d worksheets", MAX_WORKSHEETS);
    /* A name has the escapes that a cell's text has. */
    const char *title = xml_attribute(attributes, "name");
    if ((reader->length = strlen(title)) > MAX_NAME)
        return fail_damaged(reader->error, "a worksheet's name is too long");
    memcpy(reader->text, title, reader->length);
    APPEND(workbook->worksheets, workbook->count,
           (WorksheetEntry){.name = duplicate_text(text_trim(xml_take_text(reader))),
                            .id = format_text("%.100s", xml_attribute(attributes, "id")),
                            .hidden = strcasestr(xml_attribute(attributes, "state"), "hidden")});
    return true;
}

static bool start_string(XmlReader *reader, const char *name, const char **attributes) {
    (void)attributes;
    xml_string_element(reader, name, true, &((WorkbookParts *)reader->context)->phonetic);
    return true;
}

static bool end_string(XmlReader *reader, const char *name) {
    WorkbookParts *parts = reader->context;
    Workbook *workbook = parts->workbook;
    xml_string_element(reader, name, false, &parts->phonetic);
    if (strcmp(name, "si") != 0)
        return true;
    if (workbook->string_count == MAX_WORKBOOK_CELLS)
        return fail(reader->error, "it goes past the limit of %d texts", MAX_WORKBOOK_CELLS);
    const char *text = xml_take_text(reader);
    uint32_t offset;
    if (!text || !text_pool_add(&workbook->strings, 0, text, &offset, reader->error))
        return false;
    APPEND(workbook->string_offsets, workbook->string_count, offset);
    return true;
}

/* Conditional formats and named styles have these elements too. */
static bool start_style(XmlReader *reader, const char *name, const char **attributes) {
    WorkbookParts *parts = reader->context;
    Workbook *workbook = parts->workbook;
    parts->in_formats |= !strcmp(name, "numFmts");
    parts->in_styles |= !strcmp(name, "cellXfs");
    bool format = parts->in_formats && !strcmp(name, "numFmt");
    if (!format && !(parts->in_styles && !strcmp(name, "xf")))
        return true;
    long id = strtol(xml_attribute(attributes, "numFmtId"), NULL, 10);
    if (id < 0 || id > UINT16_MAX)
        return fail_damaged(reader->error, "it has a number format with the id %ld", id);
    for (int next = workbook->format_count; next <= id; next++)
        APPEND(workbook->formats, workbook->format_count, number_format_built_in(next));
    if (format)
        workbook->formats[id] = number_format_parse(xml_attribute(attributes, "formatCode"));
    else
        APPEND(workbook->styles, workbook->style_count, id);
    return true;
}

static bool end_style(XmlReader *reader, const char *name) {
    WorkbookParts *parts = reader->context;
    parts->in_formats &= strcmp(name, "numFmts") != 0;
    parts->in_styles &= strcmp(name, "cellXfs") != 0;
    return true;
}

static bool read_part(WorkbookParts *parts, const char *part, XmlReader reader, Error *error) {
    reader.context = parts;
    reader.error = error;
    return !part || xml_read(parts->workbook->archive, part, &reader);
}

static bool read_relationships(WorkbookParts *parts, const char *owner, Error *error) {
    int folder = folder_length(owner);
    char *part = format_text("%.*s_rels/%s.rels", folder, owner, owner + folder);
    parts->owner = owner;
    bool sound = read_part(parts, part, (XmlReader){.start = start_relationship}, error);
    free(part);
    return sound;
}

/* A sheet whose id is left had no relationship. */
static bool drop_charts(Workbook *workbook, Error *error) {
    for (int i = 0; i < workbook->count; i++)
        if (*workbook->worksheets[i].id)
            return fail_damaged(error, "its worksheet %.60s is missing",
                                workbook->worksheets[i].name);
    int kept = 0;
    for (int i = 0; i < workbook->count; i++)
        if (workbook->worksheets[i].part) {
            workbook->worksheets[kept++] = workbook->worksheets[i];
        } else {
            free(workbook->worksheets[i].name);
            free(workbook->worksheets[i].id);
        }
    return (workbook->count = kept) || fail(error, "it has no worksheet");
}

static bool check_kind(const ArchiveReader *archive, Error *error) {
    static const char *const OTHERS[][2] = {
        {"content.xml", "an OpenDocument file, such as .ods" SAVE_AGAIN},
        {"xl/workbook.bin", "a binary workbook, .xlsb" SAVE_AGAIN},
        {"Index/Document.iwa", "a Numbers file; in Numbers, export it to Excel or CSV"},
        {"word/document.xml", "a Word document, not a workbook"},
        {"ppt/presentation.xml", "a presentation, not a workbook"}};
    for (int i = 0; i < COUNT_OF(OTHERS); i++)
        if (archive_has(archive, OTHERS[i][0]))
            return fail(error, "it is %s", OTHERS[i][1]);
    return archive_has(archive, "_rels/.rels") || archive_has(archive, "xl/workbook.xml") ||
           fail(error, "it is a zip archive, not a workbook; unpack the table from it");
}

/* Some programs refer to shared strings that they do not write, having none. */
static bool read_shared_parts(Workbook *workbook, Error *error) {
    WorkbookParts parts = {.workbook = workbook};
    bool sound = read_relationships(&parts, "", error) &&
                 (parts.main || fail_damaged(error, "nothing says where its worksheets are")) &&
                 read_part(&parts, parts.main, (XmlReader){.start = start_workbook}, error) &&
                 read_relationships(&parts, parts.main, error) && drop_charts(workbook, error) &&
                 read_part(&parts, parts.styles,
                           (XmlReader){.start = start_style, .end = end_style}, error) &&
                 (!parts.strings || !archive_has(workbook->archive, parts.strings) ||
                  read_part(&parts, parts.strings,
                            (XmlReader){.start = start_string, .end = end_string}, error));
    free(parts.main);
    free(parts.strings);
    free(parts.styles);
    return sound;
}

bool workbook_recognised(const void *bytes, size_t size) {
    return size >= 4 && (!memcmp(bytes, ZIP_START, 4) || !memcmp(bytes, COMPOUND_START, 4));
}

/* Office keeps both old and encrypted files in a container whose entries are named in UTF-16. */
static bool check_not_compound(const void *bytes, size_t size, Error *error) {
    static const char ENCRYPTED[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    if (memcmp(bytes, COMPOUND_START, 4) != 0)
        return true;
    return memmem(bytes, size, ENCRYPTED, sizeof ENCRYPTED)
               ? fail(error, "it is encrypted; save a copy without a password")
               : fail(error, "it is in Office's old format, as .xls files are" SAVE_AGAIN);
}

Workbook *workbook_open(const void *bytes, size_t size, Error *error) {
    ArchiveReader *archive =
        check_not_compound(bytes, size, error) ? archive_open(bytes, size, error) : NULL;
    if (!archive)
        return NULL;
    Workbook *workbook = allocate(1, sizeof *workbook);
    workbook->archive = archive;
    if (check_kind(archive, error) && read_shared_parts(workbook, error))
        return workbook;
    workbook_close(workbook);
    return NULL;
}

void workbook_close(Workbook *workbook) {
    for (int i = 0; i < workbook->count; i++) {
        free(workbook->worksheets[i].name);
        free(workbook->worksheets[i].id);
        free(workbook->worksheets[i].part);
    }
    archive_close(workbook->archive);
    free(workbook->worksheets);
    free(workbook->strings.bytes);
    free(workbook->string_offsets);
    free(workbook->formats);
    free(workbook->styles);
    free(workbook);
}
