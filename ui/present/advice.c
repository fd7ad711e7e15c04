#include "ui/present/advice.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How the text that is typed for a remedy is divided. */
typedef enum {
    INPUT_WHOLE,
    INPUT_WORDS, /* on screen at spaces, by entry_split() */
    INPUT_LIST,  /* everywhere at commas, by list_split() */
    INPUT_TRIAL, /* plain words, of which the screen needs only the first */
} InputSyntax;

static const struct {
    const char *option;
    InputSyntax syntax;
    const char *choice;        /* what to pick on screen, where the option is a flag */
    const char *command, *key; /* which take it when the present command or form does not */
} REMEDIES[REMEDY_COUNT] = {
    [REMEDY_READ] = {.option = "read", .syntax = INPUT_WORDS},
    [REMEDY_IGNORE] = {.option = "ignore", .syntax = INPUT_LIST},
    [REMEDY_DECIMAL] = {.option = "decimal"},
    [REMEDY_DELIMITER] = {.option = "delimiter"},
    [REMEDY_ENCODING] = {.option = "encoding"},
    [REMEDY_COLUMNS] = {.option = "columns"},
    [REMEDY_WORKSHEET] = {.option = "worksheet"},
    [REMEDY_SET] = {.option = "set", .syntax = INPUT_WORDS},
    [REMEDY_FIRST_EPOCH] = {.option = "first-epoch"},
    [REMEDY_OVERWRITE] = {.option = "overwrite", .choice = "yes"},
    [REMEDY_AS_NEW] = {.option = "as-new", .choice = "yes"},
    [REMEDY_AGAIN] = {.option = "again", .choice = "“are replicates”"},
    [REMEDY_PARAM] = {.option = "param", .command = "space", .key = "S"},
    [REMEDY_BACKFILL] = {.option = "backfill"},
    [REMEDY_MAXIMIZE] = {.option = "maximize"},
    [REMEDY_MINIMIZE] = {.option = "minimize"},
    [REMEDY_CONSTRAINT] = {.option = "constraint", .command = "space", .key = "S"},
    [REMEDY_EPOCHS] = {.option = "epochs"},
    [REMEDY_CANDIDATES] = {.option = "candidates"},
    [REMEDY_CONTEXT] = {.option = "context", .command = "space", .key = "S"},
    [REMEDY_LABEL] = {.option = "label", .command = "space", .key = "S"},
    [REMEDY_TRACK] = {.option = "track", .command = "space", .key = "S"},
    [REMEDY_COMPUTE] = {.option = "compute", .command = "space", .key = "S"},
    [REMEDY_LEARN_FROM] = {.option = "learn-from", .command = "space", .key = "S"},
    [REMEDY_FIX] = {.option = "fix", .syntax = INPUT_WORDS},
    [REMEDY_IMPORT] = {.command = "import", .key = "i"},
    [REMEDY_FORK] = {.command = "fork", .key = "s"},
    [REMEDY_TELL] = {.syntax = INPUT_TRIAL, .command = "tell", .key = "Enter"},
    [REMEDY_EDIT] = {.syntax = INPUT_TRIAL, .command = "edit", .key = "e"},
    [REMEDY_EXCLUDE] = {.syntax = INPUT_TRIAL, .command = "exclude", .key = "X"},
};

const char *remedy_option(Remedy remedy) {
    return REMEDIES[remedy].option;
}

/* Between two `quote`s, with `inner` for each that the text has. */
static void put_quoted(FILE *out, const char *text, char quote, const char *inner) {
    fputc(quote, out);
    for (; *text; text++)
        if (*text == quote)
            fputs(inner, out);
        else
            fputc(*text, out);
    fputc(quote, out);
}

/* Control characters are printed as escapes, which a shell reads only within $'...'. */
void put_shell_word(FILE *out, const char *text) {
    bool plain = *text, controls = false;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        plain = plain && (isalnum(*c) || strchr("_-+.,/:", *c));
        controls = controls || *c < ' ' || *c == 0x7f;
    }
    if (plain) {
        fputs(text, out);
    } else if (!controls) {
        put_quoted(out, text, '\'', "'\\''");
    } else {
        fputs("$'", out);
        for (const unsigned char *c = (const unsigned char *)text; *c; c++)
            fprintf(out, *c < ' ' || strchr("\x7f'\\", *c) ? "\\x%02x" : "%c", *c);
        fputc('\'', out);
    }
}

/* What must be typed for the example to arrive whole. The caller frees it. */
static char *typed_example(const Advice *advice, const Audience *audience) {
    InputSyntax syntax = REMEDIES[advice->remedy].syntax;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool as_word = syntax == INPUT_WORDS && !audience->command_line;
    if (strpbrk(advice->example, syntax == INPUT_LIST ? ",\"" : as_word ? " \t\"'" : ""))
        put_quoted(out, advice->example, '"', "\"\"");
    else
        fputs(advice->example, out);
    fclose(out);
    return text;
}

static void put_for_command_line(FILE *out, Remedy remedy, const char *example,
                                 const Audience *audience) {
    const char *option = REMEDIES[remedy].option;
    if (audience->inputs[remedy]) {
        fputs("give", out);
    } else {
        fprintf(out, "run cairn %s ", REMEDIES[remedy].command);
        put_shell_word(out, audience->study);
    }
    if (option)
        fprintf(out, remedy == REMEDY_PARAM ? " -%.1s" : " --%s", option);
    if (REMEDIES[remedy].syntax == INPUT_TRIAL) {
        fprintf(out, " %s", example);
    } else if (*example) {
        fputc(option && !strncmp(example, "--", 2) ? '=' : ' ', out);
        put_shell_word(out, example);
    }
}

static void put_for_screen(FILE *out, Remedy remedy, const char *example,
                           const Audience *audience) {
    const char *label = audience->inputs[remedy];
    if (label)
        fprintf(out, "set “%s” to %s", label, *example ? example : REMEDIES[remedy].choice);
    else if (REMEDIES[remedy].syntax == INPUT_TRIAL)
        fprintf(out, "select trial %.*s and press %s", (int)strcspn(example, " "), example,
                REMEDIES[remedy].key);
    else
        fprintf(out, "press %s%s%s", REMEDIES[remedy].key, *example ? " and enter " : "", example);
}

static void put_error(FILE *out, const Error *error, const Audience *audience) {
    fputs(error->message, out);
    for (const Advice *advice = error->advice; advice < error->advice + MAX_ADVICE; advice++) {
        bool elsewhere =
            REMEDIES[advice->remedy].command && (audience->study || !audience->command_line);
        if (advice->remedy == REMEDY_NONE || !(audience->inputs[advice->remedy] || elsewhere))
            continue;
        /* A form has room for a line each, and its examples have no quotes to end them. */
        bool apart = audience->has_form;
        fprintf(out, "%s%s%s", apart ? "\n" : "; ", advice->purpose, *advice->purpose ? ", " : "");
        char *example = typed_example(advice, audience);
        (audience->command_line ? put_for_command_line : put_for_screen)(out, advice->remedy,
                                                                         example, audience);
        free(example);
    }
}

char *remarks_text(const Remarks *remarks, const Audience *audience, const char *between) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < remarks->count; i++) {
        fputs(i ? between : "", out);
        put_error(out, &remarks->items[i], audience);
    }
    fclose(out);
    return text;
}

char *advice_text(const Error *error, const Audience *audience) {
    Error copy = *error;
    return remarks_text(&(Remarks){.items = &copy, .count = 1}, audience, "");
}
