#include "cut/outputs.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "cut/side_files.h"
#include "input/source.h"

/* For the side files, these are also their roles among the inputs. */
static const char *const extensions[] = {
    [OUTPUT_PRV] = "prv", [OUTPUT_PCF] = "pcf", [OUTPUT_ROW] = "row"};

bool output_name_is_valid(const char *path)
{
    return text_ends_with(path, ".prv") || text_ends_with(path, ".prv.gz");
}

/* The caller frees it. */
static char *with_extension(const char *path, const char *extension)
{
    size_t stem = strlen(path) - strlen(text_ends_with(path, ".gz") ? "prv.gz" : "prv");

    return format_text("%.*s%s", (int)stem, path, extension);
}

static const char *find_input(const struct vector *inputs, const char *path)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct trace_file *input = vector_at(inputs, i);
        if (are_one_file(input->path, path)) {
            return input->path;
        }
    }
    return NULL;
}

static const char *find_role(const struct vector *inputs, const char *role)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const struct trace_file *input = vector_at(inputs, i);
        if (strcmp(input->role, role) == 0) {
            return input->path;
        }
    }
    return NULL;
}

/* run.prv and run.prv.gz have one .row, even if it has yet to be written. */
static bool check_own_row(const char *path, const struct vector *inputs, struct error *error)
{
    char *twin = with_extension(path, text_ends_with(path, ".gz") ? "prv" : "prv.gz");
    const char *input = find_input(inputs, twin);

    free(twin);
    return input == NULL ||
           FAIL(error,
                "%s: has fewer ranks than %s, and so cannot share its .row; choose another "
                "name with -o",
                path, input);
}

static bool prepare_side_file(struct output *output, enum output_file which,
                              const struct vector *inputs, const struct trace *trace,
                              const struct kept_ranks *ranks, struct error *error)
{
    const char *source = find_role(inputs, extensions[which]);
    bool is_narrowed = which == OUTPUT_ROW && !kept_ranks_are_all(ranks);

    if (source != NULL && !source_load(source, SIZE_MAX / 2, &output->text, error)) {
        return false;
    }
    if (source == NULL && which == OUTPUT_PCF) {
        pcf_write(&trace->labels, &output->text);
    } else if (source == NULL) {
        row_write(trace, &output->text);
    }
    if (is_narrowed) {
        row_narrow(ranks, &output->text);
    }
    output->is_in_place = source != NULL && !is_narrowed && are_one_file(source, output->path);
    return true;
}

static bool stage(struct output *output, struct error *error)
{
    output->is_staged = staged_file_begin(&output->file, output->path, error);
    return output->is_staged;
}

static void discard(struct output *output)
{
    if (output->is_staged) {
        staged_file_discard(&output->file);
        output->is_staged = false;
    }
}

/* The side files are staged only at the end, since the other workers guard the .prv alone. */
static bool check_output(struct output *output, const struct vector *inputs, struct error *error)
{
    const char *input = find_input(inputs, output->path);
    bool ok = input == NULL ||
              FAIL(error, "%s: the output would replace the input %s; choose another with -o",
                   output->path, input);

    ok = ok && stage(output, error);
    discard(output);
    return ok;
}

bool outputs_begin(struct outputs *outputs, const char *path, const struct vector *inputs,
                   const struct trace *trace, const struct kept_ranks *ranks, struct error *error)
{
    for (enum output_file which = 0; which < OUTPUT_FILES; which++) {
        struct output *output = &outputs->files[which];
        bool is_side_file = which != OUTPUT_PRV;

        output->path =
            is_side_file ? with_extension(path, extensions[which]) : duplicate_text(path);
        output->text = VECTOR_OF(char);
        if ((is_side_file && !prepare_side_file(output, which, inputs, trace, ranks, error)) ||
            (!output->is_in_place && !check_output(output, inputs, error))) {
            return false;
        }
    }
    return (kept_ranks_are_all(ranks) || check_own_row(path, inputs, error)) &&
           stage(&outputs->files[OUTPUT_PRV], error);
}

static bool append(const struct output *output, const char *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(output->file.descriptor, bytes + done, size - done);

        if (written < 0 && errno != EINTR) {
            return FAIL(error, "%s: cannot write: %s", output->path, strerror(errno));
        }
        done += written > 0 ? (size_t)written : 0;
    }
    staged_file_start_writeback(&output->file);
    staged_file_release_cache(&output->file);
    return true;
}

bool outputs_append(struct outputs *outputs, const void *bytes, size_t size, struct error *error)
{
    return append(&outputs->files[OUTPUT_PRV], bytes, size, error);
}

bool outputs_commit(struct outputs *outputs, struct error *error)
{
    bool ok = staged_file_sync(&outputs->files[OUTPUT_PRV].file, error);

    for (size_t which = OUTPUT_PRV + 1; ok && which < OUTPUT_FILES; which++) {
        struct output *output = &outputs->files[which];

        ok =
            output->is_in_place || (stage(output, error) &&
                                    append(output, output->text.items, output->text.count, error) &&
                                    staged_file_sync(&output->file, error));
    }

    /* The .prv comes last, so that whoever finds it finds the others too. */
    for (size_t which = OUTPUT_FILES; ok && which > 0; which--) {
        struct output *output = &outputs->files[which - 1];

        ok = !output->is_staged || staged_file_commit(&output->file, error);
        output->is_staged = false;
    }
    return ok;
}

void outputs_free(struct outputs *outputs)
{
    for (size_t which = 0; which < OUTPUT_FILES; which++) {
        discard(&outputs->files[which]);
        free(outputs->files[which].path);
        vector_free(&outputs->files[which].text);
    }
}
