/* Stands in for the reader in a build without libotf2. */
#include "trace/formats/otf2/otf2.h"

#ifndef SHARDPROF_HAVE_OTF2

#include "base/memory.h"
#include "trace/formats/otf2/anchor.h"

static void *create(const struct trace_source *source)
{
    return duplicate_text(source->path);
}

static bool plan(void *path, struct trace_shares *shares, struct error *error)
{
    (void)shares;
    return FAIL(error,
                "%s: is an OTF2 trace, and this shardprof was built without libotf2: install "
                "libotf2-trace-dev, or put Score-P's otf2-config on the PATH, and build it again",
                (const char *)path);
}

const struct trace_format otf2_format = {
    .recognise = anchor_recognise,
    .create = create,
    .plan = plan,
    .destroy = free,
};

#endif
