/* The parts of the man page and the completions that come from the program's own tables. Each
 * function prints one. */
#pragma once

/* Markdown. */
void manual_commands(void);
void manual_options(void);
void manual_keys(void);

/* Shell code. */
void bash_commands(void);
void bash_arguments(void);
void zsh_commands(void);
void zsh_arguments(void);
void shell_demos(void);
void shell_acquisitions(void);
