/* Takes one format through its units, as profile/formats/format.h promises. Nothing here needs MPI.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_READER_H
#define SHARDPROF_PROFILE_FORMATS_READER_H

#include "base/arena.h"
#include "profile/formats/format.h"

struct reader {
    const struct format *format;
    const struct format_options *options;
    struct builder *builder;
    void *state; /* made for the first unit */
    const struct run *open_run;
    void *shared;
};

enum unit_status {
    UNIT_READ,
    UNIT_BAD_FILE,
    UNIT_BAD_RUN,
    UNIT_FOREIGN,
};

/* `path` is borrowed. The name points into it, or else into the arena. */
struct run_file run_file_make(const char *path, uint64_t size, struct arena *arena);

/* Appends the run's units, by the format's plan or the default one. */
MUST_CHECK bool format_plan(const struct format *format, struct planning *planning,
                            struct error *error);

/* All three are borrowed. */
struct reader reader_make(const struct format *format, const struct format_options *options,
                          struct builder *builder);
void reader_free(struct reader *reader);

/* `order` is the unit's place in the whole input. Any status but the first comes with an error. */
MUST_CHECK enum unit_status reader_read(struct reader *reader, const struct run *run,
                                        const struct unit *unit, uint64_t order, bool is_first,
                                        struct error *error);

/* Plans and reads these files as run 0, for a test or a fuzzer. The first path is also the run's.
 */
MUST_CHECK bool reader_read_alone(struct reader *reader, const char *const *paths, size_t count,
                                  struct error *error);

#endif
