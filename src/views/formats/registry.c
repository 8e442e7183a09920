#include "views/formats/registry.h"

#include "views/formats/cube/summary.h"

const struct format_hooks *const all_format_hooks[] = {
    &swift_hooks, &htgs_hooks, &perun_hooks, &cube_hooks, NULL,
};
