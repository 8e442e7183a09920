/* An open result, as result.c and result_tables.c share it. */
#ifndef SHARDPROF_STORE_RESULT_FILE_H
#define SHARDPROF_STORE_RESULT_FILE_H

#include "store/flat_reader.h"
#include "tables/catalog.h"

struct result {
    const char *path;
    hid_t file;
    enum result_kind kind;
    const char *known_tables;    /* as catalog_names() lists them */
    struct vector *flat_readers; /* those opened so far; NULL unless the layout is flat */
    struct arena texts;
};

#endif
