/* The files of an OTF2 archive, through libotf2: NAME.otf2, NAME.def, and for each location
 * NAME/ID.evt and NAME/ID.def.
 *
 * A worker reads one location at a time, and libotf2 makes no MPI call.
 */
#ifndef SHARDPROF_TRACE_FORMATS_OTF2_ARCHIVE_H
#define SHARDPROF_TRACE_FORMATS_OTF2_ARCHIVE_H

#include <otf2/otf2.h>

#include "base/arena.h"
#include "base/error.h"

struct archive {
    const char *anchor; /* borrowed */
    OTF2_Reader *reader;
    bool has_local_definitions;
    OTF2_EvtReader *events; /* of the open location */
    const char *events_path;
    uint64_t events_left; /* that its file could hold */
    struct arena paths;

    /* libotf2 would print its complaints. The first one since the last call names the cause. */
    OTF2_ErrorCallback earlier_handler;
    char complaint[ERROR_TEXT_SIZE / 2];
};

/* The archive must not move. Close it whatever this returns; closing accepts a zeroed one. */
MUST_CHECK bool archive_open(struct archive *archive, const char *anchor, struct error *error);
void archive_close(struct archive *archive);

/* These live as long as the archive. The extension is "evt" or "def". */
const char *archive_definitions_path(struct archive *archive) NEVER_NULL;
const char *archive_location_path(struct archive *archive, uint64_t location,
                                  const char *extension) NEVER_NULL;

MUST_CHECK bool archive_read_definitions(struct archive *archive,
                                         const OTF2_GlobalDefReaderCallbacks *callbacks,
                                         void *context, struct error *error);

/* Once, before any location is opened: names all that this worker will read. */
MUST_CHECK bool archive_select(struct archive *archive, const uint64_t *locations, size_t count,
                               bool has_local_definitions, struct error *error);

/* Reads its local definitions, from which libotf2 translates ids and corrects the clock. Refuses a
 * file that was cut short.
 */
MUST_CHECK bool archive_open_location(struct archive *archive, uint64_t location,
                                      const OTF2_EvtReaderCallbacks *callbacks, void *context,
                                      struct error *error);
void archive_close_location(struct archive *archive);

/* Gives up to `most` events to the callbacks. Fewer are `*read` at the end of the location, or if a
 * callback interrupts.
 */
MUST_CHECK bool archive_read_events(struct archive *archive, uint64_t most, uint64_t *read,
                                    struct error *error);

#endif
