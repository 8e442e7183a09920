/* The tables of every result. Each column is described where it is declared, in the .c file. */
#ifndef SHARDPROF_TABLES_COMMON_TABLES_H
#define SHARDPROF_TABLES_COMMON_TABLES_H

#include "base/table.h"

struct metadata_row {
    int32_t run;
    const char *key;
    const char *value;
};
extern const struct table_spec metadata_table;

struct warning_row {
    const char *kind;
    int64_t count;
    const char *first_place;
    const char *message;
};
extern const struct table_spec warnings_table;

struct command_row {
    const char *key;
    const char *value;
};
extern const struct table_spec command_table;

struct input_row {
    int32_t input;
    const char *path;
    const char *format;
    int64_t size_bytes;
};
extern const struct table_spec inputs_table;

struct range_row {
    int32_t worker;
    int32_t input;
    int64_t begin_byte;
    int64_t end_byte;
};
extern const struct table_spec ranges_table;

struct worker_row {
    int32_t worker;
    int64_t records;
    int64_t sent_bytes;
    int64_t sent_messages;
    int64_t spilled_bytes;
    int64_t peak_memory_bytes;
    int64_t replayed_steps;
    int64_t received_bytes;
    int64_t cpu_ns;
    int64_t meetings;
};
extern const struct table_spec workers_table;

struct phase_row {
    int32_t worker;
    const char *phase;
    double time_s;
};
extern const struct table_spec phases_table;

/* All of the above, each list ended by NULL. */
extern const struct table_spec *const common_tables[];

#endif
