/* A laboratory's table over many days: it grows, is sorted, saved again and corrected, and the
 * study must go on holding just its rows. Few settings and results make most rows equal to others.
 */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/sessions/table/fixture.h"

#include <stdio.h>
#include <string.h>

TestSuite(notebook, .timeout = 300);

enum { NOTEBOOKS = 300, DAYS = 6, MOST_A_DAY = 5 };

typedef struct {
    int day, t, s, y;
} NotebookRow;

typedef struct {
    NotebookRow rows[DAYS * MOST_A_DAY];
    int count;
    bool dated, named, indexed;
} Notebook;

static const char *save(const Notebook *book, int first, Random *random) {
    int order[DAYS * MOST_A_DAY], count = book->count - first, style = random_below(random, 3);
    for (int i = 0; i < count; i++) {
        int place = style ? random_below(random, i + 1) : i;
        order[i] = place < i ? order[place] : 0;
        order[place] = first + i;
    }
    char *csv;
    size_t size;
    FILE *out = open_memstream(&csv, &size);
    fprintf(out, "%s%s%st,s,y\n", book->indexed ? "," : "", book->dated ? "date," : "",
            book->named ? "ELN," : "");
    for (int i = 0; i < count; i++) {
        NotebookRow row = book->rows[order[i]];
        if (book->indexed)
            fprintf(out, "%d,", i);
        if (book->dated)
            fprintf(out,
                    !style       ? "2024-03-%02d,"
                    : style == 1 ? "3/%d/24,"
                                 : "%02d.03.2024,",
                    row.day);
        if (book->named)
            fprintf(out, "AB-%d,", order[i]);
        fprintf(out, "%d,%c,%d%s\n", row.t, 'a' + row.s, row.y, style == 2 ? ".0" : "");
    }
    fclose(out);
    return until_end(csv);
}

static void assert_holds(const Session *session, const Notebook *book, const char *csv) {
    const Study *study = session_study(session);
    double balance = 0;
    for (const NotebookRow *row = book->rows; row < book->rows + book->count; row++)
        balance += row->t * 1e4 + row->s * 100 + row->y;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        balance -= trial->point[0] * 1e4 + trial->point[1] * 100 + trial->values[0];
    cr_assert(study->count == book->count && !balance, "%sgave\n%s", csv, exported(session));
}

Test(notebook, the_study_holds_each_row_once) {
    for (int seed = 0; seed < NOTEBOOKS; seed++) {
        Random random = random_seeded(seed, 0);
        Notebook book = {.dated = seed & 1, .named = seed & 2, .indexed = seed & 4};
        Session *session = session_of(NULL, WORDS("t=1..3", "s=a,b"), 0);
        for (int day = 1; day <= DAYS; day++) {
            int first = book.count;
            for (int i = 1 + random_below(&random, MOST_A_DAY); i; i--)
                book.rows[book.count++] = (NotebookRow){.day = day,
                                                        .t = 1 + random_below(&random, 3),
                                                        .s = random_below(&random, 2),
                                                        .y = random_below(&random, 3)};
            /* Without bookkeeping, a day's rows alone could be old ones. */
            bool alone = (book.dated || book.named) && random_below(&random, 2);
            const char *csv = save(&book, alone ? first : 0, &random);
            imported(session, csv, NULL);
            assert_holds(session, &book, csv);
            if (book.count < 3 || random_below(&random, 2))
                continue;
            NotebookRow *row = &book.rows[random_below(&random, book.count)];
            *(random_below(&random, 2) ? &row->y : &row->t) = 10 + day;
            csv = save(&book, 0, &random);
            assert_contains(import_refusal(session, csv, NULL), "this looks like trial");
            imported(session, csv, &(ImportOptions){.overwrite = true});
            assert_holds(session, &book, csv);
        }
        session_close(session);
    }
}
