/* The fuzz targets. Each takes any bytes, and aborts if the code under test breaks a promise.
 *
 * One program holds them all, and `--target=NAME` picks one. Besides those named here, every
 * profile format in the registry is a target.
 */
#ifndef SHARDPROF_FUZZ_TARGETS_H
#define SHARDPROF_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/vector.h"

/* A NUL follows the bytes, which the target may change. */
struct fuzz_input {
    char *bytes;
    size_t size;
};

void fuzz_header(struct fuzz_input input);
void fuzz_records(struct fuzz_input input);
void fuzz_pcf(struct fuzz_input input);
void fuzz_row(struct fuzz_input input);
void fuzz_gzip(struct fuzz_input input);
void fuzz_pytorch(struct fuzz_input input);

/* `format` is a place in the registry. */
void fuzz_profile(int format, struct fuzz_input input);
void fuzz_baseline(struct fuzz_input input);
void fuzz_reduce(struct fuzz_input input);

void fuzz_result_types(struct fuzz_input input);
void fuzz_result_tables(struct fuzz_input input);

/* Runs every command that reads a result. */
void view_in_every_way(const char *path);

/* Cuts a text at its spaces, into a VECTOR_OF(char *). */
struct vector split_words(char *text);

/* Aborts with the promise that was broken. */
void require(bool holds, const char *promise);

/* What libFuzzer calls, or else replay.c. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

/* libFuzzer's own mutations. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

#endif
