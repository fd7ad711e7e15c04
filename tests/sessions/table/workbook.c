#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/table/workbook/reference.h"
#include "sessions/table/workbook/writer.h"
#include "tests/sessions/table/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(workbook, .timeout = 300);

#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(value) "<c><v>" #value "</v></c>"
#define STYLED(style, value) "<c s='" #style "'><v>" #value "</v></c>"
#define ROW(cells) "<row>" cells "</row>"
#define SHEET(rows) "<worksheet><sheetData>" rows "</sheetData></worksheet>"
#define MERGED(rows, merges) "<worksheet><sheetData>" rows "</sheetData>" merges "</worksheet>"
#define RUNS SHEET(ROW(TEXT("x") TEXT("y")) ROW(NUMBER(1) NUMBER(2)))

/* A workbook's parts. Its worksheets are named A, B and C. */
typedef struct {
    const char *sheets[3];
    bool hidden[3], chart[3];
    const char *formats[2]; /* of styles 1 and 2: a code, or a built-in format's number */
    const char *strings, *settings;
} Book;

typedef struct {
    char *bytes;
    size_t size;
} Packed;

static void add_part(ArchiveWriter *archive, const char *name, const char *text) {
    FILE *part = archive_add(archive, name);
    fputs(text, part);
    fclose(part);
}

static Packed packed_archive(ArchiveWriter *archive) {
    Packed packed;
    FILE *out = open_memstream(&packed.bytes, &packed.size);
    cr_assert(archive_finish(archive, out, &(Error){0}));
    fclose(out);
    until_end(packed.bytes);
    return packed;
}

#define FORMAT(...) ((const char *)until_end(format_text(__VA_ARGS__)))

static Packed pack(Book book) {
    ArchiveWriter *archive = archive_create();
    const char *sheets = "", *links = "", *codes = "", *styles = "";
    for (int i = 0; i < 3 && book.sheets[i]; i++) {
        add_part(archive, FORMAT("xl/%d.xml", i), book.sheets[i]);
        sheets = FORMAT("%s<sheet name='%c' state='%s' r:id='r%d'/>", sheets, 'A' + i,
                        book.hidden[i] ? "veryHidden" : "visible", i);
        links =
            FORMAT("<Relationship Id='r%d' Type='a/%ssheet' Target='%s%d.xml'/>%s", i,
                   book.chart[i] ? "chart" : "work", i ? i > 1 ? "../xl/" : "/XL/" : "", i, links);
    }
    for (int i = 0; i < 2 && book.formats[i]; i++) {
        int id = text_is_digits(book.formats[i]) ? (int)strtol(book.formats[i], NULL, 10) : 0;
        codes =
            FORMAT("%s<numFmt numFmtId='%d' formatCode='%s'/>", codes, 164 + i, book.formats[i]);
        styles = FORMAT("%s<xf numFmtId='%d'/>", styles, id ? id : 164 + i);
    }
    add_part(archive, "_rels/.rels",
             "<R><Relationship Type='a/officeDocument' Target='xl/w.xml'/></R>");
    add_part(archive, "xl\\w.xml",
             FORMAT("<workbook>%s<sheets>%s</sheets></workbook>",
                    book.settings ? book.settings : "", sheets));
    add_part(archive, "xl/_rels/w.xml.rels",
             FORMAT("<R>%s<Relationship Id='s' Type='a/styles' Target='s.xml'/>"
                    "<Relationship Id='t' Type='a/sharedStrings' Target='t.xml'/></R>",
                    links));
    add_part(archive, "xl/s.xml",
             FORMAT("<s><numFmts>%s</numFmts><cellStyleXfs><xf numFmtId='9'/></cellStyleXfs>"
                    "<cellXfs><xf numFmtId='0'/>%s</cellXfs>"
                    "<dxf><numFmt numFmtId='164' formatCode='0%%'/></dxf></s>",
                    codes, styles));
    if (book.strings)
        add_part(archive, "xl/t.xml", book.strings);
    return packed_archive(archive);
}

/* The table as "a|b/1|2", with `numbers` in their plain form; or the message. */
static const char *shown(const char *name, Packed packed, TableOptions options, bool numbers) {
    Error error;
    Table *table = table_parse(name, packed.bytes, packed.size, &options, &error);
    const char *text = "";
    bool sound = table;
    for (int k = 0; sound && k < (table->rows + 1) * table->columns; k++) {
        int row = k / table->columns - 1, column = k % table->columns;
        const char *cell = row < 0 ? table->names[column] : table_cell(table, row, column);
        double value = NAN;
        if (row >= 0 && numbers && *cell)
            sound = table_number(table, row, column, &value, &error);
        text = FORMAT("%s%s%s", text,
                      column ? "|"
                      : k    ? "/"
                             : "",
                      isnan(value) ? cell : number_exact(value).text);
    }
    table_free(table);
    return sound ? text : worded(&error);
}

#define CELLS(...) shown("t.xlsx", pack((Book){.sheets = __VA_ARGS__}), (TableOptions){0}, false)
#define NUMBERS(...) shown("t.xlsx", pack((Book){.sheets = __VA_ARGS__}), (TableOptions){0}, true)

static const char *for_study(Book book, const char *worksheet) {
    Setup setup = setup_of(WORDS("x=0..10"), 0);
    const char *text =
        shown("t.xlsx", pack(book), (TableOptions){.setup = &setup, .worksheet = worksheet}, false);
    setup_free(&setup);
    return text;
}

Test(workbook, names_cells) {
    for (int column = 0; column < WORKSHEET_COLUMNS; column++) {
        char name[16];
        int down, across;
        snprintf(name, sizeof name, "%s7", column_letters(column).text);
        cr_assert(reference_read(name, &down, &across) && down == 6 && across == column);
    }
    cr_assert_str_eq(column_letters(WORKSHEET_COLUMNS - 1).text, "XFD");
    cr_assert_null(reference_read("XFE1", &(int){0}, &(int){0}));
    cr_assert_null(reference_read("A1048577", &(int){0}, &(int){0}));
}

Test(workbook, a_format_says_what_a_number_means) {
    static const char *const CASES[][3] = {
        {"General", "8.1999999999999993", "8.2"},
        {"General", "8.0", "8"},
        {"General", "5.0000000000000001E-3", "0.005"},
        {"2", "1.23456", "1.23456"},
        {"9", "0.07", "7%"},
        {"10", "0.57999999999999996", "58%"},
        {"0%", "0.8534", "85.34%"},
        {"0.0%;[Red]\\-0.0%", "-0.011", "-1.1%"},
        {"0%", "0", "0%"},
        {"[&lt;0.01]\"trace\";0%", "0.29", "29%"},
        {"0.0\"%\"", "85", "85%"},
        {"0\\%", "0.5", "0.5%"},
        {"0.0\" days\"", "3", "3"},
        {"0.0\\ \\m\\m", "3", "3"},
        {"0.0 mg", "3", "3"},
        {"0\" cycles\"", "3", "3"},
        {"0.0,\" kPa\"", "101325", "101325"},
        {"0.00E+00", "1E-5", "1e-05"},
        {"# ?/?", "0.5", "0.5"},
        {"[Red]#,##0.00", "1234.5", "1234.5"},
        {"_(\"$\"* #,##0.00_);_(\"$\"* \\(#,##0.00\\)", "-12.5", "-12.5"},
        {"#,##0.00\\ [$€-407]", "12.5", "12.5"},
        {"\"pH \"0.0", "7", "7"},
        {"\"&lt;\"0.00", "0.05", "<0.05"},
        {"000", "7", "007"},
        {"\"AB-\"000", "7", "AB-007"},
        {"14", "45730", "2025-03-14"},
        {"31", "45730.7", "2025-03-14"},
        {"22", "45730.395833333336", "2025-03-14 09:30"},
        {"[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "45730", "2025-03-14"},
        {"mmm", "45730", "2025-03-14"},
        {"DD.MM.YYYY\\ HH:MM:SS;@", "45730.999999999", "2025-03-15 00:00:00"},
        {"h:mm\\ AM/PM", "0.75", "18:00"},
        {"[h]:mm", "1.5", "36:00"},
        {"47", "1.0474537037037037E-3", "00:01:30.500"},
        {"14", "1", "1900-01-01"},
        {"14", "61", "1900-03-01"},
        {"14", "-1", "-1"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        const char *sheet =
            FORMAT(SHEET(ROW(TEXT("x")) ROW("<c s='1'><v>%s</v></c>")), CASES[i][1]);
        const char *read = CELLS({sheet}, .formats = {CASES[i][0]});
        cr_expect_str_eq(read, FORMAT("x/%s", CASES[i][2]), "%s gave %s", CASES[i][0], read);
    }
}

Test(workbook, every_percentage_is_what_was_typed) {
    NumberFormat format = number_format_parse("0.00%");
    for (int i = -20000; i <= 20000; i++) {
        char typed[16];
        snprintf(typed, sizeof typed, "%g%%", i / 100.0);
        if (strcmp(number_format_apply(&format, i / 10000.0, false).text, typed) != 0)
            cr_assert_fail("%s", typed);
    }
}

Test(workbook, dates_come_in_both_systems_and_as_text) {
    cr_assert_str_eq(CELLS({SHEET(ROW(TEXT("d")) ROW(STYLED(1, 44268)))}, .formats = {"14"},
                           .settings = "<workbookPr date1904='true'/>"),
                     "d/2025-03-14");
    cr_assert_str_eq(CELLS({SHEET(ROW(TEXT("a") TEXT("b") TEXT("c"))
                                      ROW("<c t='d'><v>2025-03-14T09:30:05Z</v></c>"
                                          "<c t='d' s='1'><v>2025-03-14T00:00:00</v></c>"
                                          "<c t='d' s='2'><v>09:30:00</v></c>"))},
                           .formats = {"14", "20"}),
                     "a|b|c/2025-03-14 09:30:05|2025-03-14|09:30");
}

Test(workbook, only_text_has_a_decimal_mark) {
    Book mixed = {
        .sheets = {SHEET(ROW(TEXT("x")) ROW(NUMBER(1.234)) ROW(TEXT("2,5")) ROW(TEXT("1.500")))}};
    cr_assert_str_eq(shown("t.xlsx", pack(mixed), (TableOptions){0}, true), "x/1.234/2.5/1500");
    cr_assert_str_eq(shown("t.xlsx", pack(mixed), (TableOptions){.decimal = ","}, true),
                     "x/1.234/2.5/1500");
    cr_assert_str_eq(NUMBERS({SHEET(ROW(TEXT("x")) ROW(TEXT(" 1.234 ")))}), "x/1.234");
    assert_contains(NUMBERS({SHEET(ROW(TEXT("x")) ROW(NUMBER(2.5)) ROW(TEXT("1,234")))}),
                    "t.xlsx, worksheet A, cell A3 (x): '1,234' could have a decimal mark");
    cr_assert_str_eq(CELLS({SHEET(ROW(TEXT("x")) ROW(TEXT("001")))}), "x/001");
}

Test(workbook, a_unit_in_a_format_is_checked) {
    const char *sheet = SHEET(ROW(TEXT("t (°C)")) ROW(STYLED(1, 60)));
    cr_assert_str_eq(NUMBERS({sheet}, .formats = {"0\"°C\""}), "t (°C)/60");
    cr_assert_str_eq(NUMBERS({sheet}, .formats = {"0\"°\""}), "t (°C)/60");
    assert_contains(NUMBERS({sheet}, .formats = {"0\" K\""}), "'60 K' is not in °C");
    assert_contains(NUMBERS({SHEET(ROW(TEXT("m")) ROW(STYLED(1, 500)) ROW(STYLED(2, 1)))},
                            .formats = {"0\" mg\"", "0\" g\""}),
                    "'1 g' is not in mg");
}

Test(workbook, reads_every_kind_of_text) {
    cr_assert_str_eq(
        CELLS({SHEET(ROW("<c t='s'><v>0</v></c>" TEXT("b"))
                         ROW("<c t='s'><v>1</v></c><c t='b'><v>0</v></c>")
                             ROW("<c t='s'><v>3</v></c><c t='e'><f>1/0</f><v>#DIV/0!</v></c>")
                                 ROW("<c t='s'/><c t='str'><f>A1</f><v>a&amp;b</v></c>") ROW(
                                     "<c t='s'><v>2</v></c><c t='str'><f>\"\"</f><v></v></c>"))},
              .strings =
                  "<sst><si><r><t>H</t></r>\n <r><rPr><b/></rPr><t>2</t></r><r><t>O</t></r></si>"
                  "<si><t>収率</t><rPh><t>シュウリツ</t></rPh></si><si><t/></si>"
                  "<si><t>a_x000D_\n_x005F_x000D_ _xD83D__xDE00_ _x12</t></si></sst>"),
        "H2O|b/収率|FALSE/a\r\n_x000D_ \U0001F600 _x12|#DIV/0!/|a&b");
}

Test(workbook, a_spreadsheet_s_own_habits_are_undone) {
    const char *sheet = SHEET(ROW(TEXT("a") TEXT("b") TEXT("c")) ROW(
        NUMBER(0.30000000000000004) "<c><f>A1</f><v>9.9999999999999978E-2</v></c>" TEXT("'-OMe")));
    cr_assert_str_eq(CELLS({sheet}), "a|b|c/0.30000000000000004|0.1|'-OMe");
    cr_assert_str_eq(CELLS({sheet}, .settings = "<fileVersion appName='xl'/>"),
                     "a|b|c/0.3|0.1|-OMe");
}

Test(workbook, a_formula_needs_its_result) {
    static const char CAUSE[] =
        "worksheet A, cell B2 (y): the file holds its formula but not the result";
    static const char ASKS[] = "<calcPr fullCalcOnLoad='1'/>";
#define HEAD ROW(TEXT("x") TEXT("y"))
#define ZERO ROW(NUMBER(1) "<c><f>A1</f><v>0</v></c>")
    assert_contains(CELLS({SHEET(HEAD ROW(NUMBER(1) "<c><f>A1</f><v/></c>"))}), CAUSE);
    assert_contains(CELLS({SHEET(HEAD ROW(NUMBER(1) "<c t='str'><f>A1</f></c>"))}), CAUSE);
    assert_contains(CELLS({SHEET(HEAD ZERO)}, .settings = ASKS), CAUSE);
    cr_assert_str_eq(CELLS({SHEET(HEAD ZERO)}), "x|y/1|0");
    cr_assert_str_eq(
        CELLS({SHEET(HEAD ZERO ROW(NUMBER(2) "<c><f/><v>3</v></c>"))}, .settings = ASKS),
        "x|y/1|0/2|3");
    cr_assert_str_eq(for_study((Book){.sheets = {SHEET(ROW(TEXT("x") TEXT("y") TEXT("other")) ROW(
                                          NUMBER(1) NUMBER(2) "<c><f>A1</f></c>"))}},
                               NULL),
                     "x|y|other/1|2|" NO_VALUE_TEXT);
}

Test(workbook, merged_cells_fill_a_column_or_are_titles) {
    cr_assert_str_eq(
        CELLS({MERGED(ROW(TEXT("Screen")) ROW(TEXT("s") TEXT("t")) ROW("<c/>" TEXT("°C"))
                          ROW(TEXT("DMF") NUMBER(1)) ROW(TEXT("covered") NUMBER(2))
                              ROW(TEXT("Week 2")) ROW(TEXT("THF") NUMBER(3)) ROW("")
                                  ROW("<c/>" NUMBER(4)) ROW("<c/>" NUMBER(5)),
                      "<mergeCell ref='A1:B1'/><mergeCell ref='A2:A3'/><mergeCell ref='A7:A9'/>"
                      "<mergeCell ref='A4:A5'/><mergeCell ref='A6:B6'/>")}),
        "s|t/DMF|1/DMF|2/THF|3/THF|4/|5");
}

Test(workbook, a_template_s_unused_rows_and_totals_are_no_data) {
#define DRAGGED "<c/><c/><c><f/><v>0</v></c><c t='e'><f/><v>#DIV/0!</v></c>"
    cr_assert_str_eq(CELLS({SHEET(ROW(TEXT("run") TEXT("a") TEXT("b") TEXT("ab") TEXT("a/b"))
                                      ROW(NUMBER(1) NUMBER(4) NUMBER(2) NUMBER(8) NUMBER(2))
                                          ROW(NUMBER(2) NUMBER(0) "<c/><c><f/><v>0</v></c>")
                                              ROW(NUMBER(3) DRAGGED) ROW("<c/>" DRAGGED))}),
                     "run|a|b|ab|a/b/1|4|2|8|2/2|0||0|");
    cr_assert_str_eq(for_study((Book){.sheets = {SHEET(ROW(TEXT("x") TEXT("y") TEXT("z")) ROW(
                                          NUMBER(1) NUMBER(4) NUMBER(2)) ROW(NUMBER(2)))}},
                               NULL),
                     "x|y|z/1|4|2/2||");
    cr_assert_str_eq(CELLS({SHEET(ROW(TEXT("s") TEXT("y")) ROW(TEXT("a") STYLED(1, 0.5)) ROW(
                               TEXT("b") STYLED(1, 0.7)) ROW(TEXT("Total") NUMBER(1.2)))},
                           .formats = {"9"}),
                     "s|y/a|50%/b|70%");
}

Test(workbook, takes_cells_from_where_they_are) {
    Book book = {
        .sheets = {"<x:worksheet xmlns:x='http://purl.oclc.org/ooxml/spreadsheetml/main'>"
                   "<x:dimension ref='A1'/><x:sheetData><x:row r='5'>"
                   "<x:c r='C5' t='str'><x:v>a</x:v></x:c><x:c t='str'><x:v>b</x:v></x:c></x:row>"
                   "<x:row hidden='1'><x:c r='D6' t='e'><x:v>#REF!</x:v></x:c><x:c "
                   "r='C6'><x:v>1</x:v></x:c></x:row>"
                   "<x:row r='1048576'><x:c r='XFD1048576' s='1'/></x:row></x:sheetData>"
                   "<x:extLst><xdr:row>3</xdr:row><xm:f>A1</xm:f></x:extLst></x:worksheet>"}};
    Packed packed = pack(book);
    cr_assert_str_eq(shown("misnamed.csv", packed, (TableOptions){0}, false), "a|b/1|#REF!");
    assert_contains(shown("t.xlsx", packed, (TableOptions){0}, true),
                    "cell D6 (b): '#REF!' is not a number");
    Table *table = table_parse("t.xlsx", packed.bytes, packed.size, NULL, &(Error){0});
    cr_assert_eq(table->records.hidden_rows, 1);
    table_free(table);
}

Test(workbook, chooses_the_only_worksheet_that_can_be_meant) {
    const char *notes = SHEET(ROW(TEXT("Read me")) ROW(TEXT("By HPLC"))), *empty = SHEET("");
    const char *prices = SHEET(ROW(TEXT("x") TEXT("price")) ROW(NUMBER(1) NUMBER(9)));
    cr_assert_str_eq(CELLS({notes, empty, RUNS}), "x|y/1|2");
    cr_assert_str_eq(
        CELLS({"<chartsheet/>", prices, RUNS}, .chart = {true}, .hidden = {false, true}),
        "x|y/1|2");
    cr_assert_str_eq(CELLS({empty, RUNS}, .hidden = {false, true}), "x|y/1|2");
    cr_assert_str_eq(for_study((Book){.sheets = {prices, RUNS, SHEET(HEAD)}}, NULL), "x|y/1|2");
    assert_contains(CELLS({prices, notes, RUNS}), "2 worksheets could be meant: A, C");
    Book twice = {.sheets = {RUNS, RUNS, prices}, .hidden = {[2] = true}};
    assert_contains(for_study(twice, NULL), "2 worksheets could be meant: A, B");
    cr_assert_str_eq(for_study(twice, "c"), "x|price/1|9");
    assert_contains(for_study(twice, "D"), "there is no worksheet 'D', only A, B, C");
    assert_contains(CELLS({empty, empty}), "it is empty");
}

Test(workbook, reads_one_table_as_other_programs_save_it) {
    static const char *const FILES[] = {"libreoffice_title", "openpyxl_merged", "xlsxwriter_totals",
                                        "zip64"};
    for (int i = 0; i < COUNT_OF(FILES); i++) {
        Packed packed;
        packed.bytes = (char *)file_content(
            FORMAT("tests/sessions/table/workbooks/%s.xlsx", FILES[i]), &packed.size);
        cr_expect_str_eq(
            shown("t.xlsx", packed, (TableOptions){0}, false),
            "solvent|temp|conc|yield/DMF|60|1.234|85%/DMF|80|2.5|7%/THF|40|0.125|61.5%/"
            "THF|25|3|29%/MeCN|70|1.75|100%",
            "%s", FILES[i]);
    }
}

static const char *refusal(const char *name, const char *bytes, size_t size) {
    return shown(name, (Packed){.bytes = (char *)bytes, .size = size}, (TableOptions){0}, false);
}

Test(workbook, says_what_another_file_is) {
    static const char LOCKED[] = "\xd0\xcf\x11\xe0"
                                 "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";
    assert_contains(refusal("t.xlsx", LOCKED, sizeof LOCKED), "encrypted");
    assert_contains(refusal("t.xlsx", LOCKED, 8), "old format");
    assert_contains(refusal("t.xlsx", "x,y\n1,2\n", 8), "end its name in .csv");
    assert_contains(refusal("t.xls", "<html>\n", 7), "HTML");
    assert_contains(refusal("a/~$t.xlsx", "\4Jo\0\0\0", 6), "lock");
    assert_contains(refusal("t.xlsx", "", 0), "empty");
    cr_assert_str_eq(refusal("t.xls", "x\ty\n1\t2\n", 8), "x|y/1|2");
    static const char *const KINDS[][2] = {
        {"content.xml", ".ods"}, {"xl/workbook.bin", ".xlsb"}, {"t.csv", "zip archive"}};
    for (int i = 0; i < COUNT_OF(KINDS); i++) {
        ArchiveWriter *archive = archive_create();
        add_part(archive, KINDS[i][0], "");
        Packed packed = packed_archive(archive);
        assert_contains(refusal("t.xlsx", packed.bytes, packed.size), KINDS[i][1]);
    }
}

Test(workbook, damage_is_never_read_as_other_data) {
    Packed packed =
        pack((Book){.sheets = {SHEET(HEAD ROW(NUMBER(1) STYLED(1, 0.25)))}, .formats = {"9"}});
    for (size_t i = 4; i < packed.size; i++) {
        packed.bytes[i] ^= 1 << i % 8;
        const char *read = refusal("t.xlsx", packed.bytes, packed.size);
        packed.bytes[i] ^= 1 << i % 8;
        cr_assert(!strcmp(read, "x|y/1|25%") || strstr(read, "t.xlsx"), "%zu: %s", i, read);
    }
    assert_contains(refusal("t.xlsx", packed.bytes, packed.size - 30), "cut short");
    assert_contains(CELLS({"<worksheet><sheetData>" HEAD}), "not sound XML");
    assert_contains(CELLS({SHEET(ROW("<c t='s'><v>0</v></c>"))}),
                    "cell A1: the workbook is damaged");
}

static const char *repeated(const char *text, int count) {
    char *all = until_end(allocate(count * strlen(text) + 1, 1));
    for (char *end = all; count--;)
        end = stpcpy(end, text);
    return all;
}

Test(workbook, refuses_what_goes_past_its_limits) {
    assert_contains(CELLS({"<!DOCTYPE w [<!ENTITY a 'b'>]>" SHEET(ROW(TEXT("&a;")))}),
                    "document type");
    assert_contains(CELLS({repeated("<a>", 500000)}), "too deep");
    assert_contains(CELLS({FORMAT(SHEET(ROW(TEXT("%s"))), repeated("a", 100001))}),
                    "100000 bytes in a cell");
    assert_contains(
        CELLS({FORMAT(MERGED(HEAD ZERO ZERO, "%s"), repeated("<mergeCell ref='A2:A3'/>", 9))}),
        "overlap");
    Packed packed = pack((Book){.sheets = {RUNS}});
    char *listed = memmem(packed.bytes, packed.size, "PK\1\2", 4);
    listed[24] = 9;
    assert_contains(refusal("t.xlsx", packed.bytes, packed.size), "cannot be unpacked");
    listed[27] = 0x40; /* the top byte of the worksheet's size */
    assert_contains(refusal("t.xlsx", packed.bytes, packed.size), "limit of 512 MiB");
}

static Packed written(WorkbookWriter *writer, Error *error) {
    Packed packed;
    FILE *out = open_memstream(&packed.bytes, &packed.size);
    workbook_finish(writer, out, error);
    fclose(out);
    until_end(packed.bytes);
    return packed;
}

Test(workbook, what_is_written_reads_back_exactly) {
    static const char *const TEXTS[] = {"=1+1",       "'@a",     "001",    " <a & \"b\"> ",
                                        "a\r\n\1\tb", "_x000D_", "µ\uffff"};
    enum { ROWS = 1000 };
    double numbers[ROWS] = {0.1 + 0.2, 1.234, 5e-324, 1.7976931348623157e308, 0, -1e15};
    Random random = random_seeded(1, 0);
    for (int i = 6; i < ROWS; i++)
        numbers[i] = (random_uniform(&random) - 0.5) * pow(10, i % 40 - 20);
    WorkbookWriter *writer = workbook_create();
    workbook_add_worksheet(writer, "R & D", 1, 1);
    workbook_validate(writer, 0, &(Validation){.texts = TEXTS, .count = COUNT_OF(TEXTS)});
    workbook_validate(writer, 1, &(Validation){.low = 0, .high = INFINITY});
    workbook_put_text(writer, "note", CELL_HEADER);
    workbook_put_text(writer, "y", CELL_HEADER);
    for (int i = 0; i < ROWS; i++) {
        workbook_end_row(writer);
        workbook_put_text(writer, TEXTS[i % COUNT_OF(TEXTS)], CELL_MUTED);
        workbook_put_number(writer, numbers[i], CELL_PLAIN);
        workbook_put_blank(writer, CELL_TO_FILL);
    }
    Error error;
    Packed packed = written(writer, &error);
    Table *table = table_parse("t.xlsx", packed.bytes, packed.size, NULL, &error);
    cr_assert(table && table->rows == ROWS && table->columns == 2);
    cr_assert_str_eq(table->records.worksheet, "R & D");
    for (int i = 0; i < ROWS; i++) {
        double value;
        cr_assert_str_eq(table_cell_untrimmed(table, i, 0), TEXTS[i % COUNT_OF(TEXTS)]);
        cr_assert(table_number(table, i, 1, &value, &error) && value == numbers[i]);
    }
    table_free(table);
}

Test(workbook, writes_nothing_that_excel_could_not_open) {
    WorkbookWriter *writer = workbook_create();
    workbook_add_worksheet(writer, "a", 0, 0);
    for (int i = 0; i < WORKSHEET_ROWS; i++)
        workbook_end_row(writer);
    workbook_put_number(writer, 1, CELL_PLAIN);
    Error error;
    cr_assert_eq(written(writer, &error).size, 0);
    assert_contains(error.message, "limit of 1048576 rows");
}
