#include "trace/analyses/steps.h"

#include "base/memory.h"

struct step_writer step_writer_make(struct spool *spool)
{
    return (struct step_writer){.spool = spool, .packed = VECTOR_OF(char)};
}

void step_writer_free(struct step_writer *writer)
{
    vector_free(&writer->packed);
}

void step_writer_begin(struct step_writer *writer)
{
    writer->written = (struct packed_records){.offset = spool_size(writer->spool)};
}

void step_writer_flush(struct step_writer *writer)
{
    writer->packed.count = 0;
    blocks_pack(&STEP_LAYOUT, writer->block, writer->block_count, &writer->packed);
    spool_append(writer->spool, writer->packed.items, writer->packed.count);
    writer->written.size += writer->packed.count;
    writer->written.count += writer->block_count;
    writer->block_count = 0;
}

struct step_reader *step_reader_create(struct spool *spool)
{
    struct step_reader *reader = allocate(1, sizeof *reader);

    reader->spool = spool;
    reader->spilled = VECTOR_OF(char);
    return reader;
}

void step_reader_destroy(struct step_reader *reader)
{
    vector_free(&reader->spilled);
    free(reader);
}

size_t step_reader_next(struct step_reader *reader)
{
    return blocks_unpack(&STEP_LAYOUT, reader->spool, &reader->unread, READ_STEPS, reader->steps,
                         &reader->spilled);
}
