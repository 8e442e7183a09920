#include "profile/formats/format.h"

#include "base/integers.h"
#include "base/memory.h"
#include "input/ranges.h"

const struct run_file *run_find_file(const struct run *run, const char *name)
{
    for (size_t i = 0; i < run->file_count; i++) {
        if (strcmp(run->files[i].name, name) == 0) {
            return &run->files[i];
        }
    }
    return NULL;
}

void plan_whole(struct planning *planning, struct unit like)
{
    like.range = (struct byte_range){0, planning->run->files[like.file].size};
    vector_append(planning->units, &like, 1);
}

bool plan_lines(struct planning *planning, struct unit like, struct error *error)
{
    const struct run_file *file = &planning->run->files[like.file];
    size_t count = file->size / UNIT_SIZE;

    if (count < 2) {
        plan_whole(planning, like);
        return true;
    }

    struct byte_range *ranges = allocate(count, sizeof *ranges);
    bool is_stream = false;
    bool ok = ranges_cut(file->path, count, ranges, &is_stream, error);

    for (size_t i = 0; ok && i < count; i++) {
        if (ranges[i].begin < ranges[i].end) {
            like.range = ranges[i];
            vector_append(planning->units, &like, 1);
        }
    }
    planning->culprit = ok ? NULL : file;
    free(ranges);
    return ok;
}

void plan_records(struct planning *planning, struct unit like, uint64_t header_size,
                  uint64_t record_size)
{
    uint64_t size = planning->run->files[like.file].size;
    uint64_t records = (size - smaller(size, header_size)) / record_size;
    uint64_t count = clamp(size / UNIT_SIZE, 1, records);

    like.range.end = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t end = share_start(records, i + 1, count);

        like.first = share_start(records, i, count);
        like.count = end - like.first;
        like.range.begin = like.range.end;
        like.range.end = i + 1 < count ? header_size + end * record_size : size;
        vector_append(planning->units, &like, 1);
    }
}
