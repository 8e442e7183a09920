#include "views/formats/registry.h"

const struct format_hooks *const all_format_hooks[] = {
    &swift_hooks,
    &htgs_hooks,
    &perun_hooks,
    NULL,
};
