#include "sessions/table/workbook/writer.h"

#include "core/space/spec.h"
#include "core/space/text.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/workbook/archive.h"
#include "sessions/table/workbook/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>
#include <uniwidth.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN_SCHEMA SCHEMAS "spreadsheetml/2006/main"
#define RELATION_SCHEMA SCHEMAS "officeDocument/2006/relationships"
#define RELATIONS DECLARATION "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"
#define CONTENT_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml."
/* A hidden worksheet, with a row for each drop-down list. A list within the rule itself could have
 * no commas, and only 255 characters. */
#define LISTS "Lists"

enum {
    MEASURED_ROWS = 200, /* held back, since the columns' widths come first in the file */
    MIN_WIDTH = 7,
    MAX_WIDTH = 80,
    NUMBER_WIDTH = 11, /* the General format shows no more */
    MAX_CHARACTERS = 32767,
};

/* A text that grows in memory. */
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} Fragment;

typedef struct {
    FILE *part, *out; /* `out` is the first rows' fragment, and then the part */
    Fragment first_rows, rules;
    int frozen_rows, frozen_columns, rule_count;
    int row, column; /* of the next cell */
    char row_name[12];
    int columns;
    unsigned char widths[WORKSHEET_COLUMNS];
} OpenWorksheet;

typedef struct {
    char **texts;
    double *numbers;
    int count;
} DropDown;

struct WorkbookWriter {
    ArchiveWriter *archive;
    char **names; /* [count] */
    int count;
    OpenWorksheet sheet;
    DropDown *lists;
    int list_count;
    Error error; /* the first limit that was passed */
};

static void open_fragment(Fragment *fragment) {
    fragment->out = open_memstream(&fragment->text, &fragment->size);
}

static void pour_fragment(Fragment *fragment, FILE *out) {
    fclose(fragment->out);
    fwrite(fragment->text, 1, fragment->size, out);
    free(fragment->text);
}

/* For cells, where fprintf() would take most of the time. */
#define PUT(out, ...) put_all(out, (const char *[]){__VA_ARGS__, NULL})

static void put_all(FILE *out, const char *const *texts) {
    for (; *texts; texts++)
        fputs_unlocked(*texts, out);
}

static bool within(WorkbookWriter *writer, size_t count, int limit, const char *what) {
    if (count > (size_t)limit && !writer->error.status)
        error_set(&writer->error, STATUS_FAILED,
                  "the table goes past a workbook's limit of %d %s; write it as CSV", limit, what);
    return !writer->error.status;
}

/* What XML cannot hold is written as _x000D_, and so the underscore of such a text is too. */
static void put_escaped(FILE *out, const char *text) {
    for (const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text); at < end;) {
        ucs4_t code;
        at += u8_mbtouc(&code, at, end - at);
        bool like_escape = code == '_' && *at == 'x' &&
                           strspn((const char *)at + 1, "0123456789abcdefABCDEF") == 4;
        if (like_escape || (code < ' ' && code != '\n' && code != '\t') || (code | 1) == 0xffff) {
            fprintf(out, "_x%04X_", code);
        } else if (code == '&' || code == '<' || code == '>' || code == '"') {
            fprintf(out, "&#%u;", code);
        } else {
            uint8_t bytes[4];
            fwrite_unlocked(bytes, 1, u8_uctomb(bytes, code, sizeof bytes), out);
        }
    }
}

static void put_head(WorkbookWriter *writer) {
    OpenWorksheet *sheet = &writer->sheet;
    FILE *out = sheet->out = sheet->part;
    int rows = sheet->frozen_rows, columns = sheet->frozen_columns;
    fprintf(out,
            DECLARATION "<worksheet xmlns=\"" MAIN_SCHEMA "\">"
                        "<sheetPr><pageSetUpPr fitToPage=\"1\"/></sheetPr>"
                        "<sheetViews><sheetView tabSelected=\"%d\" workbookViewId=\"0\">",
            writer->count == 1);
    if (rows || columns)
        fprintf(out,
                "<pane xSplit=\"%d\" ySplit=\"%d\" topLeftCell=\"%s%d\" activePane=\"%s%s\" "
                "state=\"frozen\"/>",
                columns, rows, column_letters(columns).text, rows + 1, rows ? "bottom" : "top",
                columns ? "Right" : "Left");
    fputs("</sheetView></sheetViews><cols>", out);
    for (int c = 0; c < max_int(sheet->columns, 1); c++)
        fprintf(out, "<col min=\"%d\" max=\"%d\" width=\"%d\" customWidth=\"1\"/>", c + 1, c + 1,
                max_int(sheet->widths[c], MIN_WIDTH) + 2);
    fputs("</cols><sheetData>", out);
    pour_fragment(&sheet->first_rows, out);
}

static void close_worksheet(WorkbookWriter *writer) {
    OpenWorksheet *sheet = &writer->sheet;
    if (!sheet->part)
        return;
    if (sheet->column)
        workbook_end_row(writer);
    if (sheet->out != sheet->part)
        put_head(writer);
    fputs("</sheetData>", sheet->out);
    if (sheet->rule_count) {
        fprintf(sheet->out, "<dataValidations count=\"%d\">", sheet->rule_count);
        fputs("</dataValidations>", sheet->rules.out);
    }
    pour_fragment(&sheet->rules, sheet->out);
    fputs("<pageSetup orientation=\"landscape\" fitToHeight=\"0\"/><ignoredErrors>"
          "<ignoredError sqref=\"A1:XFD1048576\" numberStoredAsText=\"1\"/></ignoredErrors>"
          "</worksheet>",
          sheet->out);
    fclose(sheet->part);
}

WorkbookWriter *workbook_create(void) {
    WorkbookWriter *writer = allocate(1, sizeof *writer);
    writer->archive = archive_create();
    return writer;
}

void workbook_add_worksheet(WorkbookWriter *writer, const char *name, int frozen_rows,
                            int frozen_columns) {
    close_worksheet(writer);
    APPEND(writer->names, writer->count, duplicate_text(name));
    char path[48];
    snprintf(path, sizeof path, "xl/worksheets/sheet%d.xml", writer->count);
    OpenWorksheet *sheet = &writer->sheet;
    *sheet = (OpenWorksheet){.part = archive_add(writer->archive, path),
                             .frozen_rows = frozen_rows,
                             .frozen_columns = frozen_columns};
    open_fragment(&sheet->first_rows);
    open_fragment(&sheet->rules);
    sheet->out = sheet->first_rows.out;
}

void workbook_set_width(WorkbookWriter *writer, int column, int width) {
    OpenWorksheet *sheet = &writer->sheet;
    if (!within(writer, column + 1, WORKSHEET_COLUMNS, "columns"))
        return;
    sheet->widths[column] = max_int(sheet->widths[column], min_int(width, MAX_WIDTH));
    sheet->columns = max_int(sheet->columns, column + 1);
}

static void put_list_rule(WorkbookWriter *writer, const Validation *validation) {
    DropDown list = {.count = validation->count};
    if (validation->texts)
        for (int count = 0; count < list.count;)
            APPEND(list.texts, count, duplicate_text(validation->texts[count]));
    else
        list.numbers = duplicate(validation->numbers, list.count, sizeof *list.numbers);
    APPEND(writer->lists, writer->list_count, list);
    fprintf(writer->sheet.rules.out,
            " type=\"list\" error=\"This is not in the list.\"><formula1>" LISTS
            "!$A$%d:$%s$%d</formula1>",
            writer->list_count, column_letters(list.count - 1).text, writer->list_count);
}

static void put_range_rule(FILE *out, double low, double high) {
    Numeral from = number_exact(low), to = number_exact(high);
    if (isfinite(low) && isfinite(high))
        fprintf(out,
                " type=\"decimal\" error=\"A number from %s to %s is expected.\">"
                "<formula1>%s</formula1><formula2>%s</formula2>",
                from.text, to.text, from.text, to.text);
    else
        fprintf(out,
                " type=\"decimal\" operator=\"%sThanOrEqual\" error=\"A number of at %s %s is "
                "expected.\"><formula1>%s</formula1>",
                isfinite(low) ? "greater" : "less", isfinite(low) ? "least" : "most",
                isfinite(low) ? from.text : to.text, isfinite(low) ? from.text : to.text);
}

void workbook_validate(WorkbookWriter *writer, int column, const Validation *validation) {
    OpenWorksheet *sheet = &writer->sheet;
    if (validation->count > WORKSHEET_COLUMNS ||
        !(validation->count || isfinite(validation->low) || isfinite(validation->high)))
        return;
    ColumnLetters letters = column_letters(column);
    fprintf(sheet->rules.out,
            "<dataValidation sqref=\"%s%d:%s%d\" errorStyle=\"warning\" allowBlank=\"1\" "
            "showErrorMessage=\"1\"",
            letters.text, sheet->frozen_rows + 1, letters.text, WORKSHEET_ROWS);
    if (validation->count)
        put_list_rule(writer, validation);
    else
        put_range_rule(sheet->rules.out, validation->low, validation->high);
    fputs("</dataValidation>", sheet->rules.out);
    sheet->rule_count++;
}

/* Leaves the cell's tag open. Each style has two formats: General, and then Text. */
static bool open_cell(WorkbookWriter *writer, CellStyle style, bool text, int width) {
    OpenWorksheet *sheet = &writer->sheet;
    workbook_set_width(writer, sheet->column, width + (style == CELL_HEADER));
    if (!within(writer, sheet->row + 1, WORKSHEET_ROWS, "rows"))
        return false;
    if (!sheet->column) {
        snprintf(sheet->row_name, sizeof sheet->row_name, "%d", sheet->row + 1);
        PUT(sheet->out, "<row r=\"", sheet->row_name, "\">");
    }
    _Static_assert(2 * CELL_STYLE_COUNT <= 10, "a format's number is one digit");
    char format[] = {'0' + 2 * style + text, '\0'};
    PUT(sheet->out, "<c r=\"", column_letters(sheet->column++).text, sheet->row_name, "\" s=\"",
        format, "\"");
    return true;
}

void workbook_put_text(WorkbookWriter *writer, const char *text, CellStyle style) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t size = strlen(text);
    if (size > MAX_CHARACTERS)
        within(writer, u8_mbsnlen(bytes, size), MAX_CHARACTERS, "characters in a cell");
    bool measured = writer->sheet.row < MEASURED_ROWS;
    if (!open_cell(writer, style, true, measured ? u8_strwidth(bytes, "UTF-8") : 0))
        return;
    FILE *out = writer->sheet.out;
    fputs(size ? " t=\"inlineStr\"><is><t xml:space=\"preserve\">" : "/>", out);
    put_escaped(out, text);
    fputs(size ? "</t></is></c>" : "", out);
}

void workbook_put_number(WorkbookWriter *writer, double value, CellStyle style) {
    Numeral numeral = number_exact(value);
    if (!isfinite(value))
        workbook_put_text(writer, numeral.text, style);
    else if (open_cell(writer, style, false, min_int(strlen(numeral.text), NUMBER_WIDTH)))
        PUT(writer->sheet.out, "><v>", numeral.text, "</v></c>");
}

void workbook_put_blank(WorkbookWriter *writer, CellStyle style) {
    if (open_cell(writer, style, false, 0))
        fputs("/>", writer->sheet.out);
}

void workbook_end_row(WorkbookWriter *writer) {
    OpenWorksheet *sheet = &writer->sheet;
    if (sheet->column)
        fputs("</row>", sheet->out);
    sheet->column = 0;
    if (++sheet->row == MEASURED_ROWS)
        put_head(writer);
}

static void put_lists(WorkbookWriter *writer) {
    if (writer->list_count)
        workbook_add_worksheet(writer, LISTS, 0, 0);
    for (int i = 0; i < writer->list_count; i++) {
        DropDown *list = &writer->lists[i];
        for (int k = 0; k < list->count; k++)
            if (list->texts)
                workbook_put_text(writer, list->texts[k], CELL_PLAIN);
            else
                workbook_put_number(writer, list->numbers[k], CELL_PLAIN);
        workbook_end_row(writer);
        list_free(list->texts, list->texts ? list->count : 0);
        free(list->numbers);
    }
    free(writer->lists);
}

/* Excel keeps the first two fills for itself. */
static void put_styles(ArchiveWriter *archive) {
    static const struct {
        int font, fill, border;
    } LOOKS[CELL_STYLE_COUNT] = {
        [CELL_HEADER] = {1, 2, 0}, [CELL_TO_FILL] = {0, 3, 1}, [CELL_MUTED] = {2, 0, 0}};
    FILE *out = archive_add(archive, "xl/styles.xml");
#define FONT(look) "<font>" look "<name val=\"Calibri\"/></font>"
#define FILL(rgb) \
    "<fill><patternFill patternType=\"solid\"><fgColor rgb=\"" rgb "\"/></patternFill></fill>"
#define EDGE(side) "<" side " style=\"thin\"><color rgb=\"FFBFBFBF\"/></" side ">"
    fputs(DECLARATION "<styleSheet xmlns=\"" MAIN_SCHEMA "\"><fonts count=\"3\">", out);
    fputs(FONT("<sz val=\"11\"/>"), out);
    fputs(FONT("<b/><sz val=\"11\"/><color rgb=\"FFFFFFFF\"/>"), out);
    fputs(FONT("<sz val=\"11\"/><color rgb=\"FF6B6B6B\"/>"), out);
    fputs("</fonts><fills count=\"4\"><fill><patternFill patternType=\"none\"/></fill>"
          "<fill><patternFill patternType=\"gray125\"/></fill>",
          out);
    fputs(FILL("FF33506B") FILL("FFFFF6D5") "</fills><borders count=\"2\"><border/><border>", out);
    fputs(EDGE("left") EDGE("right") EDGE("top") EDGE("bottom") "</border></borders>", out);
    fprintf(
        out,
        "<cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/>"
        "</cellStyleXfs><cellXfs count=\"%d\">",
        2 * CELL_STYLE_COUNT);
    for (int i = 0; i < 2 * CELL_STYLE_COUNT; i++)
        fprintf(out,
                "<xf numFmtId=\"%d\" fontId=\"%d\" fillId=\"%d\" borderId=\"%d\" xfId=\"0\" "
                "applyNumberFormat=\"1\" applyFont=\"1\" applyFill=\"1\" applyBorder=\"1\" "
                "applyAlignment=\"1\"><alignment horizontal=\"%s\"/></xf>",
                i % 2 ? 49 : 0, LOOKS[i / 2].font, LOOKS[i / 2].fill, LOOKS[i / 2].border,
                i / 2 == CELL_HEADER ? "center" : "general");
    fputs(
        "</cellXfs><cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/>"
        "</cellStyles></styleSheet>",
        out);
    fclose(out);
}

/* The parts that say what the other parts are. */
static void put_contents(const WorkbookWriter *writer) {
    FILE *out = archive_add(writer->archive, "xl/workbook.xml");
    fputs(DECLARATION "<workbook xmlns=\"" MAIN_SCHEMA "\" xmlns:r=\"" RELATION_SCHEMA "\">"
                      "<bookViews><workbookView/></bookViews><sheets>",
          out);
    for (int i = 1; i <= writer->count; i++) {
        fputs("<sheet name=\"", out);
        put_escaped(out, writer->names[i - 1]);
        fprintf(out, "\" sheetId=\"%d\" state=\"%s\" r:id=\"rId%d\"/>", i,
                writer->list_count && i == writer->count ? "hidden" : "visible", i);
    }
    fputs("</sheets></workbook>", out);
    fclose(out);

    out = archive_add(writer->archive, "xl/_rels/workbook.xml.rels");
    fputs(RELATIONS, out);
    for (int i = 1; i <= writer->count; i++)
        fprintf(out,
                "<Relationship Id=\"rId%d\" Type=\"" RELATION_SCHEMA
                "/worksheet\" Target=\"worksheets/sheet%d.xml\"/>",
                i, i);
    fputs("<Relationship Id=\"rId0\" Type=\"" RELATION_SCHEMA
          "/styles\" Target=\"styles.xml\"/></Relationships>",
          out);
    fclose(out);

    out = archive_add(writer->archive, "_rels/.rels");
    fputs(RELATIONS "<Relationship Id=\"rId1\" Type=\"" RELATION_SCHEMA
                    "/officeDocument\" Target=\"xl/workbook.xml\"/></Relationships>",
          out);
    fclose(out);

    out = archive_add(writer->archive, "[Content_Types].xml");
    fputs(DECLARATION
          "<Types xmlns=\"" SCHEMAS "package/2006/content-types\"><Default Extension=\"rels\" "
          "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
          "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
          "<Override PartName=\"/xl/workbook.xml\" ContentType=\"" CONTENT_TYPE "sheet.main+xml\"/>"
          "<Override PartName=\"/xl/styles.xml\" ContentType=\"" CONTENT_TYPE "styles+xml\"/>",
          out);
    for (int i = 1; i <= writer->count; i++)
        fprintf(out,
                "<Override PartName=\"/xl/worksheets/sheet%d.xml\" ContentType=\"" CONTENT_TYPE
                "worksheet+xml\"/>",
                i);
    fputs("</Types>", out);
    fclose(out);
}

bool workbook_finish(WorkbookWriter *writer, FILE *out, Error *error) {
    put_lists(writer);
    close_worksheet(writer);
    put_styles(writer->archive);
    put_contents(writer);
    bool fits = !writer->error.status;
    if (!fits)
        *error = writer->error;
    bool written = archive_finish(writer->archive, fits ? out : NULL, error);
    list_free(writer->names, writer->count);
    free(writer);
    return written;
}
