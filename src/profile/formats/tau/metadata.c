#include "profile/formats/tau/metadata.h"

#include <expat.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    METADATA_LINE = 2
};

/* <attribute><name>KEY</name><value>TEXT</value></attribute> */
struct attribute {
    struct builder *builder;
    struct vector key;
    struct vector text; /* since the last tag */
};

static void open_element(void *context, const XML_Char *name, const XML_Char **properties)
{
    struct attribute *attribute = context;

    (void)name;
    (void)properties;
    attribute->text.count = 0;
}

static void add_text(void *context, const XML_Char *text, int length)
{
    struct attribute *attribute = context;

    vector_append(&attribute->text, text, (size_t)length);
}

static void close_element(void *context, const XML_Char *name)
{
    struct attribute *attribute = context;

    if (strcmp(name, "name") == 0) {
        attribute->key.count = 0;
        text_append(&attribute->key, text_string(&attribute->text));
    } else if (strcmp(name, "value") == 0 && attribute->key.count > 0) {
        builder_add_metadata(attribute->builder, text_string(&attribute->key),
                             text_string(&attribute->text));
        attribute->key.count = 0;
    }
}

void tau_metadata_read(struct builder *builder, const char *line)
{
    const char *start = strstr(line, "<metadata>");

    if (start == NULL) {
        return;
    }

    struct attribute attribute = {builder, VECTOR_OF(char), VECTOR_OF(char)};
    struct vector xml = VECTOR_OF(char);
    XML_Parser parser = XML_ParserCreate("UTF-8");

    if (parser == NULL) {
        out_of_memory();
    }
    XML_SetUserData(parser, &attribute);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);

    /* TAU copies paths and command lines byte for byte, but expat takes only valid text. */
    text_append_without_controls(&xml, start);
    if (XML_Parse(parser, xml.items, (int)xml.count, XML_TRUE) != XML_STATUS_OK) {
        builder_warn(builder, "bad_metadata",
                     "the metadata is not XML, and is read up to the fault", METADATA_LINE);
    }

    XML_ParserFree(parser);
    vector_free(&xml);
    vector_free(&attribute.key);
    vector_free(&attribute.text);
}
