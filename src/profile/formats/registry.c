#include "profile/formats/registry.h"

/* Folded stacks stay last: they have no signature, so they are the easiest to mistake. Caliper's
 * JSON comes before other objects, because its metadata may have their keys.
 */
/* clang-format off */
const struct format *const formats[] = {
    &tau_format,
    &swift_format,
    &cali_format,
    &hatchet_format,
    &caliper_json_format,
    &pyinstrument_format,
    &papi_format,
    &htgs_format,
    &gprof2dot_format,
    &hpctoolkit_format,
    &hpctoolkit4_format,
    &cube_format,
    &perun_format,
    &folded_format,
    NULL,
};
/* clang-format on */

_Static_assert(COUNT_OF(formats) - 1 <= MOST_FORMATS, "a set of formats needs more bits");

int format_find(const char *name)
{
    for (int i = 0; formats[i] != NULL; i++) {
        if (strcmp(formats[i]->name, name) == 0) {
            return i;
        }
    }
    return NO_FORMAT;
}
