#include "ui/tui/terminal.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>
#include <unistr.h>

/* Mouse drags, SGR mouse reports and bracketed paste. */
#define MODES(switch) "\033[?1002" switch "\033[?1006" switch "\033[?2004" switch

enum { MAX_SIDE = 1000 };
static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct {
    const char *type;
    FILE *output;
    int descriptor;
    struct termios modes;
    struct sigaction before[COUNT_OF(CRASHES)];
    Grid shown;  /* what is on the screen; empty if that is not known */
    FILE *frame; /* gathers what is to be sent, so that a frame goes in one piece */
    char *bytes;
    size_t byte_count;
} terminal;

bool terminal_check(Error *error) {
    const char *type = getenv("TERM");
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail(error,
                    "the screen needs a terminal, and standard %s is not one; in a script, "
                    "use ask, tell and best",
                    isatty(STDIN_FILENO) ? "output" : "input");
    if (!type || !*type || !strcmp(type, "dumb"))
        return fail(error,
                    "the screen needs a terminal that can move its cursor, but TERM is %s; "
                    "try TERM=xterm-256color",
                    type && *type ? type : "not set");
    return theme_from_environment(&(Theme){0}, error);
}

/* terminfo is not safe in a signal handler, so this spells out what leave() would do. */
static void restore_after_crash(int signal) {
    static const char LEAVE[] = MODES("l") "\033[0m\033[?25h\033[?1049l";
    (void)!write(terminal.descriptor, LEAVE, sizeof LEAVE - 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &terminal.before[i], NULL);
    raise(signal);
}

static int put_byte(int byte) {
    return putc_unlocked(byte, terminal.frame);
}

/* One of terminfo's, which may be NULL. */
static void put(const char *capability) {
    if (capability)
        tputs(capability, 1, put_byte);
}

static void send(void) {
    fflush(terminal.frame);
    fwrite(terminal.bytes, 1, terminal.byte_count, terminal.output);
    fflush(terminal.output);
    rewind(terminal.frame);
}

static void enter(void) {
    struct termios modes = terminal.modes;
    modes.c_lflag &= ~(ICANON | ECHO | ECHONL);
    modes.c_iflag &= ~ICRNL;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    if (isatty(terminal.descriptor))
        tcsetattr(STDIN_FILENO, TCSADRAIN, &modes);
    put(enter_ca_mode);
    put(cursor_invisible);
    fputs(MODES("h"), terminal.frame);
    send();
    terminal_forget();
}

static void leave(void) {
    int width, height;
    terminal_size(&width, &height);
    fputs(MODES("l"), terminal.frame);
    put(exit_attribute_mode);
    put(tiparm(cursor_address, height - 1, 0));
    put(clr_eol);
    put(cursor_normal);
    put(exit_ca_mode);
    send();
    if (isatty(terminal.descriptor))
        tcsetattr(STDIN_FILENO, TCSADRAIN, &terminal.modes);
}

/* A locale that is not installed still says by its name what the terminal speaks. macOS
 * sends LC_CTYPE=UTF-8 over ssh. */
static bool speaks_utf8(void) {
    static const char *const VARIABLES[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    if (setlocale(LC_CTYPE, ""))
        return !strcmp(nl_langinfo(CODESET), "UTF-8");
    for (int i = 0; i < COUNT_OF(VARIABLES); i++) {
        const char *name = getenv(VARIABLES[i]);
        if (name && *name)
            return strcasestr(name, "utf") != NULL;
    }
    return false;
}

static bool load(const char *type) {
    int found;
    terminal.type = type;
    return setupterm(type, terminal.descriptor, &found) == OK;
}

static int count_colours(void) {
    const char *refused = getenv("NO_COLOR"), *claim = getenv("COLORTERM") ?: "";
    int count = tigetnum("colors");
    if ((refused && *refused) || count < 8 || !set_a_foreground)
        return 0;
    if (count >= TRUE_COLOURS || !strcmp(claim, "truecolor") || !strcmp(claim, "24bit"))
        return TRUE_COLOURS;
    return count >= 256 ? 256 : count >= 16 ? 16 : 8;
}

bool terminal_open(FILE *output, Error *error) {
    Theme theme = THEME_DARK;
    bool unicode = speaks_utf8();
    setlocale(LC_CTYPE, "C.UTF-8"); /* as the user's locale may not be installed */
    tcgetattr(STDIN_FILENO, &terminal.modes);
    terminal.output = output;
    terminal.descriptor = fileno(output);
    if (!theme_from_environment(&theme, error))
        return false;
    if (!load(getenv("TERM")) && !load("xterm-256color"))
        return fail(error, "this terminal's type is unknown; install ncurses-base");
    if (!cursor_address ||
        !(terminal.frame = open_memstream(&terminal.bytes, &terminal.byte_count))) {
        del_curterm(cur_term);
        return fail(error, "a terminal of type %s cannot show the screen", terminal.type);
    }
    theme_set(count_colours(), unicode);
    theme_choose(theme);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &(struct sigaction){.sa_handler = restore_after_crash},
                  &terminal.before[i]);
    enter();
    return true;
}

void terminal_close(void) {
    leave();
    del_curterm(cur_term);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &terminal.before[i], NULL);
    grid_free(&terminal.shown);
    fclose(terminal.frame);
    free(terminal.bytes);
}

const char *terminal_type(void) {
    return terminal.type;
}

void terminal_size(int *width, int *height) {
    struct winsize size = {0};
    ioctl(terminal.descriptor, TIOCGWINSZ, &size);
    *width = min_int(size.ws_col ? size.ws_col : max_int(columns, 0), MAX_SIDE);
    *height = min_int(size.ws_row ? size.ws_row : max_int(lines, 0), MAX_SIDE);
}

/* A style as the terminal has it. A colour is -1 for the terminal's own. */
typedef struct {
    int ink, paper;
    bool bold, faint, underlined, reversed;
} Rendition;

static int colour_number(Ink ink) {
    return theme_colours() == 256 ? ink_indexed(theme_chosen(), ink)
                                  : (int)ink_colour(theme_chosen(), ink);
}

static Rendition rendition_of(Style style) {
    Rendition rendition = {
        .ink = -1, .paper = -1, .bold = style.flags & BOLD, .underlined = style.flags & UNDERLINED};
    if (theme_has_backgrounds()) {
        rendition.ink = colour_number(style.ink);
        rendition.paper = colour_number(style.paper);
    } else if (style.flags & LIT) {
        rendition.reversed = true;
    } else {
        rendition.faint = style.ink == INK_BORDER || style.ink == INK_FAINT;
        if (theme_colours())
            rendition.ink = ink_basic(theme_chosen(), style.ink, theme_colours());
    }
    return rendition;
}

/* terminfo has 24-bit colour only for the rare "direct" types, so this is ECMA-48's own form. */
static void put_colour(bool paper, int colour) {
    if (theme_colours() != TRUE_COLOURS) {
        put(tiparm(paper ? set_a_background : set_a_foreground, colour));
        return;
    }
    fputs_unlocked(paper ? "\033[48;2" : "\033[38;2", terminal.frame);
    for (int shift = 16; shift >= 0; shift -= 8) { /* printf would take a third of a map's frame. */
        int channel = colour >> shift & 0xff;
        put_byte(';');
        for (int power = channel > 99 ? 100 : channel > 9 ? 10 : 1; power; power /= 10)
            put_byte('0' + channel / power % 10);
    }
    put_byte('m');
}

static void change_rendition(Rendition *now, Rendition next) {
    if (next.bold != now->bold || next.faint != now->faint || next.underlined != now->underlined ||
        next.reversed != now->reversed || (next.ink < 0 && now->ink >= 0)) {
        put(exit_attribute_mode);
        put(next.bold ? enter_bold_mode : NULL);
        put(next.faint ? enter_dim_mode : NULL);
        put(next.underlined ? enter_underline_mode : NULL);
        put(next.reversed ? enter_reverse_mode : NULL);
        now->ink = now->paper = -1;
    }
    if (next.ink != now->ink)
        put_colour(false, next.ink);
    if (next.paper != now->paper)
        put_colour(true, next.paper);
    *now = next;
}

static void put_cell(const Cell *cell) {
    uint8_t bytes[4];
    if (!theme_unicode())
        put_byte(cell->codes[0] ? ascii_for(cell->codes[0]) : ' ');
    for (int i = 0; theme_unicode() && i < CELL_CODES && cell->codes[i]; i++)
        fwrite_unlocked(bytes, 1, u8_uctomb(bytes, cell->codes[i], sizeof bytes), terminal.frame);
}

static bool cells_equal(const Cell *a, const Cell *b) {
    return !memcmp(a->codes, b->codes, sizeof a->codes) && a->style.ink == b->style.ink &&
           a->style.paper == b->style.paper && a->style.flags == b->style.flags;
}

void terminal_show(const Grid *grid) {
    Grid *shown = &terminal.shown;
    bool afresh = grid->width != shown->width || grid->height != shown->height;
    Rendition rendition = {.ink = -1, .paper = -1};
    /* Writing in the last cell makes some terminals scroll. */
    int count = grid->width * grid->height - (auto_right_margin && !eat_newline_glitch);
    if (afresh) {
        grid_reset(shown, grid->width, grid->height);
        put(exit_attribute_mode);
        put(clear_screen);
    }
    for (int i = 0, cursor = -1; i < count; i++) {
        const Cell *cell = &grid->cells[i];
        if (!afresh && cells_equal(cell, &shown->cells[i]))
            continue;
        shown->cells[i] = *cell;
        if (!cell->codes[0] && theme_unicode())
            continue;
        /* After a wide character, too, so a terminal that differs on its width spoils no more. */
        if (cursor != i || i % grid->width == 0)
            put(tiparm(cursor_address, i / grid->width, i % grid->width));
        change_rendition(&rendition, rendition_of(cell->style));
        put_cell(cell);
        cursor = i + 1;
    }
    change_rendition(&rendition, (Rendition){.ink = -1, .paper = -1});
    send();
}

void terminal_forget(void) {
    grid_free(&terminal.shown);
}

void terminal_suspend(void) {
    leave();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    enter();
}
