#include "models/support/memory.h"
#include "models/support/random.h"
#include "sessions/table/read/numerals.h"
#include "tests/sessions/table/fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(table, .timeout = 300);

/* The table as "a|b/1|2", numbers in their plain form; or the message. */
static const char *read_bytes(const char *bytes, size_t size, const TableOptions *options) {
    Error error;
    Table *table = table_parse("t.csv", bytes, size, options, &error);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    bool sound = table;
    for (int k = 0; sound && k < (table->rows + 1) * table->columns; k++) {
        int row = k / table->columns - 1, column = k % table->columns;
        const char *cell = row < 0 ? table->names[column] : table_cell(table, row, column);
        double value = NAN;
        if (row >= 0 && numeral_kind(cell))
            sound = table_number(table, row, column, &value, &error);
        fprintf(out, "%s%s",
                column ? "|"
                : k    ? "/"
                       : "",
                isnan(value) ? cell : number_exact(value).text);
    }
    fclose(out);
    table_free(table);
    until_end(text);
    return sound ? text : worded(&error);
}

static const char *read_with(const char *csv, TableOptions options) {
    return read_bytes(csv, strlen(csv), &options);
}

static const char *read_text(const char *csv) {
    return read_with(csv, (TableOptions){0});
}

Test(table, reads_the_same_however_it_was_saved) {
    static const char *const FORMS[] = {
        "s,t,y\nDMF,1200,85.3\nTHF,-5,7\n",
        "s,t,y\r\nDMF,1200,85.3\r\nTHF,-5,7",
        "s,t,y\r\r\nDMF,1200,85.3\r\r\nTHF,-5,7\r\r\n",
        "s,t,y\rDMF,1200,85.3\rTHF,-5,7\r",
        "\ufeff\"s\",\"t\",\"y\"\n\"DMF\",\"1200\",\"85.3\"\n\"THF\",\"-5\",\"7\"\n",
        "s;t;y\nDMF;1200;85,3\nTHF;-5;7\n",
        "s;t;y\nDMF;1.200;85,3\nTHF;-5;7\n",
        "s;t;y\nDMF;1\u00a0200;85,3\nTHF;\u22125;7\n",
        "s;t;y\nDMF;1'200;85.3\nTHF;-5;7\n",
        "s,t,y\nDMF,\"1,200\",85.3%\nTHF,-5,7 %\n",
        "s,t,y\nDMF,1200,\"85,3\"\nTHF,'-5,7\n",
        "s\tt\ty\nDMF\t1.2E+03\t85.3\nTHF\t-5.0\t7\n",
        "s,t,y\nDMF,\uff11\uff12\uff10\uff10,\uff18\uff15\uff0e\uff13\nTHF,\uff0d5,7\n",
        "sep=:\ns:t:y\nDMF:1200:85.3\nTHF:-5:7\n",
        "s , t , y ,\n DMF, 1200, 85.3,\n\n   \nTHF, -5, 7,\n,,,\n",
        ",,,\n,s,t,y\n,DMF,1200,85.3\n,THF,-5,7\n",
        "Plate 7,,\nDate,2024,\n,,\ns,t,y\nDMF,1200,85.3\nTHF,-5,7\n",
        "Plate 7, 5\" dish\ns;t;y\nDMF;1200;85,3\nTHF;-5;7\n",
        "# from a, b, c, d\ns,t,y\nDMF,1200,85.3\n# later\nTHF,-5,7\n",
        "Settings,,Result\ns,t,y\n,K,%\nDMF,1200,85.3\nTHF,-5,7\nTotal,1195,92.3\n",
        "s,t,y\nDMF,1200,85.3\nTHF,-5,7\nMean,,46.15\n",
        "s,t,y\nDMF,1200,85.3\n\ufeffs,t,y\nTHF,-5,7\n",
    };
    for (int i = 0; i < COUNT_OF(FORMS); i++)
        cr_expect_str_eq(read_text(FORMS[i]), "s|t|y/DMF|1200|85.3/THF|-5|7", "%s\ngave %s",
                         FORMS[i], read_text(FORMS[i]));
}

Test(table, decodes_unicode_and_windows_text) {
    static const char UTF16[] = "\xff\xfex\0\t\0\xb5\0\n\0"
                                "1\0\t\0"
                                "2\0";
    cr_assert_str_eq(read_bytes(UTF16, sizeof UTF16 - 1, NULL), "x|\u00b5/1|2");
    cr_assert_str_eq(read_text("T (\xb0"
                               "C),y\n1,2\n"),
                     "T (\u00b0C)|y/1|2");
    cr_assert_str_eq(read_text("L\xf6sung;y\n1;2\n"), "L\u00f6sung|y/1|2");
    cr_assert_str_eq(read_with("c (\xb5M),y\n1,2\n", (TableOptions){.encoding = "CP1252"}),
                     "c (\u00b5M)|y/1|2");
    cr_assert_str_eq(read_text("s,y\n\x80 \x96 \x93\xb5\x94,2\n"),
                     "s|y/\u20ac \u2013 \u201c\u00b5\u201d|2");
    cr_assert_str_eq(read_text("y,s\n1,caf\xe9"), "y|s/1|caf\u00e9");
    cr_assert_str_eq(read_bytes("\xfe\xff\0x\0\n\x20\xac", 8, NULL), "x/\u20ac");
    cr_assert_str_eq(read_bytes("\xff\xfe\0\0x\0\0\0", 8, NULL), "x");
}

Test(table, what_is_no_text_is_refused_with_the_cause) {
    assert_contains(read_bytes("x\0,\0y\0", 6, NULL),
                    "without a byte-order mark; if it is, give --encoding UTF-16LE");
    assert_contains(read_bytes("\0x\0,\0y", 6, NULL), "--encoding UTF-16BE");
    assert_contains(read_bytes("%PDF\x14\0\0\0\x81", 9, NULL), "so it is not text");
    assert_contains(read_text("s,y\ncaf\x8e\x8d,1\n"), "neither UTF-8 nor Windows-1252");
    assert_contains(read_text("\ufeffs,y\n\xe9,1\n"), "not UTF-8 text");
    assert_contains(read_bytes("\xff\xfe\0\xdcy\0", 6, NULL), "not UTF-16LE text");
    assert_contains(read_with("x\n1\n", (TableOptions){.encoding = "morse"}), "morse is unknown");
    cr_assert(text_is_utf8(read_text("s,y\n\xf8\x88\x80\x80\x80 \xed\xa0\x80,1\n")));
}

Test(table, one_accent_in_utf8_is_read_as_utf8) {
    static const char *const NAMES[] = {"conc (\u00b5M)",        "temp\u00e9rature",
                                        "L\u00f6sungsmittel",    "\u00c9ther",
                                        "\U0001f525 30 \u00b0C", "\u6e29\u5ea6"};
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        assert_contains(
            read_text(until_end(format_text("%s,solvent,yield\n1,water,2\n", NAMES[i]))), NAMES[i]);
}

Test(table, a_mark_that_could_be_either_is_asked_about) {
    const char *csv = "x;y\n\n900;1\n1.234;2\n";
    assert_contains(read_text(csv), "t.csv, line 4, column 1 (x): '1.234' could");
    cr_assert_str_eq(read_with(csv, (TableOptions){.decimal = ","}), "x|y/900|1/1234|2");
    cr_assert_str_eq(read_with(csv, (TableOptions){.decimal = "."}), "x|y/900|1/1.234|2");
    assert_contains(read_text("x,y\n\"1,234\",2\n"), "--decimal");
    assert_contains(read_text("x,y\n1.234,\"2,5\"\n"), "--decimal");
    cr_assert_str_eq(read_text("x,y\n1.234,2\n"), "x|y/1.234|2");
    cr_assert_str_eq(read_text("x;y\n0,234;1,500\n"), "x|y/0.234|1.5");
}

Test(table, rows_that_only_look_like_units_or_totals_stay) {
    cr_assert_str_eq(read_text("s,y\nDMF,PENDING\nTHF,2\n"), "s|y/DMF|PENDING/THF|2");
    cr_assert_str_eq(read_text("s,y\nDMF,<LOD\nTHF,2\n"), "s|y/DMF|<LOD/THF|2");
    cr_assert_str_eq(read_text("pool,y\nmax,1\nmean,2\nsum,3\n"), "pool|y/max|1/mean|2/sum|3");
    cr_assert_str_eq(read_text("s,t,u,y\nDMF,rt,,quant.\nTHF,1,2,3\n"),
                     "s|t|u|y/DMF|rt||quant./THF|1|2|3");
    cr_assert_str_eq(read_text("value,params,params\n,lr,opt\n1,2,a\n"),
                     "value|params_lr|params_opt/1|2|a");
    cr_assert_str_eq(read_text("s,y\n#1,1\n#2,2\n"), "s|y/#1|1/#2|2");
}

Test(table, a_total_is_known_by_its_numbers) {
    cr_assert_str_eq(read_text("s,t,y\nnone,20,1\nhalf,30,2\ntotal,40,9\n"),
                     "s|t|y/none|20|1/half|30|2/total|40|9");
    cr_assert_str_eq(read_text("s,t,y\nnone,20,1\nhalf,30,2\ntotal,40,\n"),
                     "s|t|y/none|20|1/half|30|2/total|40|");
    cr_assert_str_eq(read_text("s\npartial\ntotal\n"), "s/partial/total");
    cr_assert_str_eq(read_text("s,y\na,1\nb,2\nc,3\n"), "s|y/a|1/b|2/c|3");
    static const char *const FOOTERS[] = {
        "Total,50,3.25", "Average:,25,1.6",    "Total (2 runs),,3.25\nMax,30,2.25",
        "SD,,0.88",      ",\u5408\u8a08,3.25", ",checked by AB,"};
    for (int i = 0; i < COUNT_OF(FOOTERS); i++)
        cr_expect_str_eq(
            read_text(until_end(format_text("s,t,y\na,20,1\nb,30,2.25\n%s\n", FOOTERS[i]))),
            "s|t|y/a|20|1/b|30|2.25", "%s", FOOTERS[i]);
}

Test(table, damage_is_named_with_its_line) {
    assert_contains(read_text("x,y\n1,2\n3,85,3\n"), "line 3 has 3 cells");
    assert_contains(read_text("x,y,note\n1,2,\n1,2,\n3,85,3,\n"), "line 4 has 4 cells");
    assert_contains(read_text("s,y\r\r\n\"a\nb\",1\r\r\n\"c,2\n\"d\",3\n"), "quote on line 4");
    assert_contains(read_text("s,y\na,1\n\"c,2\n"), "quote on line 3");
    assert_contains(read_text(" \n,,\n"), "empty");
    assert_contains(read_text("L2,600,0.6\nL5,60,0.2\n"), "--columns");
}

Test(table, options_name_drop_and_reword_columns) {
    TableOptions options = {.columns = "s,t,y",
                            .ignore = "T",
                            .readings = (const char *[]){"<LOD=0"},
                            .reading_count = 1};
    cr_assert_str_eq(read_with("L2,600,<LOD\nL5,60,0.2\n", options), "s|y/L2|0/L5|0.2");
    assert_contains(read_with("x,y\n1,2\n", (TableOptions){.ignore = "z"}), "no column 'z'");
}

Test(table, refuses_what_is_past_its_limits) {
    char *text = until_end(allocate(MAX_CELL_BYTES + 2, 1));
    assert_contains(read_text(memset(text, 'a', MAX_CELL_BYTES + 1)), "bytes in a cell");
    assert_contains(read_text(memset(text, ',', MAX_CELL_BYTES + 1)), "columns");
    assert_contains(read_bytes("", MAX_TABLE_BYTES + 1, NULL), "MiB");
}

Test(table, any_text_gives_a_table_or_a_message) {
    static const char *const PIECES[] = {",", ";",     "\t",   "\"",     "\n",   "\r",
                                         "1", "234",   ".",    "x",      " ",    "-",
                                         "'", "Total", "\xc3", "\u00e9", "sep=", "# "};
    Random random = random_seeded(1, 0);
    for (int round = 0; round < 1500; round++) {
        char text[256], *end = text;
        for (int i = random_below(&random, 40); i >= 0; i--)
            end = stpcpy(end, PIECES[random_below(&random, COUNT_OF(PIECES))]);
        const char *result = read_text(text);
        cr_assert(*result && text_is_utf8(result), "%s", text);
    }
}
