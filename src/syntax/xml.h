/* An XML file's elements as a stream of calls, through expat, with errors that name a line. */
#ifndef SHARDPROF_SYNTAX_XML_H
#define SHARDPROF_SYNTAX_XML_H

#include "input/source.h"

/* Valid during one call. */
struct xml_element {
    const char *tag;
    const char **attributes; /* name, value, name, value... NULL */
    struct xml_stream *stream;
};

/* A call that fails sets only the cause in the error of xml_read(), which adds the place. */
struct xml_visitor {
    bool (*open)(void *context, const struct xml_element *element);
    bool (*close)(void *context, const char *tag);
    void *context;

    /* May be NULL. One text can come in several calls. */
    bool (*text)(void *context, const char *text, size_t length);
};

/* Reads a plain or gzip file, of any size and depth. External entities are never loaded. */
MUST_CHECK bool xml_read(const char *path, struct xml_visitor visitor, struct error *error);

/* The same for an open source, which errors in the XML call `name`. */
MUST_CHECK bool xml_read_source(struct source *source, const char *name, struct xml_visitor visitor,
                                struct error *error);

const char *xml_attribute(const struct xml_element *element, const char *name,
                          const char *fallback);
uint64_t xml_line(const struct xml_element *element);

#endif
