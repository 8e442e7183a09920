#include "store/write_settings.h"

enum {
    METADATA_CACHE_SIZE = 1 << 18,

    /* The links of a rank's group lie in its header. From 9 on, HDF5 would make a heap and a tree.
     */
    MOST_HEADER_LINKS = 64,
    USUAL_LINKS = 6,
    USUAL_NAME_LENGTH = 8,
};

/* A header is not needed again once it is written. In a small cache, HDF5 writes it out and reuses
 * its memory while the processor still has both at hand.
 */
static void limit_metadata_cache(hid_t access)
{
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};

    H5Pget_mdc_config(access, &cache);
    cache.set_initial_size = true;
    cache.initial_size = METADATA_CACHE_SIZE;
    cache.min_size = METADATA_CACHE_SIZE;
    cache.max_size = METADATA_CACHE_SIZE;
    H5Pset_mdc_config(access, &cache);
}

static hid_t dataset_settings(H5D_layout_t storage)
{
    hid_t settings = H5Pcreate(H5P_DATASET_CREATE);

    H5Pset_obj_track_times(settings, false);
    H5Pset_layout(settings, storage);
    return settings;
}

static hid_t rank_group_settings(void)
{
    hid_t settings = H5Pcreate(H5P_GROUP_CREATE);

    H5Pset_obj_track_times(settings, false);
    H5Pset_link_phase_change(settings, MOST_HEADER_LINKS, MOST_HEADER_LINKS / 2);
    H5Pset_est_link_info(settings, USUAL_LINKS, USUAL_NAME_LENGTH);
    return settings;
}

static hid_t file_access_settings(void)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);

    /* The 1.8 format makes many groups twice as fast as the oldest, and every reader knows it. */
#if H5_VERSION_GE(1, 10, 2)
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
#endif
    /* Nobody else knows the temporary name, and Lustre and NFS may have no locks. */
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
    H5Pset_file_locking(access, false, true);
#endif
    limit_metadata_cache(access);
    return access;
}

struct write_settings write_settings_make(void)
{
    struct write_settings settings = {
        .file_access = file_access_settings(),
        .file_creation = H5Pcreate(H5P_FILE_CREATE),
        .rank_group = rank_group_settings(),
        .nested_link = H5Pcreate(H5P_LINK_CREATE),
        .compact_dataset = dataset_settings(H5D_COMPACT),
        .contiguous_dataset = dataset_settings(H5D_CONTIGUOUS),
    };

    H5Pset_obj_track_times(settings.file_creation, false);
    H5Pset_create_intermediate_group(settings.nested_link, true);
    return settings;
}

void write_settings_free(const struct write_settings *settings)
{
    hdf5_close(settings->file_access);
    hdf5_close(settings->file_creation);
    hdf5_close(settings->rank_group);
    hdf5_close(settings->nested_link);
    hdf5_close(settings->compact_dataset);
    hdf5_close(settings->contiguous_dataset);
}
