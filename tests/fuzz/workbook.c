/* The input is a workbook's parts, apart by form feeds: its worksheet, shared strings, styles, list
 * of worksheets and relationships. They are zipped here, since a fuzzer would never get a checksum
 * right. The input is also tried as a whole file, and as a text that must survive being written. */
#include "core/space/text.h"
#include "sessions/table/read/table.h"
#include "sessions/table/workbook/writer.h"
#include "tests/fuzz/fuzz.h"

static char *zip_parts(const char *text, size_t *size) {
    static const char *const PARTS[][2] = {
        {"xl/s.xml", ""},
        {"xl/t.xml", "<sst/>"},
        {"xl/y.xml", "<styleSheet/>"},
        {"xl/workbook.xml", "<workbook><sheet name='a' id='1'/></workbook>"},
        {"xl/_rels/workbook.xml.rels", "<r><Relationship Id='1' Type='worksheet' Target='s.xml'/>"
                                       "<Relationship Type='sharedStrings' Target='t.xml'/>"
                                       "<Relationship Type='styles' Target='y.xml'/></r>"},
        {"_rels/.rels", "<Relationship Type='officeDocument' Target='xl/workbook.xml'/>"}};
    ArchiveWriter *archive = archive_create();
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        size_t length = strcspn(text, "\f");
        FILE *part = archive_add(archive, PARTS[i][0]);
        fwrite(length ? text : PARTS[i][1], 1, length ? length : strlen(PARTS[i][1]), part);
        fclose(part);
        text += length + (text[length] != '\0');
    }
    char *bytes;
    FILE *out = open_memstream(&bytes, size);
    archive_finish(archive, out, &(Error){0});
    fclose(out);
    return bytes;
}

static void check_read(const void *bytes, size_t size) {
    Error error = {0};
    Table *table = table_parse("t.xlsx", bytes, size, NULL, &error);
    assert(table || *error.message);
    for (int row = 0; table && row < table->rows; row++)
        for (int c = 0; c < table->columns; c++) {
            assert(text_is_utf8(table_cell(table, row, c)));
            assert(text_is_utf8(table_cell_untrimmed(table, row, c)));
            table_number(table, row, c, &(double){0}, &error);
        }
    table_free(table);
}

static void check_written(const char *text) {
    WorkbookWriter *writer = workbook_create();
    workbook_add_worksheet(writer, "a", 0, 0);
    workbook_put_text(writer, text, CELL_PLAIN);
    char *bytes;
    size_t size;
    Error error;
    FILE *out = open_memstream(&bytes, &size);
    assert(workbook_finish(writer, out, &error));
    fclose(out);
    Workbook *workbook = workbook_open(bytes, size, &error);
    Worksheet worksheet = {0};
    assert(workbook && worksheet_read(workbook, 0, 1, &worksheet, &error));
    assert(!strcmp(worksheet.text.bytes + worksheet.cells->offset, text));
    worksheet_free(&worksheet);
    workbook_close(workbook);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (workbook_recognised(data, size)) {
        check_read(data, size);
        return 0;
    }
    char *text = format_text("%.*s", (int)size, (const char *)data);
    if (*text == '<') {
        char *bytes = zip_parts(text, &size);
        check_read(bytes, size);
        free(bytes);
    } else if (*text && text_is_utf8(text)) {
        check_written(text);
    }
    free(text);
    return 0;
}
