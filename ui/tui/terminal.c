#include "ui/tui/terminal.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#define NCURSES_WIDECHAR 1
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

/* Mouse drags, SGR mouse reports and bracketed paste. */
#define MODES(switch) "\033[?1002" switch "\033[?1006" switch "\033[?2004" switch

enum { MAX_SIDE = 1000 };
static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct {
    SCREEN *screen;
    const char *type;
    FILE *output;
    int descriptor;
    struct termios modes;
    struct sigaction before[COUNT_OF(CRASHES)];
    uint16_t pairs[256][256]; /* by ink and paper; 0 until first used */
    int pair_count;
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
    return true;
}

/* ncurses is not safe in a signal handler, so this spells out what endwin() would do. */
static void restore_after_crash(int signal) {
    static const char LEAVE[] = MODES("l") "\033[0m\033[?25h\033[?1049l";
    (void)!write(terminal.descriptor, LEAVE, sizeof LEAVE - 1);
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &terminal.before[i], NULL);
    raise(signal);
}

static void send(const char *sequence) {
    fputs(sequence, terminal.output);
    fflush(terminal.output);
}

static void leave(void) {
    send(MODES("l"));
    endwin();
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

/* Asked apart, because a newterm() that fails leaks. */
static bool is_installed(const char *type) {
    int found;
    return setupterm(type, terminal.descriptor, &found) == OK && del_curterm(cur_term) == OK;
}

bool terminal_open(FILE *output, Error *error) {
    bool unicode = speaks_utf8();
    theme_set(0, unicode);
    setlocale(LC_CTYPE, "C.UTF-8"); /* for ncurses, as the user's locale may not be installed */
    tcgetattr(STDIN_FILENO, &terminal.modes);
    terminal.output = output;
    terminal.descriptor = fileno(output);
    terminal.type = is_installed(getenv("TERM")) ? getenv("TERM") : "xterm-256color";
    terminal.screen = newterm(terminal.type, output, stdin);
    if (!terminal.screen)
        return fail(error, "this terminal's type is unknown; install ncurses-base");
    cbreak();
    noecho();
    nonl();
    typeahead(-1);
    curs_set(0);
    leaveok(stdscr, TRUE);
    const char *no_colour = getenv("NO_COLOR");
    if (has_colors() && !(no_colour && *no_colour) && start_color() == OK) {
        use_default_colors();
        /* A direct-colour entry has no palette beyond the first eight. */
        theme_set(COLORS == 256 ? 256 : 8, unicode);
    }
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &(struct sigaction){.sa_handler = restore_after_crash},
                  &terminal.before[i]);
    send(MODES("h"));
    return true;
}

void terminal_close(void) {
    leave();
    delscreen(terminal.screen);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i], &terminal.before[i], NULL);
    memset(terminal.pairs, 0, sizeof terminal.pairs);
    terminal.pair_count = 0;
}

const char *terminal_type(void) {
    return terminal.type;
}

void terminal_size(int *width, int *height) {
    struct winsize size = {0};
    ioctl(terminal.descriptor, TIOCGWINSZ, &size);
    *width = min_int(size.ws_col ? size.ws_col : COLS, MAX_SIDE);
    *height = min_int(size.ws_row ? size.ws_row : LINES, MAX_SIDE);
}

/* `paper` is -1 for the terminal's own. */
static int pair_for(int ink, int paper) {
    uint16_t *pair = &terminal.pairs[ink][(uint8_t)paper];
    if (!*pair && terminal.pair_count + 1 < min_int(COLOR_PAIRS, UINT16_MAX))
        init_extended_pair(*pair = ++terminal.pair_count, ink, paper);
    return *pair;
}

static attr_t attributes_for(Style style, int *pair) {
    attr_t attributes =
        (style.flags & BOLD ? A_BOLD : 0) | (style.flags & UNDERLINED ? A_UNDERLINE : 0);
    if (theme_colours() == 256) {
        *pair = pair_for(style.ink, style.paper);
        return attributes;
    }
    if (style.flags & LIT)
        return attributes | A_REVERSE;
    if (theme_colours() && ink_basic(style.ink) >= 0)
        *pair = pair_for(ink_basic(style.ink), -1);
    return attributes | (style.ink == INK_BORDER || style.ink == INK_FAINT ? A_DIM : 0);
}

static void show_cell(const Cell *cell, int x, int y) {
    wchar_t text[CELL_CODES + 1] = {0};
    if (!theme_unicode())
        text[0] = cell->codes[0] ? (unsigned char)ascii_for(cell->codes[0]) : ' ';
    for (int i = 0; theme_unicode() && i < CELL_CODES; i++)
        text[i] = (wchar_t)cell->codes[i];
    int pair = 0;
    attr_t attributes = attributes_for(cell->style, &pair);
    cchar_t shown;
    if (text[0] && setcchar(&shown, text, attributes, 0, &pair) == OK)
        mvadd_wch(y, x, &shown);
}

void terminal_show(const Grid *grid) {
    if (grid->width != COLS || grid->height != LINES) {
        resize_term(grid->height, grid->width);
        terminal_forget();
    }
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            show_cell(&grid->cells[y * grid->width + x], x, y);
    refresh();
}

void terminal_forget(void) {
    clearok(curscr, TRUE);
}

void terminal_suspend(void) {
    leave();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    refresh();
    send(MODES("h"));
    terminal_forget();
}
