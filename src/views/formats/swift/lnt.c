/* `export --to lnt`: /merged as one run in the report format of LLVM's LNT. Nothing is sent. */
#include <sys/utsname.h>
#include <time.h>

#include "base/string_set.h"
#include "base/text.h"
#include "views/formats/swift/build.h"
#include "views/view.h"
#include "views/writers/json.h"
#include "views/writers/numbers.h"

/* Keys and their values, in order of first appearance. A key given again takes the new value. */
struct info {
    struct string_set keys;
    struct vector values; /* of const char * */
};

static void set_info(struct info *info, const char *key, size_t length, const char *value)
{
    uint32_t number = string_set_intern(&info->keys, key, length);

    vector_resize(&info->values, info->keys.count);
    *(const char **)vector_at(&info->values, number) = value;
}

/* Adds the user's pairs, writes all as "Info", and frees them. */
static void finish_info(struct json *json, struct info *info, const struct vector *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        const char *pair = *(const char **)vector_at(pairs, i);
        size_t length = strcspn(pair, "=");
        set_info(info, pair, length, pair + length + 1);
    }

    json_begin_object(json_key(json, "Info"));
    for (uint32_t i = 0; i < info->keys.count; i++) {
        json_string(json_key(json, string_set_text(&info->keys, i)),
                    *(const char **)vector_at(&info->values, i));
    }
    json_end_object(json);
    string_set_free(&info->keys);
    vector_free(&info->values);
}

static void write_machine(struct json *json, const struct lnt_options *options)
{
    struct info info = {.values = VECTOR_OF(const char *)};
    struct utsname host;
    const char *host_name = uname(&host) == 0 ? host.nodename : "";

    json_begin_object(json_key(json, "Machine"));
    json_string(json_key(json, "Name"), options->machine != NULL ? options->machine : host_name);
    finish_info(json, &info, &options->machine_info);
    json_end_object(json);
}

/* In the local zone, which LNT does not show. */
static void write_time(struct json *json, int64_t microseconds)
{
    time_t seconds = microseconds / 1000000;
    struct tm parts = {0};
    char text[64] = "";

    tzset();
    localtime_r(&seconds, &parts);
    strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &parts);
    json_string(json, text);
}

static void write_run(struct json *json, const struct lnt_options *options, const char *tag,
                      const struct swift_totals *totals)
{
    struct info info = {.values = VECTOR_OF(const char *)};
    int64_t start_s = totals->start_us / 1000000;
    struct human start = exact_real((double)start_s);

    set_info(&info, "run_order", strlen("run_order"),
             options->order != NULL ? options->order : start.text);
    set_info(&info, "tag", strlen("tag"), tag);

    json_begin_object(json_key(json, "Run"));
    write_time(json_key(json, "Start Time"), totals->start_us);
    write_time(json_key(json, "End Time"), totals->end_us);
    finish_info(json, &info, &options->run_info);
    json_end_object(json);
}

/* LNT knows a test's metric by the end of its name. */
static const char *metric_of(const char *name)
{
    if (strstr(name, "BytesOutput") != NULL) {
        return "code_size";
    }
    return strstr(name, "RSS") != NULL || strstr(name, "BytesAllocated") != NULL ? "mem"
                                                                                 : "compile";
}

static void write_tests(struct json *json, const struct table *merged, const char *tag,
                        const char *module)
{
    struct vector name = VECTOR_OF(char);

    json_begin_array(json_key(json, "Tests"));
    for (size_t i = 0; i < merged->rows.count; i++) {
        const struct swift_merged_row *row = vector_at(&merged->rows, i);

        name.count = 0;
        text_printf(&name, "%s.%s.%s.%s", tag, module, row->name, metric_of(row->name));
        json_begin_object(json);
        json_begin_array(json_key(json, "Data"));
        json_real(json, row->value);
        json_end_array(json);
        json_begin_object(json_key(json, "Info"));
        json_end_object(json);
        json_string(json_key(json, "Name"), text_string(&name));
        json_end_object(json);
    }
    json_end_array(json);
    vector_free(&name);
}

static bool write_report(struct result *result, const struct view_options *options, FILE *stream,
                         struct error *error)
{
    const char *tag = options->lnt.tag != NULL ? options->lnt.tag : "swift-compile";
    struct json json = {.stream = stream, .line_depth = 2};
    struct table merged = table_make(&swift_merged_table);
    struct swift_build build;
    bool ok = swift_build_require(&build, result, "lnt", error) &&
              result_read(result, NO_RANK, &merged, error);

    if (ok) {
        swift_warn_of_failures(&build.totals);
        json_begin_object(&json);
        write_machine(&json, &options->lnt);
        write_run(&json, &options->lnt, tag, &build.totals);
        write_tests(&json, &merged, tag, build.totals.module);
        json_end_object(&json);
        json_finish(&json);
    }
    swift_build_free(&build);
    table_free(&merged);
    return ok;
}

const struct view lnt_view = {
    .name = "lnt",
    .summary = "Swift's merged counters and timers, as a report for LNT",
    .kinds = FOR_PROFILES,
    .flags = "lnt-machine lnt-machine-info lnt-run-info lnt-order lnt-tag",
    .write = write_report,
};
