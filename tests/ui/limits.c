/* Past each stated limit the program refuses by name, with its memory and processor time capped. */
#include "core/space/expression.h"
#include "models/support/memory.h"
#include "sessions/table/read/table.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <unistd.h>

/* OpenBLAS takes about 200 MB of address space, and hangs without it. ASan cannot start under any
 * such cap, and is several times slower. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 10; ulimit -v 1000000"
#endif

static void make_study(void) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "-p", "c=a,b", "--maximize", "y");
}

TestSuite(limits, .init = make_study, .timeout = 300);

/* `line` is for the shell, with $n the first count past the limit. The message names the limit. */
static void refuses(int limit, const char *line, int status, const char *message) {
    const char *before = CAIRN_OK("history", "s.cairn");
    const char *script = until_end(format_text(
        "cairn() { (" CAPS "; CAIRN_THREADS=1 exec \"$0\" \"$@\"); }; n=%d; %s", limit + 1, line));
    Ran ran = run_program((const char *[]){"sh", "-c", script, build_path("cairn"), NULL});
    assert_refused(ran, status, message);
    assert_contains(ran.err, until_end(format_text("%d", limit)));
    cr_assert_str_eq(CAIRN_OK("history", "s.cairn"), before);
    cr_assert_neq(access(temp_path("new.cairn"), F_OK), 0);
}

#define NEW "cairn new new.cairn --maximize y "
#define IMPORT " | cairn import s.cairn -"
/* That many letters. */
#define LETTERS(count) "head -c " count " /dev/zero | tr '\\0' a"

Test(limits, of_the_space) {
    refuses(MAX_PARAMS, NEW "$(seq -f '-p x%g=0..1' $n)", 2, "parameters");
    refuses(MAX_PARAMS, NEW "$(seq -f '-p x%g=0..1' 30000)", 2, "parameters");
    refuses(MAX_LEVELS, NEW "-p x=$(seq -s, -f l%g $n)", 2, "levels");
    refuses(MAX_LEVELS, "seq -f 'l%g' 50000 | sed -e p -e '1i x' | " NEW "--candidates -", 1,
            "labels");
    refuses(MAX_NAME, NEW "-p $(" LETTERS("$n") ")=0..1", 2, "name");
    refuses(MAX_DESCRIPTORS,
            "for c in c a b; do echo $c,$(seq -s, -f 1%g $n); done | sed '1s/,/,d/g' >d.csv;"
            "cairn space s.cairn --descriptors c=d.csv",
            1, "descriptors");
    refuses(MAX_CONSTRAINTS, NEW "-p x=0..1 $(seq -f '--constraint x<%g' $n)", 2, "constraints");
    refuses(MAX_EXPRESSION, NEW "-p x=0..1 --constraint \"$(seq -s+ $n)>x\"", 2, "longer");
    refuses(MAX_OBJECTIVES, NEW "-p x=0..1 $(seq -f '--minimize z%g' 2 $n)", 2, "objectives");
    refuses(MAX_OUTCOMES, NEW "-p x=0..1 $(seq -f '--require z%g<=1' 2 $n)", 2, "outcomes");
    refuses(MAX_CANDIDATES, "seq -f %g.5 $n | sed '1i x' | " NEW "--candidates -", 1, "candidates");
}

Test(limits, of_trials) {
    refuses(MAX_EPOCHS, NEW "-p x=0..1 --epochs $n", 2, "epochs");
    refuses(MAX_EPOCHS, NEW "-p x=0..1 --epochs 99999999999999999999", 2, "epochs");
    refuses(MAX_BATCH, "cairn ask s.cairn -n $n", 2, "whole number");
    refuses(MAX_TRIALS, "seq -f 0.5,a,%.0f $n | sed '1i x,c,y'" IMPORT, 1, "trials");
    refuses(MAX_TRIALS, "seq -f 0.5,a,%.0f 1999999 | sed '1i x,c,y'" IMPORT, 1, "trials");
}

Test(limits, of_tables) {
    refuses(MAX_TABLE_ROWS, "yes 1 | head -n $((n + 1))" IMPORT, 1, "rows");
    refuses(MAX_TABLE_COLUMNS, "seq -s, $n" IMPORT, 1, "columns");
    refuses(MAX_TABLE_CELLS, "yes $(yes 1 | head -n 100 | paste -sd,) | head -n 200001" IMPORT, 1,
            "cells");
    refuses(MAX_CELL_BYTES, LETTERS("$n") IMPORT, 1, "bytes in a cell");
    refuses(MAX_CELL_BYTES, LETTERS("200000000") IMPORT, 1, "bytes in a cell");
    refuses(MAX_TABLE_BYTES >> 20, "cairn import s.cairn /dev/zero", 1, "MiB");
    refuses(MAX_TABLE_BYTES >> 20, "truncate -s 2G t.csv; cairn import s.cairn t.csv", 1, "MiB");
}
