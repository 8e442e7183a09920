/* HPCToolkit databases since release 2022.10: meta.db, and the values of all threads in profile.db.
 *
 * Each thread's profile is a sparse block of its own, and so one unit of work. cct.db holds the
 * same values by context, and is not read.
 */
#include <inttypes.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"
#include "profile/formats/hpctoolkit/db_file.h"
#include "profile/formats/hpctoolkit/meta_db.h"
#include "profile/formats/registry.h"

static const char META_NAME[] = "meta.db";
static const char PROFILE_NAME[] = "profile.db";

/* The offsets of each structure's fields, and its size. */
enum {
    FILE_PROFILES = 0x18,
    FILE_TUPLES_SIZE = 0x20,
    FILE_TUPLES = 0x28,
    FILE_HEADER_SIZE = 0x30
};
enum {
    TABLE_ITEMS = 0x00,
    TABLE_COUNT = 0x08,
    TABLE_STRIDE = 0x0c,
    TABLE_HEADER_SIZE = 0x0d
};
enum {
    PROFILE_VALUE_COUNT = 0x00,
    PROFILE_VALUES = 0x08,
    PROFILE_INDEX_COUNT = 0x10,
    PROFILE_INDEX = 0x18,
    PROFILE_TUPLE = 0x20,
    PROFILE_FLAGS = 0x28,
    PROFILE_SIZE = 0x2c,
};
enum {
    VALUE_METRIC = 0x00,
    VALUE_REAL = 0x02,
    VALUE_SIZE = 0x0a
};
enum {
    INDEX_CONTEXT = 0x00,
    INDEX_FIRST_VALUE = 0x04,
    INDEX_SIZE = 0x0c
};
enum {
    TUPLE_IDS = 0x08,
    ID_KIND = 0x00,
    ID_LOGICAL = 0x04,
    ID_SIZE = 0x10
};

enum {
    IS_SUMMARY = 1,
    FIRST_GPU_THREAD = 500, /* as in the names of metric-db files */
};

struct thread_profile {
    struct db_array values;
    struct db_array index;
    uint64_t tuple;
    int32_t rank;
    int32_t thread;
};

/* One context's values begin at `first_value`, and end where the next one's begin. */
struct stretch {
    uint32_t context;
    uint64_t first_value;
};

struct stream_count {
    int32_t rank;
    int32_t count;
};

struct database {
    struct meta meta;
    struct db_file file;
    struct vector profiles;
    struct vector stretches;
};

static bool has_content(const struct candidate *candidate)
{
    return text_ends_with(candidate->name, ".db") &&
           text_starts_with(candidate->head, DB_SIGNATURE);
}

static uint64_t size_of(const struct thread_profile *profile)
{
    return profile->values.count * VALUE_SIZE + profile->index.count * INDEX_SIZE;
}

static struct thread_profile profile_at(struct db_file *file, uint64_t item)
{
    struct db_array values = {db_pointer(file, item + PROFILE_VALUES),
                              db_number(file, item + PROFILE_VALUE_COUNT, 8), VALUE_SIZE};
    struct db_array index = {db_pointer(file, item + PROFILE_INDEX),
                             db_number(file, item + PROFILE_INDEX_COUNT, 4), INDEX_SIZE};
    struct thread_profile profile = {.tuple = db_pointer(file, item + PROFILE_TUPLE)};

    profile.values = db_array(file, item + PROFILE_VALUE_COUNT, values, VALUE_SIZE);
    profile.index = db_array(file, item + PROFILE_INDEX_COUNT, index, INDEX_SIZE);
    return profile;
}

/* Lists all profiles but the summaries, whose metric ids mean something else. */
static bool list_profiles(struct db_file *file, struct vector *profiles, struct error *error)
{
    db_load(file, 0, FILE_HEADER_SIZE);
    uint64_t header = db_pointer(file, FILE_PROFILES);

    db_load(file, header, TABLE_HEADER_SIZE);
    struct db_array table = {db_pointer(file, header + TABLE_ITEMS),
                             db_number(file, header + TABLE_COUNT, 4),
                             db_number(file, header + TABLE_STRIDE, 1)};
    table = db_array(file, header, table, PROFILE_SIZE);

    uint64_t total_size = 0;
    db_load(file, table.offset, table.count * table.stride);
    for (uint64_t i = 1; i < table.count && !file->has_failed; i++) {
        uint64_t item = db_item(table, i);

        if ((db_number(file, item + PROFILE_FLAGS, 4) & IS_SUMMARY) == 0) {
            struct thread_profile profile = profile_at(file, item);
            vector_append(profiles, &profile, 1);
            total_size += size_of(&profile);
        }
        if (total_size > file->input.size) {
            db_fail(file, item, "the profiles overlap: together they are larger than the file");
        }
    }

    if (profiles->count == 0) {
        db_fail(file, header, "there is no profile of a thread");
    }
    return db_check(file, error);
}

static bool plan(struct planning *planning, struct error *error)
{
    const struct run *run = planning->run;
    const struct run_file *values = run_find_file(run, PROFILE_NAME);
    struct vector profiles = VECTOR_OF(struct thread_profile);
    struct db_file file;

    if (values == NULL || run_find_file(run, META_NAME) == NULL) {
        return FAIL(error, "%s: the database's %s is missing, or does not begin with '%s'",
                    run->path, values == NULL ? PROFILE_NAME : META_NAME, DB_SIGNATURE);
    }

    bool ok = db_open(&file, values->path, "prof", error) && list_profiles(&file, &profiles, error);
    for (size_t i = 0; ok && i < profiles.count; i++) {
        const struct thread_profile *profile = vector_at(&profiles, i);
        uint64_t begin = profile->values.offset;

        *(struct unit *)vector_push(planning->units) =
            (struct unit){.file = (size_t)(values - run->files),
                          .range = {begin, smaller(begin + size_of(profile), values->size)},
                          .weight = PROFILE_SIZE + size_of(profile),
                          .first = i};
    }
    db_close(&file);
    vector_free(&profiles);
    return ok;
}

/* Sets the profile's rank and thread. Returns whether it is a GPU stream. */
static bool read_tuple(struct database *database, struct thread_profile *profile)
{
    struct db_file *file = &database->file;
    uint64_t count = db_number(file, profile->tuple, 2);
    bool is_stream = false;

    /* A tuple has one id of a kind, and a byte numbers the kinds. */
    if (count > COUNT_OF(database->meta.id_kinds)) {
        db_fail(file, profile->tuple, "a thread cannot have %" PRIu64 " ids", count);
    }
    for (uint64_t i = 0; i < count && !file->has_failed; i++) {
        uint64_t id = profile->tuple + TUPLE_IDS + i * ID_SIZE;
        enum id_kind kind = database->meta.id_kinds[db_number(file, id + ID_KIND, 1)];
        uint64_t number = db_number(file, id + ID_LOGICAL, 4);

        is_stream |= kind == ID_GPU;
        if ((kind == ID_RANK || kind == ID_THREAD) && number > INT32_MAX) {
            db_fail(file, id + ID_LOGICAL, "%" PRIu64 " is too large for a rank or thread", number);
        } else if (kind == ID_RANK) {
            profile->rank = (int32_t)number;
        } else if (kind == ID_THREAD) {
            profile->thread = (int32_t)number;
        }
    }
    return is_stream;
}

static bool identify_threads(struct database *database, struct error *error)
{
    struct db_file *file = &database->file;
    struct map streams = MAP_OF(struct stream_count, int32_t);

    db_load(file, 0, FILE_HEADER_SIZE);
    uint64_t size = db_number(file, FILE_TUPLES_SIZE, 8);
    db_load(file, db_pointer(file, FILE_TUPLES), size);

    for (size_t i = 0; i < database->profiles.count; i++) {
        struct thread_profile *profile = vector_at(&database->profiles, i);

        if (read_tuple(database, profile)) {
            struct stream_count *earlier = map_enter(&streams, &profile->rank, NULL);
            profile->thread = FIRST_GPU_THREAD + earlier->count++;
        }
    }
    map_free(&streams);
    return db_check(file, error);
}

static bool open_run(struct reading *reading, struct error *error)
{
    struct database *database = allocate(1, sizeof *database);

    database->profiles = VECTOR_OF(struct thread_profile);
    database->stretches = VECTOR_OF(struct stretch);
    reading->shared = database;
    return meta_read(&database->meta, run_find_file(reading->run, META_NAME)->path,
                     reading->builder, error) &&
           db_open(&database->file, reading->path, "prof", error) &&
           list_profiles(&database->file, &database->profiles, error) &&
           identify_threads(database, error);
}

static void close_run(void *shared)
{
    struct database *database = shared;

    meta_free(&database->meta);
    db_close(&database->file);
    vector_free(&database->profiles);
    vector_free(&database->stretches);
    free(database);
}

/* Lists the profile's stretches, and one more that marks the end. */
static void read_index(struct database *database, const struct thread_profile *profile)
{
    struct db_file *file = &database->file;
    uint64_t earlier = 0;

    database->stretches.count = 0;
    db_load(file, profile->index.offset, profile->index.count * INDEX_SIZE);
    for (uint64_t i = 0; i < profile->index.count; i++) {
        uint64_t item = db_item(profile->index, i);
        struct stretch *stretch = vector_push(&database->stretches);

        stretch->context = (uint32_t)db_number(file, item + INDEX_CONTEXT, 4);
        stretch->first_value = db_number(file, item + INDEX_FIRST_VALUE, 8);
        if (stretch->first_value < earlier || stretch->first_value > profile->values.count) {
            db_fail(file, item + INDEX_FIRST_VALUE,
                    "value %" PRIu64 " is out of order, or not among the profile's %" PRIu64,
                    stretch->first_value, profile->values.count);
        }
        earlier = stretch->first_value;
    }
    vector_append(&database->stretches, &(struct stretch){0, profile->values.count}, 1);
}

static void add_stretch(struct database *database, struct builder *builder, struct db_array values,
                        const struct stretch *stretch)
{
    /* Context 0 is the total, and hpcprof also keeps values for contexts that it left out. */
    const struct meta_number *node = map_find(&database->meta.nodes, &stretch->context);

    for (uint64_t i = stretch[0].first_value; node != NULL && i < stretch[1].first_value; i++) {
        uint64_t item = db_item(values, i);
        uint32_t id = (uint32_t)db_number(&database->file, item + VALUE_METRIC, 2);
        const struct meta_number *metric = map_find(&database->meta.metrics, &id);

        if (metric != NULL) {
            builder_add_value(builder, node->number, metric->number,
                              db_real(&database->file, item + VALUE_REAL));
        }
    }
}

static bool read_unit(struct reading *reading, struct error *error)
{
    struct database *database = reading->shared;
    struct db_file *file = &database->file;

    if (reading->unit->first >= database->profiles.count) {
        return input_file_fail_shrunk(&file->input, error);
    }

    const struct thread_profile *profile = vector_at(&database->profiles, reading->unit->first);
    builder_select_thread(reading->builder, profile->rank, profile->thread);
    read_index(database, profile);
    db_load(file, profile->values.offset, profile->values.count * VALUE_SIZE);
    for (size_t i = 0; i < profile->index.count && !file->has_failed; i++) {
        add_stretch(database, reading->builder, profile->values,
                    vector_at(&database->stretches, i));
    }
    return db_check(file, error);
}

const struct format hpctoolkit4_format = {
    .name = "hpctoolkit4",
    .has_content = has_content,
    .grouping = RUN_PER_DIRECTORY,
    .index_name = META_NAME,
    .plan = plan,
    .open_run = open_run,
    .close_run = close_run,
    .read = read_unit,
};
