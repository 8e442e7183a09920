/* The HDF5 property lists with which a result is written. */
#ifndef SHARDPROF_STORE_WRITE_SETTINGS_H
#define SHARDPROF_STORE_WRITE_SETTINGS_H

#include "store/layout.h"

struct write_settings {
    hid_t file_access;
    hid_t file_creation;
    hid_t rank_group;
    hid_t nested_link; /* creates the groups on the way to a dataset */
    hid_t compact_dataset;
    hid_t contiguous_dataset;
};

struct write_settings write_settings_make(void);
void write_settings_free(const struct write_settings *settings);

#endif
