#include "sessions/run/template.h"

#include "models/support/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void texts_add(Texts *texts, char *text) {
    texts->items = reallocate(texts->items, texts->count + 2, sizeof *texts->items);
    texts->items[texts->count++] = text;
    texts->items[texts->count] = NULL;
}

void texts_extend(Texts *texts, char *const *items) {
    for (; items && *items; items++)
        texts_add(texts, duplicate_text(*items));
}

void texts_free(Texts *texts) {
    for (int i = 0; i < texts->count; i++)
        free(texts->items[i]);
    free(texts->items);
    *texts = (Texts){0};
}

typedef enum { PIECE_TEXT, PIECE_VALUE, PIECE_SWITCH, PIECE_UNKNOWN } PieceKind;

typedef struct {
    PieceKind kind;
    int param;
    const char *text; /* the literal text, the switch's text or the unknown name */
    int length;
    const char *next;
} Piece;

static int find_param(const Space *space, const char *text, int length) {
    char *name = format_text("%.*s", length, text);
    int index = space_find(space, name, &(Error){0});
    free(name);
    return index;
}

/* Tells a mistyped name from JSON, a regular expression's {2} or a block of code. */
static bool looks_like_name(const char *text, int length) {
    for (int i = 0; i < length; i++) {
        unsigned char c = text[i];
        if (!(isalpha(c) || c >= 0x80 || c == '_' || (i && (isdigit(c) || strchr(" .-", c)))))
            return false;
    }
    return length > 0;
}

/* What the braces that open at `at` hold; PIECE_TEXT if it is nothing of ours. */
static Piece read_braces(const Space *space, const char *at) {
    const char *inside = at + 1;
    int length = (int)strcspn(inside, "{}");
    if (inside[length] != '}')
        return (Piece){PIECE_TEXT};
    const char *next = inside + length + 1;
    int param = find_param(space, inside, length);
    if (param >= 0)
        return (Piece){PIECE_VALUE, param, .next = next};
    int name = (int)strcspn(inside, "?}");
    if (name < length && (param = find_param(space, inside, name)) >= 0)
        return (Piece){PIECE_SWITCH, param, inside + name + 1, length - name - 1, next};
    /* {lr:.3f} is meant for us too, and must not reach the command as it is. */
    int formatted = (int)strcspn(inside, ":?}");
    if (looks_like_name(inside, name) || find_param(space, inside, formatted) >= 0)
        return (Piece){PIECE_UNKNOWN, -1, inside, name, next};
    return (Piece){PIECE_TEXT};
}

static Piece read_piece(const Space *space, const char *argument, const char *at) {
    if (at[0] == '{' && at[1] == '{') {
        Piece inner = read_braces(space, at + 1);
        if (inner.kind != PIECE_TEXT && *inner.next == '}')
            return (Piece){PIECE_TEXT, -1, at + 1, (int)(inner.next - at - 1), inner.next + 1};
    } else if (at[0] == '{') {
        Piece piece = read_braces(space, at);
        bool for_shell = piece.kind == PIECE_UNKNOWN && at > argument && at[-1] == '$';
        if (piece.kind != PIECE_TEXT && !for_shell)
            return piece;
    }
    int length = 1 + (int)strcspn(at + 1, "{");
    return (Piece){PIECE_TEXT, -1, at, length, at + length};
}

static bool refuse_unknown(const Space *space, Piece piece, Error *error) {
    char *name = format_text("%.*s", piece.length, piece.text);
    space_find(space, name, error);
    error_prefix(error, "{%.100s} in the command (write {{%.100s}} for the braces themselves)",
                 name, name);
    error->status = STATUS_USAGE;
    free(name);
    return false;
}

bool template_check(char *const *command, const Space *space, bool *used, Error *error) {
    for (; *command; command++)
        for (const char *at = *command; *at;) {
            Piece piece = read_piece(space, *command, at);
            if (piece.kind == PIECE_UNKNOWN)
                return refuse_unknown(space, piece, error);
            if (piece.kind != PIECE_TEXT)
                used[piece.param] = true;
            at = piece.next;
        }
    return true;
}

static bool is_on(const char *value) {
    static const char *const OFF[] = {"", "false", "no", "off", "none", "0"};
    for (int i = 0; i < COUNT_OF(OFF); i++)
        if (!strcasecmp(value, OFF[i]))
            return false;
    return true;
}

/* NULL if the argument is left out. */
static char *fill_argument(const char *argument, const Space *space, const double *point) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool applies = true;
    for (const char *at = argument; *at;) {
        Piece piece = read_piece(space, argument, at);
        Numeral numeral;
        const char *value = piece.param < 0 ? NULL
                                            : param_write(&space->params[piece.param],
                                                          point[piece.param], &numeral);
        if (value && piece.kind == PIECE_VALUE) {
            applies &= !isnan(point[piece.param]);
            fputs(value, stream);
        } else if (!value || is_on(value)) {
            fwrite(piece.text, 1, piece.length, stream);
        }
        at = piece.next;
    }
    fclose(stream);
    if (applies && (size || !*argument))
        return text;
    free(text);
    return NULL;
}

/* The option in "--momentum {momentum}", where momentum does not apply. */
static bool lacks_value(char *const *argument, const Space *space, const double *point) {
    if (argument[0][0] != '-' || strpbrk(argument[0], "={") || !argument[1] || !*argument[1])
        return false;
    Piece piece = read_piece(space, argument[1], argument[1]);
    return piece.kind == PIECE_VALUE && !*piece.next && isnan(point[piece.param]);
}

Texts template_fill(char *const *command, const Space *space, const double *point) {
    Texts filled = {0};
    for (; *command; command++) {
        char *argument =
            lacks_value(command, space, point) ? NULL : fill_argument(*command, space, point);
        if (argument)
            texts_add(&filled, argument);
    }
    return filled;
}
