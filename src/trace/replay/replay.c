#include "trace/replay/replay.h"

#include <inttypes.h>

#include "base/heap.h"
#include "base/memory.h"
#include "trace/analyses/totals.h"
#include "trace/records/mpi_values.h"
#include "trace/replay/collectives.h"
#include "trace/replay/flights.h"

enum {
    TURN_STEPS = 64, /* a rank's turn, unless it has to wait first */
    MOST_WINDOW_STEPS = 2048,
    LEAST_IN_FLIGHT = 1 << 16,
    IN_FLIGHT_ITEM_SIZE = 128, /* about what a message or an operation takes */
};

struct player {
    struct step_stream unread;
    const struct step *window;
    size_t window_count;
    struct step *buffer;

    uint64_t delay;            /* all that it has waited */
    bool is_waiting;           /* in the first step of its window */
    uint64_t unready_partners; /* that the current call awaits */
    uint64_t latest_partner;   /* the ideal time of those that are ready */
    struct vector begun;       /* of struct participation: non-blocking collectives not yet ended */
    size_t first_begun;
    struct participation current; /* the collective that it waits in, if any */
};

/* A player that can go on. The one that is furthest behind in measured time goes first. */
struct turn {
    struct heap_key key; /* that time, and the player */
};

struct engine {
    const struct replay_inputs *inputs;
    struct player *players;
    size_t player_count;
    size_t window_steps;
    struct vector spilled; /* packed bytes */
    struct vector turns;
    struct flights flights;
    struct collectives collectives;
    struct waits *waits;
};

static void move_window(struct engine *engine, struct player *player)
{
    struct packed_records *unread = &player->unread.steps;

    if (player->buffer == NULL) {
        size_t size = smaller(unread->count, engine->window_steps) * sizeof(struct step);
        player->buffer = reallocate(NULL, size + BLOCK_SLACK, 1);
    }
    player->window = player->buffer;
    player->window_count = blocks_unpack(&STEP_LAYOUT, engine->inputs->streams->spool, unread,
                                         engine->window_steps, player->buffer, &engine->spilled);
}

/* NULL after the last. */
static inline const struct step *next_step(struct engine *engine, struct player *player)
{
    if (UNLIKELY(player->window_count == 0) && player->unread.steps.count > 0) {
        move_window(engine, player);
    }
    return player->window_count > 0 ? player->window : NULL;
}

static inline void finish_step(struct player *player)
{
    player->window++;
    player->window_count--;
}

static uint32_t number_of(const struct engine *engine, const struct player *player)
{
    return (uint32_t)(player - engine->players);
}

static void schedule(struct engine *engine, struct player *player)
{
    const struct step *step = next_step(engine, player);

    if (step != NULL) {
        heap_push(&engine->turns, &(struct turn){{step->start, number_of(engine, player)}});
    }
}

static inline void wait_until(struct player *player, uint64_t ideal_time)
{
    uint64_t compute = player->window->compute;

    player->delay = larger(player->delay + compute, ideal_time) - compute;
}

static void resume(struct engine *engine, struct player *player)
{
    player->is_waiting = false;
    finish_step(player);
    schedule(engine, player);
}

static bool is_dropped(const struct engine *engine, uint64_t message)
{
    const struct vector *dropped = &engine->inputs->streams->dropped;

    return dropped->count > 0 && bsearch(&message, dropped->items, dropped->count,
                                         dropped->item_size, compare_leading_words) != NULL;
}

static inline void release_waiter(struct engine *engine, struct side *side, uint64_t ideal_time)
{
    struct player *waiter = &engine->players[side->waiter];

    side->is_waiting = false;
    waiter->latest_partner = larger(waiter->latest_partner, ideal_time);
    if (--waiter->unready_partners == 0 && waiter->is_waiting) {
        wait_until(waiter, waiter->latest_partner);
        resume(engine, waiter);
    }
}

static inline void play_side(struct engine *engine, struct player *player, const struct step *step)
{
    struct flight *flight = flights_enter(&engine->flights, step->message);
    struct side *own = &flight->sides[step->kind == STEP_RECEIVER];
    struct side *other = &flight->sides[step->kind == STEP_SENDER];
    unsigned flags = step->flags;

    if (flags & IS_READY) {
        own->is_ready = true;
        own->ready_time = step->compute + player->delay;
        if (other->is_waiting) {
            release_waiter(engine, other, own->ready_time);
        }
    }
    if ((flags & AWAITS) && other->is_ready) {
        player->latest_partner = larger(player->latest_partner, other->ready_time);
    } else if (flags & AWAITS) {
        own->waiter = number_of(engine, player);
        own->is_waiting = true;
        player->unready_partners++;
    }

    own->has_ended |= (flags & ENDS_SIDE) != 0;
    if (own->has_ended && other->has_ended && own->is_ready && other->is_ready) {
        flights_remove(&engine->flights, flight);
    }
}

/* The id is 0 only after a failed read of the scratch file. */
static inline void play_message(struct engine *engine, struct player *player,
                                const struct step *step)
{
    if (step->message != 0 && !is_dropped(engine, step->message)) {
        play_side(engine, player, step);
    }
    if ((step->flags & ENDS_CALL) && player->unready_partners > 0) {
        player->is_waiting = true;
    } else if (step->flags & ENDS_CALL) {
        wait_until(player, player->latest_partner);
    }
}

static void leave_current(struct engine *engine, struct player *player)
{
    collectives_leave(&engine->collectives, &player->current);
    player->current.operation = NULL;
}

static enum event_kind kind_of_call(const struct step *step)
{
    if (step->kind == STEP_END_COLLECTIVE) {
        return KIND_MPI_POINT_TO_POINT;
    }
    return step->kind == STEP_INITIALISE ? KIND_MPI_OTHER : KIND_MPI_COLLECTIVE;
}

/* The player's current collective is complete. */
static void end_collective(struct engine *engine, struct player *player)
{
    const struct step *step = player->window;
    struct arrival late = collectives_awaited(&player->current);
    uint32_t rank = (uint32_t)player->unread.rank;

    wait_until(player, player->current.operation->ideal_time);
    if (late.is_known && late.time > step->start && late.rank != rank) {
        uint32_t type = engine->inputs->trace->meanings.types[kind_of_call(step)];
        struct waiting_call call = {rank, type, step->call_value};
        uint64_t end = smaller(late.time, step->start + step->length);
        waits_add(engine->waits, call, late.rank,
                  windows_measure(engine->inputs->windows, step->start, end));
    }
    leave_current(engine, player);
}

static void await_collective(struct engine *engine, struct player *player, const struct step *step)
{
    struct operation *operation = player->current.operation;
    bool is_leaf = step->kind == STEP_COLLECTIVE && step->call_value == CALL_REDUCE &&
                   !(step->flags & IS_ROOT);

    if (is_leaf || !(step->flags & IS_ANALYSED)) {
        leave_current(engine, player);
    } else if (operation->missing == 0) {
        end_collective(engine, player);
    } else {
        *(uint32_t *)vector_extend(&operation->waiters, 1) = number_of(engine, player);
        player->is_waiting = true;
    }
}

static bool enter_collective(struct engine *engine, struct player *player, const struct step *step,
                             struct error *error)
{
    if (!collectives_enter(&engine->collectives, (uint32_t)player->unread.rank, step,
                           step->compute + player->delay, &player->current, error)) {
        return false;
    }

    struct operation *operation = player->current.operation;
    for (size_t i = 0; operation->missing == 0 && i < operation->waiters.count; i++) {
        struct player *waiter = &engine->players[*(uint32_t *)vector_at(&operation->waiters, i)];
        end_collective(engine, waiter);
        resume(engine, waiter);
    }

    if (step->kind != STEP_BEGIN_COLLECTIVE) {
        await_collective(engine, player, step);
    } else if (player->unread.ended_collectives > 0) {
        /* They end oldest first, so those beyond the stream's last end need not be kept. */
        player->unread.ended_collectives--;
        vector_append(&player->begun, &player->current, 1);
        player->current.operation = NULL;
    } else {
        leave_current(engine, player);
    }
    return true;
}

static void end_oldest_begun(struct engine *engine, struct player *player, const struct step *step)
{
    struct participation *begun = player->begun.items;

    player->current = begun[player->first_begun++];
    if (2 * player->first_begun >= player->begun.count) {
        player->begun.count -= player->first_begun;
        memmove(begun, begun + player->first_begun, player->begun.count * sizeof *begun);
        player->first_begun = 0;
    }
    await_collective(engine, player, step);
}

static bool play_turn(struct engine *engine, struct player *player, struct error *error)
{
    for (int played = 0; played < TURN_STEPS; played++) {
        const struct step *step = next_step(engine, player);

        if (step == NULL) {
            return true;
        }
        if (step->kind == STEP_SENDER || step->kind == STEP_RECEIVER) {
            play_message(engine, player, step);
        } else if (step->kind == STEP_END_COLLECTIVE) {
            end_oldest_begun(engine, player, step);
        } else if (!enter_collective(engine, player, step, error)) {
            return false;
        }
        if (player->is_waiting) {
            return true;
        }
        finish_step(player);
    }
    schedule(engine, player);
    return true;
}

static bool play(struct engine *engine, struct error *error)
{
    size_t most_in_flight = larger(engine->inputs->budget / IN_FLIGHT_ITEM_SIZE,
                                   LEAST_IN_FLIGHT + TURN_STEPS * engine->player_count);

    for (size_t i = 0; i < engine->player_count; i++) {
        schedule(engine, &engine->players[i]);
    }
    while (engine->turns.count > 0) {
        struct player *player = &engine->players[heap_top_key(&engine->turns).minor];

        heap_pop(&engine->turns);
        if (!play_turn(engine, player, error)) {
            return false;
        }
        if (engine->flights.count + engine->collectives.operation_count > most_in_flight) {
            return FAIL(error, "more messages and collectives are in flight than --memory holds");
        }
    }
    return true;
}

static bool check_finished(const struct engine *engine, struct error *error)
{
    for (size_t i = 0; i < engine->player_count; i++) {
        const struct player *player = &engine->players[i];
        if (player->is_waiting) {
            return FAIL(error,
                        "rank %" PRIu64 " would wait for ever in its call at %" PRIu64
                        " ns, as when a cut splits a collective",
                        player->unread.rank, player->window->start);
        }
    }
    return collectives_check_complete(&engine->collectives, error);
}

/* Small windows stay in the cache. Only a scratch file is better read in large pieces. */
static size_t choose_window_steps(const struct replay_inputs *inputs)
{
    const struct step_streams *streams = inputs->streams;
    size_t share = inputs->budget / sizeof(struct step) / larger(streams->streams.count, 1);

    return spool_spilled_size(streams->spool) > 0 ? clamp(share, BLOCK_STEPS, MOST_WINDOW_STEPS)
                                                  : BLOCK_STEPS;
}

static struct engine engine_make(const struct replay_inputs *inputs, struct waits *waits)
{
    const struct vector *streams = &inputs->streams->streams;
    struct engine engine = {
        .inputs = inputs,
        .players = allocate(streams->count, sizeof(struct player)),
        .player_count = streams->count,
        .window_steps = choose_window_steps(inputs),
        .spilled = VECTOR_OF(char),
        .turns = VECTOR_OF(struct turn),
        .collectives = collectives_make(inputs->trace, inputs->application),
        .waits = waits,
    };

    for (size_t i = 0; i < streams->count; i++) {
        engine.players[i].unread = *(const struct step_stream *)vector_at(streams, i);
        engine.players[i].begun = VECTOR_OF(struct participation);
    }
    return engine;
}

static void engine_free(struct engine *engine)
{
    for (size_t i = 0; i < engine->player_count; i++) {
        struct player *player = &engine->players[i];
        if (player->current.operation != NULL) {
            leave_current(engine, player);
        }
        for (size_t begun = player->first_begun; begun < player->begun.count; begun++) {
            collectives_leave(&engine->collectives, vector_at(&player->begun, begun));
        }
        vector_free(&player->begun);
        free(player->buffer);
    }
    free(engine->players);
    vector_free(&engine->spilled);
    vector_free(&engine->turns);
    flights_free(&engine->flights);
    collectives_free(&engine->collectives);
}

bool replay(const struct replay_inputs *inputs, struct ideal_times *times, struct waits *waits,
            struct error *error)
{
    struct engine engine = engine_make(inputs, waits);
    bool ok = play(&engine, error) && check_finished(&engine, error);

    *times = (struct ideal_times){0};
    for (size_t i = 0; i < engine.player_count; i++) {
        const struct player *player = &engine.players[i];
        times->duration = larger(times->duration, player->unread.compute + player->delay);
        times->compute = larger(times->compute, player->unread.compute);
    }
    engine_free(&engine);
    return ok;
}
