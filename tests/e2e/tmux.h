/* The real program in a real terminal: a shell in a private tmux, in the test's temporary folder,
 * with `cairn` on its path. It goes when the test's process does, however that ends. */
#pragma once

#include "tests/support/support.h"

void tmux_start(int width, int height);
/* Runs a tmux command and gives its output: TMUX("resize-window", "-x", "100"). */
#define TMUX(...) tmux_run(WORDS(__VA_ARGS__))
const char *tmux_run(Words words);
/* Keys as tmux names them; a word that names none is typed: KEYS("n", "Enter", "81.2"). */
#define KEYS(...) TMUX("send-keys", "--", __VA_ARGS__)
/* Types a command line into the shell. When it ends, the shell prints "exit status N". */
void tmux_shell(const char *command);

const char *tmux_screen(void);
/* Each fails the test, showing the screen, unless what it waits for comes about. */
const char *tmux_await(const char *text);
const char *tmux_await_gone(const char *text);
/* Waits for a tmux format, such as "#{alternate_on}", to have this value. */
void tmux_await_state(const char *format, const char *value);
