#include "sessions/table/read/numerals.h"
#include "models/support/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(numerals, .timeout = 300);

Test(numerals, digits_read_as_strtod_reads_them) {
    Random random = random_seeded(1, 0);
    for (int i = 0; i < 50000; i++) {
        char text[32];
        int length = 2 + random_below(&random, 18), mark = random_below(&random, length);
        for (int k = 0; k < length; k++)
            text[k] = k == mark ? '.' : '0' + random_below(&random, 10);
        text[length] = '\0';
        double expected = strtod(text, NULL), value;
        text[mark] = i % 2 ? '.' : ',';
        if (!numeral_read(text, text[mark], &value) || value != expected)
            cr_assert_fail("%s", text);
    }
}
