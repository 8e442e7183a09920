/* call_reduce COMMUNICATOR ARGUMENT... [+ COMMUNICATOR ARGUMENT...]... calls shardprof_reduce() in
 * turn for each list, in the locale of the environment. COMMUNICATOR is world, odd (the odd
 * processes, in reverse), null, inter, early (before MPI_Init) or late (after MPI_Finalize).
 *
 * Each process prints "CALL STATUS ERROR" for each of its calls, and fails if one disturbed it.
 */
#include <cJSON.h>
#include <locale.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <shardprof/reduce.h>

static void require(bool ok, const char *failure)
{
    if (!ok) {
        fprintf(stderr, "call_reduce: %s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static size_t own_allocations;

static void *allocate_and_count(size_t size)
{
    own_allocations++;
    return malloc(size);
}

static bool has_own_cjson_hooks(void)
{
    size_t before = own_allocations;

    cJSON_Delete(cJSON_CreateNull());
    return own_allocations > before;
}

static void call(int number, MPI_Comm communicator, int count, const char *const *arguments)
{
    char point = localeconv()->decimal_point[0];
    struct sigaction before;
    struct sigaction after;

    cJSON_InitHooks(&(cJSON_Hooks){allocate_and_count, free});
    sigaction(SIGTERM, NULL, &before);
    enum shardprof_status status = shardprof_reduce(communicator, count, arguments);
    sigaction(SIGTERM, NULL, &after);

    printf("%d %d %s\n", number, status, status == SHARDPROF_OK ? "" : shardprof_error());
    fflush(stdout);
    require(before.sa_handler == after.sa_handler, "a signal handler was installed");
    require(point == localeconv()->decimal_point[0], "the locale was changed");
    require(has_own_cjson_hooks(), "cJSON's hooks were changed");
}

/* A receive that matches anything waits on the communicator, to catch the library's messages. */
static void call_beside_receive(int number, MPI_Comm communicator, int count,
                                const char *const *arguments)
{
    MPI_Request request;
    int has_arrived = 0;
    char byte = 0;

    MPI_Irecv(&byte, 1, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &request);
    call(number, communicator, count, arguments);
    MPI_Request_get_status(request, &has_arrived, MPI_STATUS_IGNORE);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(!has_arrived, "a message came over the caller's communicator");
}

static void call_on(int number, const char *name, int count, const char *const *arguments)
{
    MPI_Comm half;
    MPI_Comm bridge;
    int process = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    MPI_Comm_split(MPI_COMM_WORLD, process % 2, -process, &half);

    if (strcmp(name, "world") == 0) {
        call_beside_receive(number, MPI_COMM_WORLD, count, arguments);
    } else if (strcmp(name, "odd") == 0 && process % 2 == 1) {
        call_beside_receive(number, half, count, arguments);
    } else if (strcmp(name, "null") == 0) {
        call(number, MPI_COMM_NULL, count, arguments);
    } else if (strcmp(name, "inter") == 0) {
        /* For two processes. */
        MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - process, 0, &bridge);
        call(number, bridge, count, arguments);
        MPI_Comm_free(&bridge);
    }
    MPI_Comm_free(&half);
}

int main(int argc, char **argv)
{
    const char *const *words = (const char *const *)argv;

    require(argc > 1, "name a communicator");
    require(setlocale(LC_ALL, "") != NULL, "no such locale");
    if (strcmp(words[1], "early") == 0) {
        call(0, MPI_COMM_WORLD, argc - 2, words + 2);
    }

    MPI_Init(NULL, NULL);
    for (int first = 1, number = 0; first < argc; number++) {
        int end = first + 1;
        while (end < argc && strcmp(words[end], "+") != 0) {
            end++;
        }
        call_on(number, words[first], end - first - 1, words + first + 1);
        first = end + 1;
    }
    MPI_Finalize();

    if (strcmp(words[1], "late") == 0) {
        call(0, MPI_COMM_WORLD, argc - 2, words + 2);
    }
    return EXIT_SUCCESS;
}
