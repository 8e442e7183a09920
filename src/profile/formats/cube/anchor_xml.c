#include "profile/formats/cube/anchor_xml.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "syntax/xml.h"

enum {
    LARGEST_NUMBER = 1 << 30,
    MOST_LOCATIONS = 1 << 22,
    MOST_CNODES = 1 << 24,
    LONGEST_TEXT = 1 << 24,
    UNKNOWN = -1,
};

enum element_kind {
    ELEMENT_OTHER,
    ELEMENT_CUBE,
    ELEMENT_METRIC,
    ELEMENT_REGION,
    ELEMENT_CNODE,
    ELEMENT_GROUP,
    ELEMENT_LOCATION,
};

struct open_element {
    enum element_kind kind;
    size_t index; /* among the definitions of its kind */
    int32_t rank; /* of a group */
};

struct parser {
    struct anchor *anchor;
    struct vector open;       /* of struct open_element; the first stands for the document */
    struct vector text;       /* since the last start tag */
    struct vector parameters; /* of the last cnode, until it has a child or ends */
    struct string_set metric_names;
    struct error *error;
};

/* Each may describe the element in `opened`. */
typedef bool opener(struct parser *parser, const struct xml_element *element,
                    struct open_element *opened);

static const struct open_element *innermost(const struct parser *parser)
{
    return vector_last(&parser->open);
}

static bool parse_number(const char *text, int32_t *number)
{
    char *end = NULL;
    long long value = strtoll(text, &end, 10);

    *number = (int32_t)(value >= 0 && value <= LARGEST_NUMBER ? value : UNKNOWN);
    return end > text && *end == '\0' && *number != UNKNOWN;
}

static bool read_number(struct parser *parser, const char *what, const char *text, int32_t *number)
{
    return parse_number(text, number) ||
           FAIL(parser->error, "the %s '%.40s' is not a number from 0 to %d", what, text,
                LARGEST_NUMBER);
}

static bool read_id(struct parser *parser, const struct xml_element *element, const char *name,
                    int32_t *id)
{
    return read_number(parser, name, xml_attribute(element, name, ""), id);
}

static const char *keep_attribute(struct parser *parser, const struct xml_element *element,
                                  const char *name, const char *fallback)
{
    return arena_duplicate(&parser->anchor->texts, xml_attribute(element, name, fallback));
}

/* The new entry for the element's id, or NULL on failure. */
static void *define(struct parser *parser, const struct xml_element *element, struct map *map)
{
    int32_t id = 0;
    bool is_new = false;

    if (!read_id(parser, element, "id", &id)) {
        return NULL;
    }

    void *entry = map_enter(map, &id, &is_new);
    if (!is_new) {
        error_set(parser->error, "%s %" PRId32 " is defined twice", element->tag, id);
    }
    return is_new ? entry : NULL;
}

static bool open_cube(struct parser *parser, const struct xml_element *element,
                      struct open_element *opened)
{
    const char *version = xml_attribute(element, "version", "");

    opened->kind = ELEMENT_CUBE;
    return text_starts_with(version, "4.") ||
           FAIL(parser->error, "the version is '%.40s', and only Cube 4 is read", version);
}

static bool open_attribute(struct parser *parser, const struct xml_element *element,
                           struct open_element *opened)
{
    (void)opened;
    if (innermost(parser)->kind == ELEMENT_CUBE) {
        struct cube_attribute *attribute = vector_push(&parser->anchor->attributes);
        attribute->key = keep_attribute(parser, element, "key", "");
        attribute->value = keep_attribute(parser, element, "value", "");
    }
    return true;
}

static bool open_metric(struct parser *parser, const struct xml_element *element,
                        struct open_element *opened)
{
    struct cube_metric *metric = define(parser, element, &parser->anchor->metrics);

    if (metric == NULL) {
        return false;
    }
    metric->type = keep_attribute(parser, element, "type", "EXCLUSIVE");
    metric->is_hidden = strcmp(xml_attribute(element, "viztype", ""), "GHOST") == 0;
    metric->name = metric->value_type = metric->unit = "";
    opened->kind = ELEMENT_METRIC;
    opened->index = map_index_of(&parser->anchor->metrics, metric);
    return true;
}

static bool open_region(struct parser *parser, const struct xml_element *element,
                        struct open_element *opened)
{
    struct cube_region *region = define(parser, element, &parser->anchor->regions);

    if (region == NULL) {
        return false;
    }
    if (!parse_number(xml_attribute(element, "begin", ""), &region->line)) {
        region->line = 0;
    }
    region->file = keep_attribute(parser, element, "mod", "");
    region->name = region->paradigm = region->role = "";
    opened->kind = ELEMENT_REGION;
    opened->index = map_index_of(&parser->anchor->regions, region);
    return true;
}

static void end_parameters(struct parser *parser)
{
    if (parser->parameters.count > 0) {
        struct cnode *cnode = vector_last(&parser->anchor->cnodes);
        cnode->parameters =
            arena_duplicate(&parser->anchor->texts, text_string(&parser->parameters));
        parser->parameters.count = 0;
    }
}

static bool open_cnode(struct parser *parser, const struct xml_element *element,
                       struct open_element *opened)
{
    struct anchor *anchor = parser->anchor;
    const struct open_element *outer = innermost(parser);
    int32_t callee = 0;

    if (!read_id(parser, element, "calleeId", &callee)) {
        return false;
    }

    const struct cube_region *region = map_find(&anchor->regions, &callee);
    if (region == NULL) {
        return FAIL(parser->error, "region %" PRId32 " is called, but not defined", callee);
    }
    if (anchor->cnodes.count == MOST_CNODES) {
        return FAIL(parser->error, "there are more than %d call paths, the limit", MOST_CNODES);
    }

    end_parameters(parser);
    opened->kind = ELEMENT_CNODE;
    opened->index = anchor->cnodes.count;
    *(struct cnode *)vector_push(&anchor->cnodes) =
        (struct cnode){outer->kind == ELEMENT_CNODE ? (int32_t)outer->index : NO_CNODE,
                       (uint32_t)map_index_of(&anchor->regions, region), ""};
    return true;
}

static bool open_parameter(struct parser *parser, const struct xml_element *element,
                           struct open_element *opened)
{
    const struct open_element *outer = innermost(parser);

    (void)opened;
    if (outer->kind != ELEMENT_CNODE || outer->index + 1 != parser->anchor->cnodes.count) {
        return FAIL(parser->error, "a parameter is not at the start of a cnode");
    }
    text_printf(&parser->parameters, "%s%s=%s", parser->parameters.count > 0 ? ", " : "",
                xml_attribute(element, "parkey", ""), xml_attribute(element, "parvalue", ""));
    return true;
}

static bool open_group(struct parser *parser, const struct xml_element *element,
                       struct open_element *opened)
{
    (void)parser;
    (void)element;
    *opened = (struct open_element){.kind = ELEMENT_GROUP, .rank = UNKNOWN};
    return true;
}

static bool open_location(struct parser *parser, const struct xml_element *element,
                          struct open_element *opened)
{
    struct vector *locations = &parser->anchor->locations;
    const struct open_element *group = innermost(parser);

    if (group->kind != ELEMENT_GROUP || group->rank == UNKNOWN) {
        return FAIL(parser->error, "a location is not in a group that has a rank");
    }
    if (locations->count == MOST_LOCATIONS) {
        return FAIL(parser->error, "there are more than %d locations, the limit", MOST_LOCATIONS);
    }
    opened->kind = ELEMENT_LOCATION;
    opened->index = locations->count;

    struct cube_location *location = vector_push(locations);
    *location = (struct cube_location){.rank = group->rank, .thread = UNKNOWN, .is_cpu = true};
    return read_id(parser, element, "Id", &location->id);
}

static bool on_open(void *context, const struct xml_element *element)
{
    /* In early files, groups and locations were processes and threads. */
    static const struct {
        const char *tag;
        opener *open;
    } openers[] = {
        {"cnode", open_cnode},         {"location", open_location}, {"thread", open_location},
        {"locationgroup", open_group}, {"process", open_group},     {"region", open_region},
        {"parameter", open_parameter}, {"metric", open_metric},     {"attr", open_attribute},
        {"cube", open_cube},
    };
    struct parser *parser = context;
    struct open_element opened = {.kind = ELEMENT_OTHER};
    bool ok = true;

    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        if (strcmp(element->tag, openers[i].tag) == 0) {
            ok = openers[i].open(parser, element, &opened);
            break;
        }
    }
    vector_append(&parser->open, &opened, 1);
    parser->text.count = 0;
    return ok;
}

static bool on_text(void *context, const char *text, size_t length)
{
    struct parser *parser = context;

    vector_append(&parser->text, text, length);
    return parser->text.count <= LONGEST_TEXT ||
           FAIL(parser->error, "a text has more than %d bytes, the limit", LONGEST_TEXT);
}

static const char *text_of(struct parser *parser)
{
    return text_trim(text_string(&parser->text));
}

/* Keeps the text of the element that ends, if that has the wanted tag. */
static void keep_text(struct parser *parser, const char *tag, const char *wanted,
                      const char **field)
{
    if (strcmp(tag, wanted) == 0) {
        *field = arena_duplicate(&parser->anchor->texts, text_of(parser));
    }
}

/* A child of `owner` ends, and its text may be one of the owner's fields. */
static bool set_field(struct parser *parser, struct open_element *owner, const char *tag)
{
    struct anchor *anchor = parser->anchor;

    if (owner->kind == ELEMENT_METRIC) {
        struct cube_metric *metric = vector_at(&anchor->metrics.entries, owner->index);
        keep_text(parser, tag, "uniq_name", &metric->name);
        keep_text(parser, tag, "dtype", &metric->value_type);
        keep_text(parser, tag, "uom", &metric->unit);
    } else if (owner->kind == ELEMENT_REGION) {
        struct cube_region *region = vector_at(&anchor->regions.entries, owner->index);
        keep_text(parser, tag, "name", &region->name);
        keep_text(parser, tag, "paradigm", &region->paradigm);
        keep_text(parser, tag, "role", &region->role);
    } else if (owner->kind == ELEMENT_GROUP && strcmp(tag, "rank") == 0) {
        return read_number(parser, tag, text_of(parser), &owner->rank);
    } else if (owner->kind == ELEMENT_LOCATION) {
        struct cube_location *location = vector_at(&anchor->locations, owner->index);
        if (strcmp(tag, "rank") == 0) {
            return read_number(parser, tag, text_of(parser), &location->thread);
        }
        if (strcmp(tag, "type") == 0) {
            location->is_cpu = strcmp(text_of(parser), "thread") == 0;
        }
    }
    return true;
}

/* Two metrics of one name would be summed. */
static bool close_metric(struct parser *parser, const struct cube_metric *metric)
{
    uint32_t known_count = parser->metric_names.count;

    if (metric->name[0] == '\0') {
        return FAIL(parser->error, "metric %" PRId32 " has no name", metric->id);
    }
    return string_set_intern(&parser->metric_names, metric->name, strlen(metric->name)) ==
               known_count ||
           FAIL(parser->error, "two metrics have the name '%s'", metric->name);
}

static bool on_close(void *context, const char *tag)
{
    struct parser *parser = context;
    struct anchor *anchor = parser->anchor;
    struct open_element closed = *innermost(parser);
    bool ok = true;

    parser->open.count--;
    if (closed.kind == ELEMENT_OTHER) {
        ok = set_field(parser, vector_last(&parser->open), tag);
    } else if (closed.kind == ELEMENT_METRIC) {
        ok = close_metric(parser, vector_at(&anchor->metrics.entries, closed.index));
    } else if (closed.kind == ELEMENT_CNODE) {
        end_parameters(parser);
    } else if (closed.kind == ELEMENT_LOCATION) {
        const struct cube_location *location = vector_at(&anchor->locations, closed.index);
        ok = location->thread != UNKNOWN || FAIL(parser->error, "a location has no rank");
    }
    parser->text.count = 0;
    return ok;
}

static bool check_whole(struct anchor *anchor, const char *name, struct error *error)
{
    if (anchor->cnodes.count == 0 || anchor->locations.count == 0) {
        return FAIL(error, "%s: defines no %s", name,
                    anchor->cnodes.count == 0 ? "call path" : "location");
    }
    return locations_arrange(&anchor->locations, error) || FAIL(error, "%s: %s", name, error->text);
}

bool anchor_read(struct anchor *anchor, const struct tar *tar, struct error *error)
{
    const struct byte_range *member = tar_find(tar, ANCHOR_NAME);

    if (member == NULL) {
        return FAIL(error, "%s: the archive has no %s: it is unfinished, or no Cube profile",
                    tar->file.path, ANCHOR_NAME);
    }

    struct parser parser = {
        .anchor = anchor,
        .open = VECTOR_OF(struct open_element),
        .text = VECTOR_OF(char),
        .parameters = VECTOR_OF(char),
        .error = error,
    };
    struct xml_visitor visitor = {on_open, on_close, &parser, on_text};
    char *name = format_text("%s: %s", tar->file.path, ANCHOR_NAME);
    struct source *source = source_open_part(tar->file.path, *member, error);

    vector_push(&parser.open);
    bool ok = source != NULL && xml_read_source(source, name, visitor, error) &&
              check_whole(anchor, name, error);

    source_close(source);
    free(name);
    string_set_free(&parser.metric_names);
    vector_free(&parser.parameters);
    vector_free(&parser.text);
    vector_free(&parser.open);
    return ok;
}
