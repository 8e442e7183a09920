#include "support/support.h"

#include "base/text.h"
#include "syntax/dot.h"

/* Each statement as "LINE/SUBGRAPH what(label)". */
static void assert_statements(const char *text, const char *expected)
{
    static const char *const KEYWORDS[] = {
        [DOT_GRAPH] = "graph", [DOT_NODE_DEFAULTS] = "node", [DOT_EDGE_DEFAULTS] = "edge"};
    struct vector found = VECTOR_OF(char);
    struct dot_graph graph;
    struct error error;

    assert_true(dot_parse(&graph, "a.dot", text, &error));
    for (size_t i = 0; i < graph.statements.count; i++) {
        const struct dot_statement *statement = vector_at(&graph.statements, i);
        const char *keyword = KEYWORDS[statement->kind];
        const char *label = dot_attribute(&graph, statement, "label");

        text_printf(&found, "%u/%u %s", statement->line, statement->subgraph,
                    keyword != NULL ? keyword : string_set_text(&graph.nodes, statement->node));
        if (statement->kind == DOT_EDGE) {
            text_printf(&found, ">%s", string_set_text(&graph.nodes, statement->head));
        }
        text_printf(&found, "(%s) ", label != NULL ? label : "");
    }
    assert_string_equal(text_string(&found), expected);
    vector_free(&found);
    dot_free(&graph);
}

static void statements_come_in_file_order(void **state)
{
    (void)state;
    assert_statements("/* a\n */ strict DiGraph g { label=top // more\n"
                      "node[shape=box] a:p:n -> b->\"node\" [label=x][w=-.5; label=y]\n; a a[]}",
                      "2/0 graph(top) 3/0 node() 3/0 a>b(y) 3/0 b>node(y) 4/0 a() 4/0 a() ");
}

static void quoted_text_is_only_text(void **state)
{
    (void)state;
    assert_statements("digraph { \"a -> [b];\" [label=\"1\\n\\\"2\\\\n\r\n3\\\n4\" + \"\\5\"]\n"
                      "c [label=<<b>x</b>>] }",
                      "1/0 a -> [b];(1\n\"2\\n\n34\\5) 4/0 c(<b>x</b>) ");
}

static void subgraphs_nest_and_reopen(void **state)
{
    (void)state;
    assert_statements("digraph g { subgraph s { a subgraph t { b } c } { d } subgraph s { e "
                      "subgraph t { f } } subgraph g { h } i }",
                      "1/1 a() 1/2 b() 1/1 c() 1/3 d() 1/1 e() 1/2 f() 1/4 h() 1/0 i() ");
}

static void nesting_needs_no_stack(void **state)
{
    struct vector text = VECTOR_OF(char);

    (void)state;
    text_append(&text, "digraph");
    memset(vector_extend(&text, 200000), '{', 200000);
    text_append(&text, "a");
    memset(vector_extend(&text, 200000), '}', 200000);
    assert_statements(text_string(&text), "1/199999 a() ");
    vector_free(&text);
}

static void damage_is_named_with_its_line(void **state)
{
    static const char *const CASES[][2] = {
        {"\n", "a.dot: the file is empty"},
        {"tree {}", "a.dot:1: expected 'digraph', found 'tree'"},
        {"digraph {\na -> b;\n", "a.dot:3: the graph stops early"},
        {"digraph {\na [label=\"x\n\n", "a.dot:2: a quoted text is never closed"},
        {"digraph {\n/* a", "a.dot:2: a comment is never closed"},
        {"digraph {\na -> ;}", "a.dot:2: expected a node, found ';'"},
        {"digraph {\na [label]}", "a.dot:2: expected '=', found ']'"},
        {"digraph {\na % b}", "a.dot:2: '%' has no meaning"},
        {"digraph {\na -> {b c}}", "a.dot:2: an edge to or from a whole subgraph"},
        {"digraph {\n{b c} -> a}", "a.dot:2: an edge to or from a whole subgraph"},
        {"digraph {}\ndigraph {}", "a.dot:2: expected nothing after the graph"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct dot_graph graph;
        struct error error;

        assert_false(dot_parse(&graph, "a.dot", CASES[i][0], &error));
        assert_contains(error.text, CASES[i][1]);
        dot_free(&graph);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statements_come_in_file_order), cmocka_unit_test(quoted_text_is_only_text),
        cmocka_unit_test(subgraphs_nest_and_reopen),     cmocka_unit_test(nesting_needs_no_stack),
        cmocka_unit_test(damage_is_named_with_its_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
