#include "models/nn/shipped.h"

#include "models/support/memory.h"

#include <string.h>

#define LINK_IN(symbol, network)                                                                 \
    __asm__(".pushsection .rodata\n.balign 64\n" #symbol ":\n"                                   \
            ".incbin \"share/weights/" network ".safetensors\"\n" #symbol "_end:\n.popsection"); \
    extern const unsigned char(symbol)[], symbol##_end[]

LINK_IN(alpha_pfn_file, "alpha-pfn");
LINK_IN(base_pfn_file, "base-pfn");
LINK_IN(da_pfn_file, "da-pfn");
LINK_IN(diffusion_file, "curve-diffusion");

static const struct {
    const char *network;
    const unsigned char *start, *end;
} FILES[] = {
    {"alpha-pfn", alpha_pfn_file, alpha_pfn_file_end},
    {"base-pfn", base_pfn_file, base_pfn_file_end},
    {"da-pfn", da_pfn_file, da_pfn_file_end},
    {"curve-diffusion", diffusion_file, diffusion_file_end},
};

const unsigned char *shipped_weights(const char *network, size_t *size) {
    for (int i = 0; i < COUNT_OF(FILES); i++)
        if (!strcmp(FILES[i].network, network)) {
            *size = FILES[i].end - FILES[i].start;
            return FILES[i].start;
        }
    return NULL;
}
