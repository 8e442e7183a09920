/* What shardprof asks of GCC and Clang beyond C11. */
#ifndef SHARDPROF_BASE_COMPILER_H
#define SHARDPROF_BASE_COMPILER_H

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define MUST_CHECK __attribute__((warn_unused_result))
#define NEVER_INLINE __attribute__((noinline)) static
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define PURE __attribute__((pure))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
