#include "trace/formats/otf2/threads.h"

#include <inttypes.h>
#include <stdlib.h>

/* Puts the location groups in the order of their ranks. */
struct group_order {
    uint32_t group;
    uint64_t order;
};

struct ordered_location {
    uint64_t order; /* of its process */
    bool is_stream;
    uint64_t location;
};

static const struct location_definition *find_location(const struct definitions *definitions,
                                                       uint64_t id)
{
    return map_find(&definitions->locations, &id);
}

static bool order_world(const struct definitions *definitions, struct map *orders,
                        struct error *error)
{
    for (size_t rank = 0; rank < definitions->world.count; rank++) {
        const struct location_definition *location =
            find_location(definitions, definitions_member(definitions, definitions->world, rank));
        bool is_new = false;

        if (location == NULL || location->type != OTF2_LOCATION_TYPE_CPU_THREAD) {
            return FAIL(error, "MPI rank %zu has no thread", rank);
        }
        ((struct group_order *)map_enter(orders, &location->group, &is_new))->order = rank;
        if (!is_new) {
            return FAIL(error, "MPI rank %zu shares its process with another", rank);
        }
    }
    return true;
}

static int compare_locations(const void *left, const void *right)
{
    const struct ordered_location *a = left;
    const struct ordered_location *b = right;

    if (a->order != b->order) {
        return THREE_WAY(a->order, b->order);
    }
    return a->is_stream != b->is_stream ? THREE_WAY(a->is_stream, b->is_stream)
                                        : THREE_WAY(a->location, b->location);
}

static uint32_t process_of(const struct definitions *definitions,
                           const struct location_definition *location)
{
    const struct location_group_definition *group =
        map_find(&definitions->location_groups, &location->group);

    return group != NULL ? group->process : location->group;
}

static struct vector sort_locations(const struct definitions *definitions, const struct map *orders)
{
    const struct location_definition *locations = definitions->locations.entries.items;
    struct vector sorted = VECTOR_OF(struct ordered_location);

    for (size_t i = 0; i < definitions->locations.entries.count; i++) {
        uint32_t process = process_of(definitions, &locations[i]);
        const struct group_order *in_world = map_find(orders, &process);
        uint64_t order = in_world != NULL ? in_world->order : definitions->world.count + process;
        bool is_stream = locations[i].type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM;

        if (is_stream || locations[i].type == OTF2_LOCATION_TYPE_CPU_THREAD) {
            vector_append(&sorted, &(struct ordered_location){order, is_stream, locations[i].id},
                          1);
        }
    }
    vector_sort(&sorted, compare_locations);
    return sorted;
}

bool threads_list(const struct definitions *definitions, struct vector *threads,
                  struct error *error)
{
    struct map orders = MAP_OF(struct group_order, uint32_t);
    bool ok = order_world(definitions, &orders, error);
    struct vector sorted = sort_locations(definitions, &orders);
    const struct ordered_location *locations = sorted.items;
    struct archive_thread thread = {0};

    for (size_t i = 0; i < sorted.count; i++) {
        bool begins_rank = i > 0 && locations[i].order != locations[i - 1].order;

        thread.location = locations[i].location;
        thread.is_stream = locations[i].is_stream;
        thread.rank += begins_rank;
        thread.thread = i == 0 || begins_rank ? 0 : thread.thread + 1;
        vector_append(threads, &thread, 1);
    }
    vector_free(&sorted);
    map_free(&orders);
    return ok && (threads->count > 0 || FAIL(error, "defines no thread")) &&
           (threads->count <= MOST_THREADS ||
            FAIL(error, "defines more than %d threads, which is the limit", MOST_THREADS));
}

/* Nodes are numbered from 1, as they first appear. 0 if it is not known. */
static uint32_t number_node(const struct definitions *definitions, uint32_t group_id,
                            struct map *numbers, struct names *names)
{
    const struct location_group_definition *group =
        map_find(&definitions->location_groups, &group_id);
    const struct node_definition *node =
        group != NULL ? map_find(&definitions->nodes, &group->node) : NULL;
    bool is_new = false;

    /* EZTrace has one node, which is named after the program. */
    if (node == NULL || definitions->is_from_eztrace) {
        return 0;
    }

    const uint32_t *entry = map_enter(numbers, &node->id, &is_new);
    if (is_new) {
        names_add(names, &names->nodes, definitions_string(definitions, node->name));
    }
    return (uint32_t)map_index_of(numbers, entry) + 1;
}

static void describe_clock(const struct definitions *definitions, struct trace_header *header)
{
    header->unit_name = "ns";
    header->unit_ns = 1;
    header->end_ns = smaller(definitions_nanoseconds(definitions, definitions->length), INT64_MAX);
    if (definitions->date != OTF2_UNDEFINED_TIMESTAMP) {
        header_set_date(header, definitions->date);
    }
}

/* Score-P names a stream "CUDA[DEVICE:STREAM]", or the like for HIP. */
static int32_t device_of(const char *name)
{
    const char *bracket = name != NULL ? strchr(name, '[') : NULL;

    return bracket != NULL ? (int32_t)smaller(strtoull(bracket + 1, NULL, 10), INT32_MAX) : 0;
}

void threads_describe(const struct definitions *definitions, const struct vector *threads,
                      struct trace *trace)
{
    const struct archive_thread *all = threads->items;
    struct map node_numbers = MAP_OF(uint32_t, uint32_t);

    for (size_t i = 0; i < threads->count; i++) {
        const struct location_definition *location = find_location(definitions, all[i].location);

        names_add(&trace->names, &trace->names.threads,
                  definitions_string(definitions, location->name));
        if (i + 1 == threads->count || all[i + 1].rank != all[i].rank) {
            header_add_rank(&trace->header, all[i].thread + 1,
                            number_node(definitions, process_of(definitions, location),
                                        &node_numbers, &trace->names));
        }
    }
    header_end_application(&trace->header);
    for (uint32_t i = 0; i < threads->count; i++) {
        if (all[i].is_stream) {
            int32_t device = device_of(names_at(&trace->names.threads, i));
            header_set_role(&trace->header, i, (struct thread_role){THREAD_STREAM, device});
        }
    }
    trace->header.node_count = node_numbers.entries.count;
    describe_clock(definitions, &trace->header);
    map_free(&node_numbers);
}
