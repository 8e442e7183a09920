#include "syntax/xml.h"

#include <expat.h>
#include <inttypes.h>

#include "base/memory.h"

enum {
    READ_STEP = 1 << 16
};

struct xml_stream {
    XML_Parser expat;
    const char *path;
    struct xml_visitor visitor;
    bool has_failed;
    struct error *error;
};

static void stop(struct xml_stream *stream, const char *cause)
{
    error_set(stream->error, "%s:%" PRIu64 ": %s", stream->path,
              (uint64_t)XML_GetCurrentLineNumber(stream->expat), cause);
    stream->has_failed = true;
    XML_StopParser(stream->expat, XML_FALSE);
}

static void XMLCALL on_open(void *context, const XML_Char *tag, const XML_Char **attributes)
{
    struct xml_stream *stream = context;
    struct xml_element element = {tag, attributes, stream};

    if (!stream->has_failed && !stream->visitor.open(stream->visitor.context, &element)) {
        stop(stream, stream->error->text);
    }
}

/* A stopped parser still closes an empty element. */
static void XMLCALL on_close(void *context, const XML_Char *tag)
{
    struct xml_stream *stream = context;

    if (!stream->has_failed && !stream->visitor.close(stream->visitor.context, tag)) {
        stop(stream, stream->error->text);
    }
}

static void XMLCALL on_text(void *context, const XML_Char *text, int length)
{
    struct xml_stream *stream = context;

    if (!stream->has_failed &&
        !stream->visitor.text(stream->visitor.context, text, (size_t)length)) {
        stop(stream, stream->error->text);
    }
}

static void stop_at_syntax(struct xml_stream *stream)
{
    enum XML_Error code = XML_GetErrorCode(stream->expat);

    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN) {
        stop(stream, "the XML stops early; the file is cut short");
    } else {
        error_set(stream->error, "invalid XML: %s", XML_ErrorString(code));
        stop(stream, stream->error->text);
    }
}

static bool parse(struct xml_stream *stream, struct source *source)
{
    for (size_t got = READ_STEP; got == READ_STEP && !stream->has_failed;) {
        void *buffer = XML_GetBuffer(stream->expat, READ_STEP);

        if (buffer == NULL) {
            out_of_memory();
        }
        if (!source_read(source, buffer, READ_STEP, &got, stream->error)) {
            return false;
        }
        if (XML_ParseBuffer(stream->expat, (int)got, got < READ_STEP) != XML_STATUS_OK &&
            !stream->has_failed) {
            stop_at_syntax(stream);
        }
    }
    return !stream->has_failed;
}

bool xml_read(const char *path, struct xml_visitor visitor, struct error *error)
{
    struct source *source = source_open(path, error);
    bool ok = source != NULL && xml_read_source(source, path, visitor, error);

    source_close(source);
    return ok;
}

bool xml_read_source(struct source *source, const char *name, struct xml_visitor visitor,
                     struct error *error)
{
    struct xml_stream stream = {XML_ParserCreate(NULL), name, visitor, false, error};

    if (stream.expat == NULL) {
        out_of_memory();
    }
    XML_SetUserData(stream.expat, &stream);
    XML_SetElementHandler(stream.expat, on_open, on_close);
    XML_SetCharacterDataHandler(stream.expat, visitor.text != NULL ? on_text : NULL);
    bool ok = parse(&stream, source);

    XML_ParserFree(stream.expat);
    return ok;
}

const char *xml_attribute(const struct xml_element *element, const char *name, const char *fallback)
{
    for (const char **pair = element->attributes; *pair != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return fallback;
}

uint64_t xml_line(const struct xml_element *element)
{
    return XML_GetCurrentLineNumber(element->stream->expat);
}
