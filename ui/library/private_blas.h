/* The library has a copy of OpenBLAS to itself, linked in and hidden. A shared one would start
 * threads in the host, and could not be held to one thread without slowing the host's own use. */
#pragma once

/* Call once, before any other use. */
void private_blas_start(void);
