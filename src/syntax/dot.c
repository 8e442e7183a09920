#include "syntax/dot.h"

#include "base/map.h"
#include "base/text.h"
#include "input/source.h"
#include "syntax/dot_tokens.h"

struct subgraph_key {
    uint32_t parent;
    uint32_t name;
};

struct named_subgraph {
    struct subgraph_key key;
    uint32_t subgraph;
};

struct parser {
    struct dot_scanner scanner;
    struct dot_graph *graph;
    struct map named_subgraphs;
    uint32_t subgraph; /* the open one; its parents are the stack */
    struct error *error;
};

static bool advance(struct parser *parser)
{
    return dot_scanner_advance(&parser->scanner, parser->error);
}

static bool at(const struct parser *parser, char symbol)
{
    return dot_scanner_at_symbol(&parser->scanner, symbol);
}

static bool at_subgraph(const struct parser *parser)
{
    return at(parser, '{') || dot_scanner_at_keyword(&parser->scanner, "subgraph");
}

static bool fail_expecting(const struct parser *parser, const char *wanted)
{
    const struct dot_scanner *scanner = &parser->scanner;

    if (scanner->token == DOT_TOKEN_END) {
        return FAIL(parser->error, "%s:%u: the graph stops early; the file is cut short",
                    scanner->path, scanner->line);
    }
    return FAIL(parser->error, "%s:%u: expected %s, found '%.40s'", scanner->path, scanner->line,
                wanted, (const char *)scanner->text.items);
}

static bool fail_subgraph_edge(const struct parser *parser)
{
    return FAIL(parser->error, "%s:%u: an edge to or from a whole subgraph is not supported",
                parser->scanner.path, parser->scanner.line);
}

static bool expect(struct parser *parser, char symbol)
{
    const char wanted[] = {'\'', symbol, '\'', '\0'};

    return at(parser, symbol) ? advance(parser) : fail_expecting(parser, wanted);
}

/* Gives the name's number in the graph's texts. */
static bool parse_name(struct parser *parser, const char *wanted, uint32_t *name)
{
    const struct vector *text = &parser->scanner.text;

    if (!dot_scanner_at_name(&parser->scanner)) {
        return fail_expecting(parser, wanted);
    }
    *name = string_set_intern(&parser->graph->texts, text->items, text->count);
    return advance(parser);
}

static bool parse_value_of(struct parser *parser, uint32_t name)
{
    struct dot_graph *graph = parser->graph;
    uint32_t value = 0;

    if (!expect(parser, '=') || !parse_name(parser, "a value", &value)) {
        return false;
    }
    *(struct dot_attribute *)vector_push(&graph->attributes) = (struct dot_attribute){
        string_set_text(&graph->texts, name), string_set_text(&graph->texts, value)};
    return true;
}

static bool parse_attribute_lists(struct parser *parser)
{
    while (at(parser, '[')) {
        bool ok = advance(parser);
        while (ok && !at(parser, ']')) {
            uint32_t name = 0;
            ok = at(parser, ',') || at(parser, ';')
                     ? advance(parser)
                     : parse_name(parser, "an attribute or ']'", &name) &&
                           parse_value_of(parser, name);
        }
        if (!ok || !advance(parser)) {
            return false;
        }
    }
    return true;
}

static void add_statement(struct parser *parser, struct dot_statement statement)
{
    statement.subgraph = parser->subgraph;
    vector_append(&parser->graph->statements, &statement, 1);
}

/* Takes a name that has been read for a node's, and passes over the port after it. */
static bool parse_node(struct parser *parser, uint32_t name, uint32_t *node)
{
    const struct interned *id = &parser->graph->texts.entries[name];

    *node = string_set_intern(&parser->graph->nodes, id->text, id->length);
    while (at(parser, ':')) {
        if (!advance(parser) || !parse_name(parser, "a port", &name)) {
            return false;
        }
    }
    return true;
}

static bool parse_edges(struct parser *parser, uint32_t tail, uint32_t line)
{
    while (parser->scanner.token == DOT_TOKEN_ARROW) {
        uint32_t name = 0;
        uint32_t head = 0;

        if (!advance(parser)) {
            return false;
        }
        if (at_subgraph(parser)) {
            return fail_subgraph_edge(parser);
        }
        if (!parse_name(parser, "a node", &name) || !parse_node(parser, name, &head)) {
            return false;
        }
        add_statement(parser, (struct dot_statement){
                                  .kind = DOT_EDGE, .line = line, .node = tail, .head = head});
        tail = head;
    }
    return true;
}

static bool parse_statement_body(struct parser *parser)
{
    static const struct {
        const char *keyword;
        enum dot_kind kind;
    } SETTINGS[] = {{"graph", DOT_GRAPH}, {"node", DOT_NODE_DEFAULTS}, {"edge", DOT_EDGE_DEFAULTS}};
    uint32_t line = parser->scanner.line;
    uint32_t name = 0;
    uint32_t node = 0;

    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (dot_scanner_at_keyword(&parser->scanner, SETTINGS[i].keyword)) {
            add_statement(parser, (struct dot_statement){.kind = SETTINGS[i].kind, .line = line});
            return advance(parser) &&
                   (at(parser, '[') ? parse_attribute_lists(parser) : expect(parser, '['));
        }
    }

    if (!parse_name(parser, "a statement", &name)) {
        return false;
    }
    if (at(parser, '=')) {
        add_statement(parser, (struct dot_statement){.kind = DOT_GRAPH, .line = line});
        return parse_value_of(parser, name);
    }

    if (!parse_node(parser, name, &node)) {
        return false;
    }
    if (parser->scanner.token != DOT_TOKEN_ARROW) {
        add_statement(parser, (struct dot_statement){.kind = DOT_NODE, .line = line, .node = node});
    }
    return parse_edges(parser, node, line) && parse_attribute_lists(parser);
}

static bool parse_statement(struct parser *parser)
{
    struct dot_graph *graph = parser->graph;
    size_t first_statement = graph->statements.count;
    size_t first_attribute = graph->attributes.count;

    if (!parse_statement_body(parser)) {
        return false;
    }
    for (size_t i = first_statement; i < graph->statements.count; i++) {
        struct dot_statement *statement = vector_at(&graph->statements, i);
        statement->first_attribute = (uint32_t)first_attribute;
        statement->attribute_count = (uint32_t)(graph->attributes.count - first_attribute);
    }
    return true;
}

/* An optional name, and the brace. */
static bool open_subgraph(struct parser *parser)
{
    struct dot_graph *graph = parser->graph;
    struct dot_subgraph subgraph = {"", parser->subgraph};
    uint32_t number = (uint32_t)graph->subgraphs.count;

    if (!at(parser, '{')) {
        struct subgraph_key key = {.parent = parser->subgraph};
        if (!parse_name(parser, "'{'", &key.name)) {
            return false;
        }
        subgraph.name = string_set_text(&graph->texts, key.name);

        struct named_subgraph *named = map_enter(&parser->named_subgraphs, &key, NULL);
        named->subgraph = named->subgraph != 0 ? named->subgraph : number;
        number = named->subgraph;
    }

    if (number == graph->subgraphs.count) {
        vector_append(&graph->subgraphs, &subgraph, 1);
    }
    parser->subgraph = number;
    return expect(parser, '{');
}

static bool close_subgraph(struct parser *parser)
{
    const struct dot_subgraph *subgraph = vector_at(&parser->graph->subgraphs, parser->subgraph);

    parser->subgraph = subgraph->parent;
    return advance(parser) &&
           (parser->scanner.token != DOT_TOKEN_ARROW || fail_subgraph_edge(parser));
}

/* Moves to the word that should be "digraph" or "graph". */
static bool find_graph_keyword(struct dot_scanner *scanner, struct error *error)
{
    return dot_scanner_advance(scanner, error) &&
           (!dot_scanner_at_keyword(scanner, "strict") || dot_scanner_advance(scanner, error));
}

static bool parse_graph(struct parser *parser)
{
    struct dot_scanner *scanner = &parser->scanner;

    if (!find_graph_keyword(scanner, parser->error)) {
        return false;
    }
    if (scanner->token == DOT_TOKEN_END) {
        return FAIL(parser->error, "%s: the file is empty", scanner->path);
    }
    if (!dot_scanner_at_keyword(scanner, "digraph") && !dot_scanner_at_keyword(scanner, "graph")) {
        return fail_expecting(parser, "'digraph'");
    }

    bool ok = advance(parser) && open_subgraph(parser);
    while (ok && !(at(parser, '}') && parser->subgraph == 0)) {
        if (at(parser, '}')) {
            ok = close_subgraph(parser);
        } else if (at(parser, ';')) {
            ok = advance(parser);
        } else if (at_subgraph(parser)) {
            ok = (at(parser, '{') || advance(parser)) && open_subgraph(parser);
        } else {
            ok = parse_statement(parser);
        }
    }
    return ok && advance(parser) &&
           (scanner->token == DOT_TOKEN_END || fail_expecting(parser, "nothing after the graph"));
}

static struct dot_graph empty_graph(void)
{
    return (struct dot_graph){.statements = VECTOR_OF(struct dot_statement),
                              .attributes = VECTOR_OF(struct dot_attribute),
                              .subgraphs = VECTOR_OF(struct dot_subgraph)};
}

bool dot_parse(struct dot_graph *graph, const char *path, const char *text, struct error *error)
{
    struct parser parser = {.scanner = dot_scanner_of(path, text),
                            .graph = graph,
                            .named_subgraphs = MAP_OF(struct named_subgraph, struct subgraph_key),
                            .error = error};

    *graph = empty_graph();
    bool ok = parse_graph(&parser);
    vector_free(&parser.scanner.text);
    map_free(&parser.named_subgraphs);
    return ok;
}

bool dot_load(struct dot_graph *graph, const char *path, struct error *error)
{
    struct vector text = VECTOR_OF(char);
    bool ok = source_load(path, LARGEST_DOT_FILE, &text, error);

    *graph = empty_graph();
    if (ok && strlen(text.items) < text.count) {
        ok = FAIL(error, "%s: holds a NUL at byte %zu; the file is damaged, or not UTF-8", path,
                  strlen(text.items));
    }
    ok = ok && dot_parse(graph, path, text.items, error);
    vector_free(&text);
    return ok;
}

void dot_free(struct dot_graph *graph)
{
    string_set_free(&graph->nodes);
    string_set_free(&graph->texts);
    vector_free(&graph->statements);
    vector_free(&graph->attributes);
    vector_free(&graph->subgraphs);
}

const char *dot_attribute(const struct dot_graph *graph, const struct dot_statement *statement,
                          const char *name)
{
    for (uint32_t i = statement->attribute_count; i > 0; i--) {
        const struct dot_attribute *attribute =
            vector_at(&graph->attributes, statement->first_attribute + i - 1);
        if (strcmp(attribute->name, name) == 0) {
            return attribute->value;
        }
    }
    return NULL;
}

bool dot_head_is_digraph(const char *head)
{
    struct dot_scanner scanner = dot_scanner_of("", head);
    struct error ignored;
    bool is_digraph =
        find_graph_keyword(&scanner, &ignored) && dot_scanner_at_keyword(&scanner, "digraph");

    vector_free(&scanner.text);
    return is_digraph;
}
