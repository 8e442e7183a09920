/* The parsers of a trace's three files, and the gzip input beneath them. */
#include "base/text.h"
#include "bundle.h"
#include "input/ranges.h"
#include "support/parsing.h"
#include "trace/formats/paraver/header_line.h"
#include "trace/formats/paraver/pcf.h"
#include "trace/formats/paraver/row.h"
#include "trace/sort/owners.h"

enum {
    LARGEST_INFLATED = 1 << 20,
    RANGE_COUNT = 3,
    BLOCK_SIZE = 1000,
};

static void check_owners(const struct trace_header *header, int workers)
{
    struct owners owners = owners_make(header, workers);
    uint32_t last = header->thread_count - 1;
    const struct rank *rank = header_rank(header, header_rank_of(header, last));

    require(last - rank->first_thread < rank->thread_count, "a thread is in its rank");
    require(owners.first_threads[owners_of_thread(&owners, last) + 1] > last,
            "a thread has an owner");
    owners_free(&owners);
}

void fuzz_header(struct fuzz_input input)
{
    struct trace_header header;
    struct error error;

    if (header_line_parse(&header, input.bytes, &error)) {
        require(header.thread_count <= MOST_THREADS, "the threads are within their limit");
        check_owners(&header, 1 + (int)(input.size % 8));
    }
    header_free(&header);
}

/* Lines for PARSING_HEADER. Their length chooses the flags. */
void fuzz_records(struct fuzz_input input)
{
    input.bytes[input.size] = '\n';
    require(compare_scanners(input.bytes, input.size + 1, (unsigned)input.size).is_same,
            "the scanners agree");
}

void fuzz_pcf(struct fuzz_input input)
{
    struct labels labels = labels_make();

    pcf_parse(input.bytes, &labels);
    for (uint32_t number = 0; number < 16; number++) {
        require(strlen(labels_state(&labels, number)) > 0, "a state has a name");
        require(strlen(labels_type(&labels, number)) > 0, "a type has a name");
        require(strlen(labels_value(&labels, number / 4, number % 4)) > 0, "a value has a name");
    }
    labels_free(&labels);
}

void fuzz_row(struct fuzz_input input)
{
    struct names names = names_make();
    const struct vector *lists[] = {&names.nodes, &names.threads};

    row_parse(input.bytes, &names);
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i <= lists[list]->count; i++) {
            const char *name = names_at(lists[list], i);
            require(name == NULL || strchr(name, '\n') == NULL, "a name is one line");
        }
    }
    names_free(&names);
}

/* Appends the range's lines, without a line end that was supplied. */
static bool read_range(const char *path, struct byte_range range, struct vector *text)
{
    struct error error;
    struct lines *lines = lines_open(path, range, &error);
    struct line_block block = {.size = 1};
    bool ok = lines != NULL;

    while (ok && block.size > 0) {
        ok = lines_next(lines, BLOCK_SIZE, &block, &error) && text->count <= LARGEST_INFLATED;
        vector_append(text, block.text, block.size - block.lacks_line_end);
    }
    lines_close(lines);
    return ok;
}

/* Plain text, gzip or BGZF. Reading it in ranges may fail, but may never give other bytes. */
void fuzz_gzip(struct fuzz_input input)
{
    const char *path = save_whole(input);
    struct vector whole = VECTOR_OF(char);
    struct vector joined = VECTOR_OF(char);
    struct byte_range ranges[RANGE_COUNT];
    struct error error;
    bool is_stream = false;
    bool ok = ranges_cut(path, RANGE_COUNT, ranges, &is_stream, &error);

    for (size_t i = 0; ok && i < RANGE_COUNT; i++) {
        ok = read_range(path, ranges[i], &joined);
    }
    if (source_load(path, LARGEST_INFLATED, &whole, &error) && ok) {
        require(joined.count == whole.count &&
                    memcmp(text_string(&joined), text_string(&whole), whole.count) == 0,
                "the ranges give each line once");
    }
    vector_free(&whole);
    vector_free(&joined);
}
