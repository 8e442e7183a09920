#include "trace/formats/otf2/archive.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "input/file.h"
#include "trace/formats/otf2/anchor.h"

static OTF2_ErrorCode keep_complaint(void *context, const char *file, uint64_t line,
                                     const char *function, OTF2_ErrorCode code, const char *format,
                                     va_list arguments) PRINTF_LIKE(6, 0);

static OTF2_ErrorCode keep_complaint(void *context, const char *file, uint64_t line,
                                     const char *function, OTF2_ErrorCode code, const char *format,
                                     va_list arguments)
{
    struct archive *archive = context;

    (void)file, (void)line, (void)function;
    if (code > OTF2_SUCCESS && format != NULL && archive->complaint[0] == '\0') {
        vsnprintf(archive->complaint, sizeof archive->complaint, format, arguments);
    }
    return code;
}

static bool check(struct archive *archive, bool ok, const char *path, struct error *error)
{
    if (!ok) {
        error_set(error, "%s: is damaged, or newer than libotf2 " OTF2_VERSION ", which says: %s",
                  path, archive->complaint);
    }
    archive->complaint[0] = '\0';
    return ok;
}

/* Every file but the anchor ends in two marks. Given one that was cut short, libotf2 can deliver
 * its earlier records again and again.
 */
static bool check_whole(const char *path, uint64_t *size, struct error *error)
{
    static const char marks[] = {2, 1};
    char ending[sizeof marks] = {0};
    struct input_file file;

    if (!input_file_open(&file, path, error)) {
        return false;
    }
    *size = file.size;

    bool ok = file.size < sizeof ending ||
              input_file_read(&file, file.size - sizeof ending, sizeof ending, ending, error);
    input_file_close(&file);
    return ok &&
           (memcmp(ending, marks, sizeof marks) == 0 ||
            FAIL(error,
                 "%s: is cut short after %" PRIu64 " bytes, as by a full disk or a killed job",
                 path, *size));
}

bool archive_open(struct archive *archive, const char *anchor, struct error *error)
{
    struct input_file file;
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;

    *archive = (struct archive){.anchor = anchor};
    archive->earlier_handler = OTF2_Error_RegisterCallback(keep_complaint, archive);
    if (!input_file_open(&file, anchor, error)) {
        return false;
    }
    input_file_close(&file);

    archive->reader = OTF2_Reader_Open(anchor);
    bool ok = archive->reader != NULL &&
              OTF2_Reader_SetSerialCollectiveCallbacks(archive->reader) == OTF2_SUCCESS &&
              OTF2_Reader_GetFileSubstrate(archive->reader, &substrate) == OTF2_SUCCESS;
    return check(archive, ok, anchor, error) &&
           (substrate == OTF2_SUBSTRATE_POSIX ||
            FAIL(error, "%s: its events are not in plain files: record it without SIONlib",
                 anchor));
}

void archive_close(struct archive *archive)
{
    if (archive->reader != NULL) {
        OTF2_Reader_Close(archive->reader);
    }
    if (archive->anchor != NULL) {
        OTF2_Error_RegisterCallback(archive->earlier_handler, NULL);
    }
    arena_free(&archive->paths);
}

static int stem_length(const struct archive *archive)
{
    return (int)(strlen(archive->anchor) - strlen(ANCHOR_SUFFIX));
}

const char *archive_definitions_path(struct archive *archive)
{
    return arena_format(&archive->paths, "%.*s.def", stem_length(archive), archive->anchor);
}

const char *archive_location_path(struct archive *archive, uint64_t location, const char *extension)
{
    return arena_format(&archive->paths, "%.*s/%" PRIu64 ".%s", stem_length(archive),
                        archive->anchor, location, extension);
}

bool archive_read_definitions(struct archive *archive,
                              const OTF2_GlobalDefReaderCallbacks *callbacks, void *context,
                              struct error *error)
{
    const char *path = archive_definitions_path(archive);
    uint64_t size = 0;
    uint64_t count = 0;

    if (!check_whole(path, &size, error)) {
        return false;
    }

    /* No record is as short as a byte, so the size bounds a reader that goes round in circles. */
    OTF2_GlobalDefReader *reader = OTF2_Reader_GetGlobalDefReader(archive->reader);
    bool ok =
        reader != NULL &&
        OTF2_Reader_RegisterGlobalDefCallbacks(archive->reader, reader, callbacks, context) ==
            OTF2_SUCCESS &&
        OTF2_Reader_ReadGlobalDefinitions(archive->reader, reader, size, &count) == OTF2_SUCCESS &&
        count < size;
    if (reader != NULL) {
        OTF2_Reader_CloseGlobalDefReader(archive->reader, reader);
    }
    return check(archive, ok, path, error);
}

bool archive_select(struct archive *archive, const uint64_t *locations, size_t count,
                    bool has_local_definitions, struct error *error)
{
    bool ok = true;

    archive->has_local_definitions = has_local_definitions;
    for (size_t i = 0; ok && i < count; i++) {
        ok = OTF2_Reader_SelectLocation(archive->reader, locations[i]) == OTF2_SUCCESS;
    }
    ok = ok && OTF2_Reader_OpenDefFiles(archive->reader) == OTF2_SUCCESS &&
         OTF2_Reader_OpenEvtFiles(archive->reader) == OTF2_SUCCESS;
    return check(archive, ok, archive->anchor, error);
}

static bool read_local_definitions(struct archive *archive, uint64_t location, uint64_t *count,
                                   struct error *error)
{
    const char *path = archive_location_path(archive, location, "def");
    uint64_t size = 0;

    if (!check_whole(path, &size, error)) {
        return false;
    }

    OTF2_DefReader *reader = OTF2_Reader_GetDefReader(archive->reader, location);
    bool ok =
        reader != NULL &&
        OTF2_Reader_ReadLocalDefinitions(archive->reader, reader, size, count) == OTF2_SUCCESS &&
        *count < size;
    if (reader != NULL) {
        OTF2_Reader_CloseDefReader(archive->reader, reader);
    }
    return check(archive, ok, path, error);
}

bool archive_open_location(struct archive *archive, uint64_t location,
                           const OTF2_EvtReaderCallbacks *callbacks, void *context,
                           struct error *error)
{
    uint64_t definition_count = 0;

    archive->events_path = archive_location_path(archive, location, "evt");
    if (!check_whole(archive->events_path, &archive->events_left, error) ||
        (archive->has_local_definitions &&
         !read_local_definitions(archive, location, &definition_count, error))) {
        return false;
    }
    archive->events = OTF2_Reader_GetEvtReader(archive->reader, location);

    /* libotf2 would look for mapping tables and clock offsets at every event. */
    bool ok =
        archive->events != NULL &&
        OTF2_EvtReader_ApplyMappingTables(archive->events, definition_count > 0) == OTF2_SUCCESS &&
        OTF2_EvtReader_ApplyClockOffsets(archive->events, definition_count > 0) == OTF2_SUCCESS &&
        OTF2_Reader_RegisterEvtCallbacks(archive->reader, archive->events, callbacks, context) ==
            OTF2_SUCCESS;
    return check(archive, ok, archive->events_path, error);
}

void archive_close_location(struct archive *archive)
{
    if (archive->events != NULL) {
        OTF2_Reader_CloseEvtReader(archive->reader, archive->events);
        archive->events = NULL;
    }
}

bool archive_read_events(struct archive *archive, uint64_t most, uint64_t *read,
                         struct error *error)
{
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalEvents(archive->reader, archive->events, most, read);

    if (*read > archive->events_left) {
        return FAIL(error, "%s: is damaged: its events repeat without end", archive->events_path);
    }
    archive->events_left -= *read;
    return check(archive, code == OTF2_SUCCESS || code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK,
                 archive->events_path, error);
}
