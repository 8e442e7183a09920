#include "trace/formats/otf2/definitions.h"

#include "base/memory.h"
#include "base/text.h"

struct string_definition {
    uint32_t id;
    const char *text;
};

struct definitions definitions_make(void)
{
    return (struct definitions){
        .strings = MAP_OF(struct string_definition, uint32_t),
        .nodes = MAP_OF(struct node_definition, uint32_t),
        .location_groups = MAP_OF(struct location_group_definition, uint32_t),
        .locations = MAP_OF(struct location_definition, uint64_t),
        .regions = MAP_OF(struct region_definition, uint32_t),
        .contexts = MAP_OF(struct context_definition, uint32_t),
        .groups = MAP_OF(struct group_definition, uint32_t),
        .communicators = MAP_OF(struct communicator_definition, uint32_t),
        .metrics = MAP_OF(struct metric_definition, uint32_t),
        .metric_classes = MAP_OF(struct metric_class_definition, uint32_t),
        .members = VECTOR_OF(uint64_t),
    };
}

void definitions_free(struct definitions *definitions)
{
    map_free(&definitions->strings);
    map_free(&definitions->nodes);
    map_free(&definitions->location_groups);
    map_free(&definitions->locations);
    map_free(&definitions->regions);
    map_free(&definitions->contexts);
    map_free(&definitions->groups);
    map_free(&definitions->communicators);
    map_free(&definitions->metrics);
    map_free(&definitions->metric_classes);
    vector_free(&definitions->members);
    arena_free(&definitions->texts);
}

const char *definitions_string(const struct definitions *definitions, uint32_t id)
{
    const struct string_definition *string = map_find(&definitions->strings, &id);

    return string != NULL ? string->text : "";
}

static OTF2_CallbackCode take_clock(void *context, uint64_t resolution, uint64_t offset,
                                    uint64_t length, uint64_t date)
{
    struct definitions *all = context;

    all->ticks_per_second = resolution;
    all->tick_length = ((uint128)NANOSECONDS_PER_SECOND << 64) / larger(resolution, 1);
    all->most_ticks = resolution <= INT64_MAX
                          ? saturating_multiply(resolution, INT64_MAX / NANOSECONDS_PER_SECOND)
                          : 0;
    all->first_tick = offset;
    all->length = length;
    all->date = date;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_string(void *context, OTF2_StringRef id, const char *text)
{
    struct definitions *all = context;

    *(struct string_definition *)map_enter(&all->strings, &id, NULL) =
        (struct string_definition){id, arena_duplicate(&all->texts, text)};
    all->is_from_eztrace |= text_starts_with(text, EZTRACE_REGION);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_node(void *context, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                   OTF2_StringRef class_name, OTF2_SystemTreeNodeRef parent)
{
    struct definitions *all = context;

    (void)class_name;
    (void)parent;
    *(struct node_definition *)map_enter(&all->nodes, &id, NULL) =
        (struct node_definition){id, name};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_location_group(void *context, OTF2_LocationGroupRef id,
                                             OTF2_StringRef name, OTF2_LocationGroupType type,
                                             OTF2_SystemTreeNodeRef node,
                                             OTF2_LocationGroupRef creator)
{
    struct definitions *all = context;
    bool is_context =
        type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR && creator != OTF2_UNDEFINED_LOCATION_GROUP;

    (void)name;
    *(struct location_group_definition *)map_enter(&all->location_groups, &id, NULL) =
        (struct location_group_definition){id, node, is_context ? creator : id};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_location(void *context, OTF2_LocationRef id, OTF2_StringRef name,
                                       OTF2_LocationType type, uint64_t event_count,
                                       OTF2_LocationGroupRef group)
{
    struct definitions *all = context;

    (void)event_count;
    *(struct location_definition *)map_enter(&all->locations, &id, NULL) =
        (struct location_definition){id, name, group, type};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_region(void *context, OTF2_RegionRef id, OTF2_StringRef name,
                                     OTF2_StringRef canonical_name, OTF2_StringRef description,
                                     OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                     OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                     uint32_t last_line)
{
    struct definitions *all = context;

    (void)canonical_name;
    (void)description;
    (void)flags;
    (void)last_line;
    *(struct region_definition *)map_enter(&all->regions, &id, NULL) =
        (struct region_definition){id, name, file, line, role, paradigm};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_context(void *context, OTF2_CallingContextRef id,
                                      OTF2_RegionRef region, OTF2_SourceCodeLocationRef source,
                                      OTF2_CallingContextRef parent)
{
    struct definitions *all = context;

    (void)source;
    (void)parent;
    *(struct context_definition *)map_enter(&all->contexts, &id, NULL) =
        (struct context_definition){id, region};
    return OTF2_CALLBACK_SUCCESS;
}

/* EZTrace gives the world's locations and its ranks under one id. */
static OTF2_CallbackCode take_group(void *context, OTF2_GroupRef id, OTF2_StringRef name,
                                    OTF2_GroupType type, OTF2_Paradigm paradigm,
                                    OTF2_GroupFlag flags, uint32_t count, const uint64_t *members)
{
    struct definitions *all = context;
    struct member_list list = {all->members.count, count};

    (void)name;
    if (paradigm != OTF2_PARADIGM_MPI) {
        return OTF2_CALLBACK_SUCCESS;
    }
    vector_append(&all->members, members, count);
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        all->world = list;
    } else {
        *(struct group_definition *)map_enter(&all->groups, &id, NULL) =
            (struct group_definition){id, type == OTF2_GROUP_TYPE_COMM_SELF,
                                      (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0, list};
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_intercommunicator(void *context, OTF2_CommRef id, OTF2_StringRef name,
                                                OTF2_GroupRef group, OTF2_GroupRef other_group,
                                                OTF2_CommRef common, OTF2_CommFlag flags)
{
    struct definitions *all = context;

    (void)name;
    (void)common;
    (void)flags;
    *(struct communicator_definition *)map_enter(&all->communicators, &id, NULL) =
        (struct communicator_definition){id, {group, other_group}};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_communicator(void *context, OTF2_CommRef id, OTF2_StringRef name,
                                           OTF2_GroupRef group, OTF2_CommRef parent,
                                           OTF2_CommFlag flags)
{
    return take_intercommunicator(context, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode take_metric(void *context, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                     OTF2_StringRef description, OTF2_MetricType type,
                                     OTF2_MetricMode mode, OTF2_Type value_type, OTF2_Base base,
                                     int64_t exponent, OTF2_StringRef unit)
{
    struct definitions *all = context;

    (void)description;
    (void)type;
    (void)base;
    (void)exponent;
    (void)unit;
    *(struct metric_definition *)map_enter(&all->metrics, &id, NULL) = (struct metric_definition){
        id, name, mode == OTF2_METRIC_ACCUMULATED_START && value_type != OTF2_TYPE_DOUBLE};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode take_metric_class(void *context, OTF2_MetricRef id, uint8_t count,
                                           const OTF2_MetricMemberRef *metrics,
                                           OTF2_MetricOccurrence occurrence,
                                           OTF2_RecorderKind recorder)
{
    struct definitions *all = context;

    (void)occurrence;
    (void)recorder;
    *(struct metric_class_definition *)map_enter(&all->metric_classes, &id, NULL) =
        (struct metric_class_definition){id, {all->members.count, count}};
    for (size_t i = 0; i < count; i++) {
        vector_append(&all->members, &(uint64_t){metrics[i]}, 1);
    }
    return OTF2_CALLBACK_SUCCESS;
}

bool definitions_read(struct definitions *definitions, struct archive *archive, struct error *error)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();

    if (callbacks == NULL) {
        out_of_memory();
    }
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, take_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, take_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, take_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, take_location_group);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, take_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, take_region);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, take_context);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, take_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, take_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, take_intercommunicator);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, take_metric);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, take_metric_class);

    bool ok = archive_read_definitions(archive, callbacks, definitions, error);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return ok && (definitions->ticks_per_second > 0 ||
                  FAIL(error, "%s: does not say how long a tick of its clock is",
                       archive_definitions_path(archive)));
}
