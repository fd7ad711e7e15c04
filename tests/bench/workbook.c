/* What a long table costs to export and import, as a workbook and as CSV, by whole processes. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 100000, NUMBERS = 8 };

#define FOLDER "\"$CAIRN_BUILD/workbook\""
#define SPACE " -p solvent=DMF,THF,MeCN $(printf ' -p %s=0..100' a b c d e f g) --maximize yield"

static void write_table(void) {
    static const char *const SOLVENTS[] = {"DMF", "THF", "MeCN"};
    Random random = random_seeded(1, 0);
    FILE *out = popen("rm -rf " FOLDER " && mkdir " FOLDER " && cat >" FOLDER "/in.csv", "w");
    fputs("solvent,a,b,c,d,e,f,g,yield\n", out);
    for (int row = 0; row < ROWS; row++) {
        fputs(SOLVENTS[row % COUNT_OF(SOLVENTS)], out);
        for (int i = 0; i < NUMBERS; i++)
            fprintf(out, ",%.2f", 100 * random_uniform(&random));
        fputc('\n', out);
    }
    pclose(out);
}

static void measure(const char *label, const char *arguments) {
    char *script = format_text("cd " FOLDER " && ../tools/measure ../cairn %s", arguments);
    FILE *out = popen(script, "r");
    double processor, elapsed, memory;
    bool read = fscanf(out, "%lf %lf %lf", &processor, &elapsed, &memory) == 3;
    free(script);
    if (pclose(out) || !read)
        exit(1);
    if (label)
        printf("%-14s %8.2f %8.0f\n", label, processor / 1000, memory);
}

BENCHMARK(workbook, "importing and exporting 100,000 rows, as a workbook and as CSV") {
    write_table();
    printf("%-14s %8s %8s\n", "", "CPU s", "peak MB");
    measure(NULL, "new a.cairn" SPACE);
    measure(NULL, "new b.cairn" SPACE);
    measure("import CSV", "import a.cairn in.csv");
    measure("export CSV", "export a.cairn --output out.csv");
    measure("export .xlsx", "export a.cairn --output out.xlsx");
    measure("import .xlsx", "import b.cairn out.xlsx");
}
