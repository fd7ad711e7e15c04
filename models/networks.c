#include "models/networks.h"

#include "models/alpha/network.h"
#include "models/dabo/da_pfn.h"
#include "models/dabo/diffusion.h"
#include "models/support/memory.h"

#include <stdlib.h>
#include <unistd.h>

bool networks_load(const char *folder, Error *error) {
    NetworkSlot *slots[] = {&ALPHA_PFN_SLOT, &BASE_PFN_SLOT, &DA_PFN_SLOT, &CURVE_DIFFUSION_SLOT};
    bool any = false;
    for (int i = 0; i < COUNT_OF(slots); i++) {
        char *path = format_text("%s/%s.safetensors", folder, slots[i]->name);
        bool present = access(path, F_OK) == 0;
        free(path);
        if (present && !network_load(slots[i], folder, error))
            return false;
        any |= present;
    }
    return any ||
           fail(error, "%s is not a folder with weights, such as alpha-pfn.safetensors", folder);
}
