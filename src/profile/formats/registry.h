/* Every profile format, in the order in which they are offered a file. */
#ifndef SHARDPROF_PROFILE_FORMATS_REGISTRY_H
#define SHARDPROF_PROFILE_FORMATS_REGISTRY_H

#include "profile/formats/format.h"

enum {
    MOST_FORMATS = 32, /* a set of them is the bits of a uint32_t */
    NO_FORMAT = -1,
};

extern const struct format tau_format;
extern const struct format swift_format;
extern const struct format cali_format;
extern const struct format hatchet_format;
extern const struct format pyinstrument_format;
extern const struct format papi_format;
extern const struct format caliper_json_format;
extern const struct format htgs_format;
extern const struct format gprof2dot_format;
extern const struct format hpctoolkit_format;
extern const struct format hpctoolkit4_format;
extern const struct format cube_format;
extern const struct format perun_format;
extern const struct format folded_format;

/* Ended by NULL. */
extern const struct format *const formats[];

/* The place in `formats` of the one with this name, or NO_FORMAT. */
int format_find(const char *name);

#endif
