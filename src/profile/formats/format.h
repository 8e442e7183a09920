/* A profile format: one `struct format` in one file, and one line in registry.c.
 *
 * The pipeline takes a format through four steps. Only `name`, one way to recognise, and `read`
 * are required.
 *
 *   recognise  each file found, by its name or its first bytes      (any worker)
 *   group      the files into runs                                  (by `grouping`)
 *   plan       each run as units of work with weights               (worker 0)
 *   read       each unit into a builder (profile/tree/builder.h)         (the unit's worker)
 *
 * A worker reads consecutive units, in order. Readers know no MPI and no HDF5:
 * profile/formats/reader.h runs one alone, for a test or a fuzzer.
 *
 * An error names its file and place, as "PATH:LINE: cause" or "PATH: byte N: cause". The pipeline
 * refuses a unit whose file is empty, picks the earliest error, and carries out --skip-bad-files by
 * starting again without the bad files.
 */
#ifndef SHARDPROF_PROFILE_FORMATS_FORMAT_H
#define SHARDPROF_PROFILE_FORMATS_FORMAT_H

#include "base/packing.h"
#include "base/patterns.h"
#include "input/file.h"
#include "profile/tree/builder.h"

enum {
    HEAD_SIZE = 1 << 12, /* bytes by which a file is recognised */
    UNIT_SIZE = 1 << 20, /* large files are cut into ranges of about this */
};

/* Of the warning "missing_rank", which the pipeline gives for a gap in a run's ranks. */
#define MISSING_RANK_MESSAGE "a rank is missing, so the sums and the imbalance leave it out"

/* Recognising */

struct candidate {
    const char *path;
    const char *name; /* the last part of the path, without any ".gz" */
    const char *head; /* up to HEAD_SIZE bytes and a NUL: inflated, with no byte-order mark */
    size_t head_size; /* less than HEAD_SIZE - 3 only if that is the whole file */
};

enum grouping {
    RUN_PER_FILE,
    RUN_PER_DIRECTORY, /* the format's files in one directory */
    RUN_PER_ARGUMENT,  /* those at any depth under one argument; files named singly, by directory */
};

/* Planning */

struct run_file {
    const char *path;
    const char *name; /* as in struct candidate */
    uint64_t size;    /* stored bytes */
};

struct run {
    int32_t number;
    const char *path;             /* the file, directory or argument */
    const struct run_file *files; /* in byte order of their paths; at least one */
    size_t file_count;
};

/* Plain data, because it travels between workers. */
struct unit {
    size_t file;             /* among the run's files */
    struct byte_range range; /* of its stored bytes: for the reader, and for /provenance */
    uint64_t weight;         /* the cost of reading it, in bytes; 0 for the range's length */
    int32_t rank;            /* where values go unless the reader selects another thread */
    int32_t thread;
    uint64_t first; /* these two are the format's own: records, say */
    uint64_t count;
};

/* A run's units, in the order that counts as input order. Files with no unit are side files. */
struct planning {
    const struct run *run;
    const struct format_options *options;
    struct vector *units;           /* of struct unit: append here, or through the calls below */
    const struct run_file *culprit; /* on failure: the bad file, or NULL if the whole run is bad */
};

/* The run's file of that name, or NULL. */
const struct run_file *run_find_file(const struct run *run, const char *name);

/* These add a file's units. `like` gives their file, rank and thread. */

/* One unit for all of it. */
void plan_whole(struct planning *planning, struct unit like);

/* Ranges of a text whose lines stand alone, to be read through profile/formats/unit_lines.h. */
MUST_CHECK bool plan_lines(struct planning *planning, struct unit like, struct error *error);

/* Ranges that tile the file, of which the first also holds the header. Each has `count` whole
 * records from number `first`. There is always one, so that its reader can check the header and
 * the size. Opens nothing. `record_size` is not 0.
 */
void plan_records(struct planning *planning, struct unit like, uint64_t header_size,
                  uint64_t record_size);

/* Reading */

enum merge_by {
    MERGE_BY_SUM,
    MERGE_BY_MIN,
    MERGE_BY_MAX,
};

/* The flags that a reader may need. */
struct format_options {
    struct patterns excluded_regions; /* --exclude-region */
    int merge_by;                     /* an enum merge_by */
    double divide_by;                 /* above 0. The pipeline divides values, but no other rows. */
    const void *own;                  /* from the format's create_options, or NULL */
};

struct reading {
    struct builder *builder;
    const struct format_options *options;
    const struct run *run;
    const struct unit *unit;
    const struct run_file *file; /* the unit's */
    const char *path;            /* the same file's */
    bool is_first;               /* of the run's units: the one to add its metadata */
    void *state;                 /* from create_state */
    void *shared;                /* from open_run */

    /* Set this and fail, if the file only looked like the format. It is then offered to the next
     * format that recognises it, or else passed over. The error is shown if the user named the
     * file and no format is left.
     */
    bool is_foreign;
};

struct format {
    const char *name; /* for --format and /runs */

    /* Recognising, in this order; among formats, in the order of the registry.
     *
     * has_name     sees no head, and a file that it claims is not opened.
     * has_content  should be quick and strict.
     * extensions   claim what no format has claimed, so that a damaged "x.cali" is reported and
     *              not passed over. The list ends with NULL. Leave out shared ones, like ".json".
     *
     * An empty file goes with recognised files of the same directory and extension. --format
     * gives the format every file that the user names, and hides the other formats.
     */
    bool (*has_name)(const struct candidate *candidate);
    bool (*has_content)(const struct candidate *candidate);
    const char *const *extensions;
    bool is_archive; /* its files are tar or zip files, which the user is not told to unpack */

    /* Grouping. */
    enum grouping grouping;
    const char *part_prefix; /* "MULTI__": such a directory's files go with its parent's run */
    const char *index_name;  /* "meta.db": naming this file stands for naming its directory */

    /* Without this, each file is one unit, of rank 0 and thread 0. It runs on one worker, so leave
     * what can wait to `read`, and open only large files. A run with no unit is passed over.
     */
    bool (*plan)(struct planning *planning, struct error *error);

    /* What a worker keeps from run to run: buffers, caches of the builder's numbers, sums. */
    void *(*create_state)(void);
    void (*destroy_state)(void *state);

    /* What the units of a run share, such as a parsed experiment.xml. Every worker that has a unit
     * of the run opens it once, and sets reading->shared. It may use the builder, but adds no
     * values; its rows, metadata and warnings count on one worker only. If it fails, the whole
     * run is bad. close_run follows in either case, if `shared` is not NULL.
     */
    bool (*open_run)(struct reading *reading, struct error *error);
    void (*close_run)(void *shared);

    bool (*read)(struct reading *reading, struct error *error);

    /* A last step over all of the format's runs. Every worker that read a unit packs its state
     * (base/packing.h), and worker 0 merges all of them, laid end to end in input order. It may add
     * rows to tables that `read` leaves alone. Sums must not depend on how units were shared: keep
     * them in integers.
     */
    void (*pack_state)(void *state, struct vector *bytes);
    bool (*merge_states)(struct unpacker states, const struct format_options *options,
                         struct builder *builder, struct error *error);

    /* Flags of its own, which fill the struct that create_options makes. Giving one is a usage
     * error unless an input has this format.
     */
    const char *flags_title;
    const struct flag *flags;
    void *(*create_options)(void);
    void (*destroy_options)(void *options);

    /* The file that one of those flags has read, or NULL. The output must not replace it. */
    const char *(*file_of_options)(const void *options);
};

#endif
