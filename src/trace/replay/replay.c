#include "trace/replay/replay.h"

#include <inttypes.h>

#include "base/heap.h"
#include "base/memory.h"
#include "trace/replay/flights.h"
#include "trace/replay/ids.h"

enum {
    MOST_WINDOW_STEPS = 2048,
    WINDOWS_DIVISOR = 8,
    FLIGHTS_DIVISOR = 4,
};

/* A time on the ideal network, by the clock of a stretch. */
struct moment {
    uint64_t time;
    uint32_t stretch;
};

/* A signal, a worker's share of an operation, or the home's word that it is complete. */
struct notice {
    uint64_t id;
    uint64_t time;
    uint64_t stretch;
};

/* Plays one part. */
struct player {
    const struct step *step; /* the next, or the one that it waits in */
    const struct step *window_end;
    uint64_t delay; /* its clock less its compute time, modulo 2^64 */
    uint32_t stretch;
    uint32_t next; /* in the list of those that wait for the same or that can go on, plus 1 */

    struct step *buffer;
    struct packed_records unread;
    uint64_t unread_steps;
};

/* A player at the end of its window. The one that is furthest behind in measured time goes first.
 */
struct turn {
    struct heap_key key; /* that time, and the player */
};

struct replay {
    struct spool *spool;
    const struct part *parts;
    struct rank_groups *groups;
    struct player *players;
    size_t player_count;
    size_t window_steps;
    struct vector spilled; /* packed bytes */

    uint32_t first_woken; /* plus 1 */
    struct vector turns;
    struct flights flights;
    struct notices notices;
    bool has_cycle; /* a rank depends on a later stretch, which depends on it */
};

static uint32_t number_of(const struct replay *replay, const struct player *player)
{
    return (uint32_t)(player - replay->players);
}

static inline struct moment clock_of(const struct player *player)
{
    return (struct moment){player->step->compute + player->delay, player->stretch};
}

static inline void wait_until(struct replay *replay, struct player *player,
                              const struct flight *flight)
{
    uint64_t compute = player->step->compute;

    if (flight->stretch == player->stretch) {
        player->delay = larger(player->delay + compute, flight->time) - compute;
    } else {
        replay->has_cycle |= flight->stretch > player->stretch;
    }
}

static inline void push_player(struct replay *replay, uint32_t *list, struct player *player)
{
    player->next = *list;
    *list = number_of(replay, player) + 1;
}

/* Returns how many there were. */
static inline uint32_t wake_waiters(struct replay *replay, struct flight *flight)
{
    uint32_t count = 0;

    for (; flight->waiter != 0; count++) {
        struct player *waiter = &replay->players[flight->waiter - 1];

        flight->waiter = waiter->next;
        wait_until(replay, waiter, flight);
        waiter->step++;
        push_player(replay, &replay->first_woken, waiter);
    }
    return count;
}

static inline void add_moment(struct flight *flight, struct moment moment)
{
    if (moment.stretch == flight->stretch) {
        flight->time = larger(flight->time, moment.time);
    } else if (moment.stretch > flight->stretch) {
        flight->time = moment.time;
        flight->stretch = moment.stretch;
    }
    flight->missing--;
}

static inline void take_signal(struct replay *replay, uint64_t id, struct moment moment)
{
    struct flight *flight = flights_enter(&replay->flights, id);

    add_moment(flight, moment);
    if (flight->missing == 0) {
        wake_waiters(replay, flight);
        flights_remove(&replay->flights);
    }
}

static inline void play_signal(struct replay *replay, const struct player *player)
{
    const struct placement *placement = &replay->groups->placement;
    const struct step *step = player->step;
    struct moment now = clock_of(player);

    if (placement->workers[step->target] == placement->worker) {
        take_signal(replay, step->id, now);
    } else {
        notices_post(&replay->notices, step->target,
                     &(struct notice){step->id, now.time, now.stretch});
    }
}

/* Returns whether the player can go on. */
static inline bool pass_flight(struct replay *replay, struct player *player, struct flight *flight)
{
    if ((player->step->flags & WAITS) == 0) {
        return true;
    }
    if (flight->missing != 0) {
        push_player(replay, &flight->waiter, player);
        return false;
    }
    wait_until(replay, player, flight);
    return true;
}

static inline bool play_await(struct replay *replay, struct player *player)
{
    struct flight *flight = flights_enter(&replay->flights, player->step->id);

    flight->missing += (int32_t)player->step->count;

    bool goes_on = pass_flight(replay, player, flight);
    if (flight->missing == 0) {
        flights_remove(&replay->flights);
    }
    return goes_on;
}

/* An operation's parts are the entries of this worker's members. At its home they are also the
 * other workers' shares, and elsewhere the home's word. The homes are scattered: stretches go in
 * step, and if all had one home in a round, its worker would play while the others wait.
 */
static struct flight *add_to_operation(struct replay *replay, uint64_t id, struct moment moment)
{
    const struct group *group = rank_groups_at(replay->groups, group_of_id(id));
    uint32_t home = group_home(group, hash_mix(id) >> 32);
    bool is_home = home == group->own_delegate;
    struct flight *flight = flights_enter(&replay->flights, id);

    if (flight->missing == 0) {
        flight->missing = (int32_t)(group->own_size + (is_home ? group->delegates.count - 1 : 1));
        flight->holders = group->own_size;
    }
    add_moment(flight, moment);

    struct notice notice = {id, flight->time, flight->stretch};
    if (is_home && flight->missing == 0) {
        group_tell_others(group, &replay->notices, &notice);
    } else if (!is_home && flight->missing == 1) {
        notices_post(&replay->notices, group_delegate(group, home), &notice);
    }
    if (flight->missing == 0) {
        flight->holders -= wake_waiters(replay, flight);
    }
    return flight;
}

static void forget_if_over(struct replay *replay, const struct flight *operation)
{
    if (operation->missing == 0 && operation->holders == 0) {
        flights_remove(&replay->flights);
    }
}

static bool play_operation(struct replay *replay, struct player *player)
{
    const struct step *step = player->step;
    struct flight *flight = step->kind == STEP_ENTER
                                ? add_to_operation(replay, step->id, clock_of(player))
                                : flights_enter(&replay->flights, step->id);

    if (step->kind == STEP_ENTER && (step->flags & LEAVES) == 0) {
        return true;
    }
    if (!pass_flight(replay, player, flight)) {
        return false;
    }
    flight->holders--;
    forget_if_over(replay, flight);
    return true;
}

void replay_take_notice(void *context, const void *bytes)
{
    struct replay *replay = context;
    const struct notice *notice = bytes;
    struct moment moment = {notice->time, (uint32_t)notice->stretch};

    if (id_is_operation(notice->id)) {
        forget_if_over(replay, add_to_operation(replay, notice->id, moment));
    } else {
        take_signal(replay, notice->id, moment);
    }
}

static void schedule(struct replay *replay, struct player *player, uint64_t time)
{
    if (player->unread_steps > 0) {
        heap_push(&replay->turns, &(struct turn){{time, number_of(replay, player)}});
    } else {
        free(player->buffer);
        player->buffer = NULL;
        player->step = player->window_end = NULL;
    }
}

/* Up to the end of its window, unless it has to wait. Returns how many steps it began. */
static size_t play_turn(struct replay *replay, struct player *player)
{
    const struct step *first = player->step;

    for (; player->step < player->window_end; player->step++) {
        uint8_t kind = player->step->kind;

        if (kind == STEP_SIGNAL) {
            play_signal(replay, player);
        } else if (kind == STEP_AWAIT ? !play_await(replay, player)
                                      : kind != STEP_NONE && !play_operation(replay, player)) {
            return (size_t)(player->step - first) + 1;
        }
    }

    size_t count = (size_t)(player->step - first);
    schedule(replay, player, player->step[-1].start);
    return count;
}

static void move_window(struct replay *replay, struct player *player)
{
    size_t skipped = 0;

    if (player->buffer == NULL) {
        size_t most = smaller(player->unread.count, replay->window_steps);
        player->buffer = reallocate(NULL, most + SLACK_STEPS, sizeof(struct step));
        skipped = replay->parts[number_of(replay, player)].skipped;
    }

    size_t count = blocks_unpack(&STEP_LAYOUT, replay->spool, &player->unread, replay->window_steps,
                                 player->buffer, &replay->spilled);
    count = smaller(count - skipped, player->unread_steps);
    player->step = player->buffer + skipped;
    player->window_end = player->step + count;
    player->unread_steps -= count;
}

uint64_t replay_advance(struct replay *replay, uint64_t most)
{
    uint64_t played = 0;

    while (played < most && (replay->first_woken != 0 || replay->turns.count > 0)) {
        struct player *player = NULL;

        if (replay->first_woken != 0) {
            player = &replay->players[replay->first_woken - 1];
            replay->first_woken = player->next;
        } else {
            player = &replay->players[heap_top_key(&replay->turns).minor];
            heap_pop(&replay->turns);
            move_window(replay, player);
        }
        played += play_turn(replay, player);
    }
    return played;
}

struct notices *replay_notices(struct replay *replay)
{
    return &replay->notices;
}

bool replay_is_busy(const struct replay *replay)
{
    return replay->first_woken != 0 || replay->turns.count > 0 ||
           notices_are_waiting(&replay->notices);
}

bool replay_conclude(const struct replay *replay, uint64_t *lengths, struct error *error)
{
    for (size_t i = 0; i < replay->player_count; i++) {
        const struct player *player = &replay->players[i];
        const struct part *part = &replay->parts[i];

        if (player->step != NULL) {
            error_set(error,
                      "rank %" PRIu32 " would wait for ever in its call at %" PRIu64
                      " ns, as when a cut splits a collective",
                      part->rank, player->step->start);
            error->order = part->rank;
            return false;
        }
        lengths[part->stretch] = larger(lengths[part->stretch], part->last_compute + player->delay);
    }
    return !replay->has_cycle || FAIL(error, "the stretches depend on each other");
}

/* Small windows stay in the cache. Only a scratch file is better read in large pieces. */
static size_t choose_window_steps(const struct script *script, size_t player_count)
{
    size_t share =
        script->storage->memory / WINDOWS_DIVISOR / sizeof(struct step) / larger(player_count, 1);

    return spool_spilled_size(script->spool) > 0 ? clamp(share, BLOCK_STEPS, MOST_WINDOW_STEPS)
                                                 : BLOCK_STEPS;
}

struct replay *replay_create(const struct script *script, const struct vector *parts,
                             struct rank_groups *groups)
{
    struct replay *replay = allocate(1, sizeof *replay);

    *replay = (struct replay){
        .spool = script->spool,
        .parts = parts->items,
        .groups = groups,
        .players = allocate(parts->count, sizeof(struct player)),
        .player_count = parts->count,
        .window_steps = choose_window_steps(script, parts->count),
        .spilled = VECTOR_OF(char),
        .turns = VECTOR_OF(struct turn),
        .flights = flights_make(script->storage, FLIGHTS_DIVISOR),
        .notices = notices_make(script->storage, sizeof(struct notice)),
    };
    for (size_t i = 0; i < parts->count; i++) {
        const struct part *part = &replay->parts[i];

        replay->players[i] = (struct player){
            .delay = 0 - part->first_compute,
            .stretch = part->stretch,
            .unread = part->blocks,
            .unread_steps = part->count,
        };
        schedule(replay, &replay->players[i], part->start);
    }
    return replay;
}

void replay_destroy(struct replay *replay)
{
    for (size_t i = 0; i < replay->player_count; i++) {
        free(replay->players[i].buffer);
    }
    free(replay->players);
    vector_free(&replay->spilled);
    vector_free(&replay->turns);
    flights_free(&replay->flights);
    notices_free(&replay->notices);
    free(replay);
}
