/* Tells a person at a terminal that a slow command is still at work. */
#pragma once

/* From now on, a silence of a tenth of a second brings a notice on standard error, which the next
 * output wipes. Does nothing unless someone is watching. Not for commands that draw for themselves
 * or start others: it replaces `stdout` and `stderr`. */
void waiting_start(void);
