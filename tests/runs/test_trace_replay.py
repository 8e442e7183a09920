"""Each rule of the ideal-network replay, and the waits, on traces to work out on paper.

Most have two ranks. The late one, rank 0, is in a call from 600 to 610 and ends at 700. The early
one, rank 1, is in a call from 100 to 620 and ends at 1000. In ideal time a call costs only its
waiting, so the late rank ends at 690. The early one ends at 600 + 380 if it has to wait, and at
100 + 380 if not.
"""
import math

import paraver as prv
from support import RunTest

WAITS, GOES_ON = 980, 690
LATE, EARLY = 0, 1
SMALL, LARGE = 32767, 32768
ROOT = (prv.IS_ROOT, 1)


def pair(late, early, before=(), late_before=()):
    """`late` and `early` are a call's name, or its name and the pairs on its first line."""
    late, early = ((call,) if isinstance(call, str) else call for call in (late, early))
    trace = prv.Trace([1, 1])
    trace.program(LATE, [*late_before, (late[0], 600, 610, *late[1:])], 700)
    trace.program(EARLY, [*before, (early[0], 100, 620, *early[1:])], 1000)
    return trace


def early_receiver(call="Recv", size=8):
    is_blocking = call in ("Recv", "Sendrecv")
    trace = pair("Send", call, before=[] if is_blocking else [("Irecv", 50, 60)])
    trace.message(LATE, EARLY, sent=600, posted=100 if is_blocking else 50, completed=620,
                  size=size)
    return trace


def early_sender(call, size):
    trace = pair("Recv", call)
    trace.message(EARLY, LATE, sent=100, posted=600, completed=610, size=size)
    return trace


class ReplayTest(RunTest):
    def ideal(self, trace, *flags, **options):
        result = self.reduce(trace.save(self.directory), *flags, **options)
        self.assertIn("ideal_duration_ns", result.attributes, result.stderr)
        return result.attributes["ideal_duration_ns"]

    def assert_no_ideal_time(self, trace, *flags, **options):
        result = self.reduce(trace.save(self.directory), *flags, **options)
        self.assertNotIn("ideal_duration_ns", result.attributes)
        for row in (row for row in result["efficiency"] if row["model"] == "bsc"):
            needs_replay = row["metric"] in ("serialisation_efficiency", "transfer_efficiency")
            self.assertEqual(math.isnan(row["value"]), needs_replay, row)
        return result

    def test_the_call_that_completes_a_receive_waits_for_the_send(self):
        for call in "Recv", "Sendrecv", "Wait", "Waitall", "Waitany", "Test":
            with self.subTest(call):
                self.assertEqual(self.ideal(early_receiver(call)), WAITS)

    def test_only_large_blocking_sends_wait_for_their_receive(self):
        for call, size, expected in [
            ("Send", SMALL, GOES_ON), ("Ssend", SMALL, GOES_ON), ("Send", LARGE, WAITS),
            ("Ssend", LARGE, WAITS), ("Rsend", LARGE, WAITS), ("Sendrecv", LARGE, WAITS),
            ("Bsend", LARGE, GOES_ON), ("Issend", LARGE, GOES_ON), ("Irsend", LARGE, GOES_ON),
            ("Ibsend", LARGE, GOES_ON), ("Start", LARGE, GOES_ON),
        ]:
            with self.subTest(call=call, size=size):
                self.assertEqual(self.ideal(early_sender(call, size)), expected)

    def test_the_eager_limit_moves(self):
        self.assertEqual(self.ideal(early_sender("Send", 1024), "--eager-limit", "1K"), WAITS)
        self.assertEqual(self.ideal(early_sender("Send", LARGE), "--eager-limit", "1M"), GOES_ON)

    def test_neither_a_large_isend_nor_its_wait_waits(self):
        trace = pair("Recv", "Wait", before=[("Isend", 50, 60)])
        trace.message(EARLY, LATE, sent=50, posted=600, completed=610, size=LARGE)
        self.assertEqual(self.ideal(trace), GOES_ON)

    def test_a_large_send_waits_for_the_posting_and_not_the_completion(self):
        trace = pair("Wait", "Send", late_before=[("Irecv", 500, 510)])
        trace.message(EARLY, LATE, sent=100, posted=500, completed=610, size=LARGE)
        self.assertEqual(self.ideal(trace), 500 + 380)

    def test_a_time_shared_by_two_calls_names_the_last_opened(self):
        trace = pair("Recv", "Send", before=[("Isend", 50, 100)])
        trace.message(EARLY, LATE, sent=100, posted=600, completed=610, size=LARGE)
        self.assertEqual(self.ideal(trace), WAITS)

    def test_calls_without_a_message_wait_for_nothing(self):
        self.assertEqual(self.ideal(pair("Send", "Recv")), GOES_ON)

    def test_a_message_with_a_time_outside_calls_is_dropped(self):
        for times in (590, 100, 620), (600, 90, 620), (600, 100, 630):
            trace = pair("Send", "Recv")
            trace.message(LATE, EARLY, *times)
            self.assertEqual(self.ideal(trace), GOES_ON, times)

    def test_collectives(self):
        for late, early, expected in [
            ("Barrier", "Barrier", WAITS), ("Allreduce", "Allreduce", WAITS),
            ("Bcast", ("Bcast", ROOT), WAITS), (("Gather", ROOT), "Gather", WAITS),
            ("Reduce", ("Reduce", ROOT), WAITS), (("Reduce", ROOT), "Reduce", GOES_ON),
            ("Init", "Init", WAITS), ("Finalize", "Finalize", GOES_ON),
            ("Comm_split", "Comm_split", GOES_ON), ("Win_fence", "Win_fence", WAITS),
            ("File_write_all", "File_write_all", WAITS), ("File_write", "File_write", GOES_ON),
        ]:
            with self.subTest(late=late, early=early):
                self.assertEqual(self.ideal(pair(late, early)), expected)

    def test_a_non_blocking_collective_is_completed_by_wait_or_waitall(self):
        for call, expected in ("Wait", 500 + 380), ("Waitall", 500 + 380), ("Test", 680):
            trace = pair(call, call, before=[("Iallreduce", 50, 60)],
                         late_before=[("Iallreduce", 500, 510)])
            self.assertEqual(self.ideal(trace), expected, call)

    def test_waitall_leaves_a_collective_that_cannot_have_ended(self):
        trace = pair("Wait", "Wait", before=[("Iallreduce", 50, 60), ("Waitall", 70, 80)],
                     late_before=[("Iallreduce", 500, 510)])
        result = self.reduce(trace.save(self.directory))
        self.assertEqual(result.attributes["ideal_duration_ns"], 500 + 380)
        self.assertEqual([(row["call"], row["wait_ns"]) for row in result.of_ranks("waits")],
                         [("MPI_Wait", 400)])

    def test_a_fence_waits_only_for_those_that_came_before_it_ended(self):
        trace = prv.Trace([1, 1, 1])
        for rank, (start, end, last) in enumerate([(600, 610, 700), (100, 320, 1000),
                                                   (300, 310, 400)]):
            trace.program(rank, [("Win_fence", start, end)], last)
        self.assertEqual(self.ideal(trace, workers=3), 300 + 680)

    def test_fences_that_the_ranks_make_unequally_often_wait_for_nothing(self):
        trace = pair("Win_fence", "Win_fence", before=[("Win_fence", 10, 20)])
        result = self.reduce(trace.save(self.directory), workers=2)
        self.assertEqual(result.attributes["ideal_duration_ns"], GOES_ON)
        self.assertEqual(result.of_ranks("waits"), [])
        self.assertIn("collective_uneven", result.warnings())

    def test_a_probe_waits_for_the_message_that_the_next_receive_takes(self):
        trace = prv.Trace([1, 1])
        trace.program(LATE, [("Send", 600, 610)], 700)
        trace.program(EARLY, [("Probe", 100, 610), ("Probe", 620, 630), ("Recv", 700, 710)], 1000)
        trace.message(LATE, EARLY, sent=600, posted=700, completed=710)
        result = self.reduce(trace.save(self.directory))
        self.assertEqual(result.attributes["ideal_duration_ns"], 600 + 10 + 70 + 290)
        self.assertEqual([tuple(row.values()) for row in result.of_ranks("waits")],
                         [(EARLY, "MPI_Probe", LATE, 1, 500, 500)])

    def test_collectives_without_a_communicator_are_of_all_ranks_if_they_can_be(self):
        def nameless(early_end):
            trace = prv.Trace([1, 1])
            for rank, start, end, last in (LATE, 600, 610, 700), (EARLY, 100, early_end, 1000):
                trace.state(rank, 0, start)
                trace.span(rank, start, end, prv.COLLECTIVE, 10)
                trace.event(rank, last, (prv.APPLICATION, 0))
            return trace

        result = self.reduce(nameless(620).save(self.directory))
        self.assertEqual(result.attributes["ideal_duration_ns"], WAITS)
        self.assertIn("communicator_guessed", result.warnings())
        self.assertRegex(self.assert_no_ideal_time(nameless(200)).stderr, "names no communicator")

    def test_messages_in_flight_and_outside_calls_spill(self):
        count = 40000
        trace = pair("Recv", "Isend")
        trace.call(EARLY, "Barrier", 700, 710)
        trace.call(LATE, "Barrier", 620, 710)
        trace.call(LATE, "Waitall", 720, 730)
        for _ in range(count):
            trace.message(EARLY, LATE, sent=100, posted=600, completed=730)
            trace.message(EARLY, LATE, sent=50, posted=600, completed=610)
        for workers in 1, 2:
            result = self.reduce(trace.save(self.directory), "--memory", "1M", "--scratch",
                                 self.directory, workers=workers)
            self.assertEqual(result.attributes["ideal_duration_ns"], 610 + 290)
            self.assertEqual([row["count"] for row in result["warnings"]
                              if row["kind"] == "message_outside_call"], [count])

    def test_stretches_between_barriers_share_their_meetings(self):
        trace, turns = prv.Trace([1, 1]), 2000
        calls = [[], []]
        for turn in range(turns):
            time, late = 100 * turn, turn % 2
            calls[late] += [("Irecv", time, time + 1), ("Isend", time + 10, time + 11),
                            ("Barrier", time + 51, time + 90), ("Wait", time + 90, time + 100)]
            calls[1 - late] += [("Irecv", time, time + 1), ("Isend", time + 10, time + 11),
                                ("Barrier", time + 20, time + 90), ("Wait", time + 90, time + 100)]
            for rank in 0, 1:
                trace.message(rank, 1 - rank, time + 10, time, time + 95)
        for rank in 0, 1:
            trace.program(rank, calls[rank], 100 * turns)
        result = self.reduce(trace.save(self.directory), workers=2)

        self.assertEqual(result.attributes["ideal_duration_ns"], 49 * turns)
        for worker in result["provenance/workers"]:
            self.assertEqual(worker["replayed_steps"], 3 * turns)
            self.assertLess(worker["meetings"], turns / 10)

    def test_a_ping_pong_moves_to_one_worker(self):
        trace, turns = prv.Trace([1] * 5), 2000
        calls = [[] for _ in range(5)]
        for turn in range(turns):
            time, sender, receiver = 100 * turn, turn % 5, (turn + 1) % 5
            calls[sender].append(("Send", time + 10, time + 11))
            calls[receiver].append(("Recv", max(0, time - 389), time + 100))
            trace.message(sender, receiver, time + 10, max(0, time - 389), time + 100)
        for rank in range(5):
            trace.program(rank, calls[rank], calls[rank][-1][2])
        result = self.reduce(trace.save(self.directory), workers=5)

        self.assertEqual(result.attributes["ideal_duration_ns"], 10 * turns)
        self.assertLess(result["provenance/workers"][0]["meetings"], turns / 2)

    def test_a_collective_binds_only_the_members_of_its_communicator(self):
        trace = prv.Trace([1, 1, 1])
        for rank, start, end, communicator in (0, 600, 610, 2), (1, 900, 905, 3), (2, 100, 620, 2):
            trace.call(rank, "Barrier", start, end, (prv.COMMUNICATOR, communicator))
        for rank, end in enumerate([700, 910, 1000]):
            trace.event(rank, end, (prv.APPLICATION, 0))
        trace.communicator(0, 2)
        trace.communicator(1)
        self.assertEqual(self.ideal(trace, workers=3), WAITS)

    def test_a_chain_of_thousands_of_ranks(self):
        count = 4096
        trace = prv.Trace([1] * count)
        for rank in range(count):
            receive = [("Recv", 1, 10 * rank)] if rank else []
            trace.program(rank, [*receive, ("Send", 10 * rank + 3, 10 * rank + 4)], 10 * rank + 5)
            if rank:
                trace.message(rank - 1, rank, sent=10 * rank - 7, posted=1, completed=10 * rank)
        self.assertEqual(self.ideal(trace, "--bins", 1, workers=2), 3 * count + 1)

    def test_a_delay_travels_along_a_chain(self):
        trace = prv.Trace([1, 1, 1])
        trace.program(2, [("Send", 300, 350)], 400)
        trace.program(1, [("Recv", 10, 400), ("Send", 600, 650)], 700)
        trace.program(0, [("Recv", 20, 750)], 800)
        trace.message(2, 1, sent=300, posted=10, completed=400)
        trace.message(1, 0, sent=600, posted=20, completed=750)
        trace.event(0, 850, (prv.APPLICATION, 0))
        self.assertEqual(self.ideal(trace, workers=2), 300 + 200 + 100)

    def test_an_ideal_run_shorter_than_the_computation_gives_no_metric(self):
        trace = prv.Trace([1], end=5000)
        trace.call(0, "Comm_rank", 10, 20)
        trace.state(0, 20, 5000)
        result = self.reduce(trace.save(self.directory))
        self.assertEqual(result.attributes["ideal_duration_ns"], 10)
        self.assertIn("ideal_too_short", result.warnings())
        self.assertEqual({repr(row["value"]) for row in result["efficiency"]
                          if row["metric"].startswith(("serialisation", "transfer"))}, {"nan"})

    def test_all_time_outside_calls_keeps_its_length_up_to_the_last_event(self):
        trace = prv.Trace([2], end=5000)
        trace.state(0, 100, 200, prv.FLUSHING)
        trace.state(0, 200, 300, prv.DISABLED)
        trace.span(0, 300, 600, prv.REGION, 3)
        trace.call(0, "Comm_rank", 700, 770)
        trace.event(0, 900, (prv.APPLICATION, 0))
        trace.event(0, 2000, (prv.APPLICATION, 0), thread=1)
        self.assertEqual(self.ideal(trace), 900 - 70)

    def test_a_cut_trace_may_close_what_it_never_opened_and_leave_a_call_open(self):
        trace = prv.Trace([1])
        trace.event(0, 50, (prv.POINT_TO_POINT, 0))
        trace.call(0, "Recv", 400, None)
        trace.event(0, 900, (prv.INSTRUCTIONS, 1))
        self.assertEqual(self.ideal(trace), 400)

    def test_a_replay_that_cannot_finish_gives_no_number_and_says_why(self):
        deadlock = pair("Send", "Send", before=[("Recv", 10, 20)], late_before=[("Recv", 10, 20)])
        deadlock.message(LATE, EARLY, sent=600, posted=10, completed=20)
        deadlock.message(EARLY, LATE, sent=100, posted=10, completed=20)
        threaded = prv.Trace([2])
        threaded.program(0, [("Comm_rank", 10, 20)], 100)
        threaded.call(0, "Recv", 30, 40, thread=1)

        for name, trace, workers in [("a member is missing", pair("Barrier", "Recv"), 2),
                                     ("operations differ", pair("Barrier", "Allreduce"), 1),
                                     ("deadlock", deadlock, 1), ("other threads", threaded, 1)]:
            with self.subTest(name):
                self.assertRegex(self.assert_no_ideal_time(trace, workers=workers).stderr, "replay")

    def test_a_stuck_replay_says_the_same_on_any_number_of_workers(self):
        trace = prv.Trace([1, 1, 1])
        barriers = [("Barrier", time, time + 10) for time in (100, 200, 300)]
        trace.program(0, barriers, 400)
        trace.program(1, [*barriers[:2], ("Recv", 250, 260), barriers[2]], 400)
        trace.program(2, [*barriers, ("Send", 350, 360)], 400)
        trace.message(2, 1, sent=350, posted=250, completed=260)
        for workers in 1, 2, 3:
            self.assertRegex(self.assert_no_ideal_time(trace, workers=workers).stderr,
                             "rank 0 would wait for ever in its call at 300 ns")

    def test_a_cut_loses_only_the_waits_that_cannot_be_matched(self):
        early = [("Barrier", 100 * turn + 10, 100 * turn + 50) for turn in range(3)]
        late = [("Barrier", 100 * turn + 40, 100 * turn + 50) for turn in range(3)]
        for name, kept, waits in ("at the end", late[:2], [60]), ("at the start", late[1:], []):
            with self.subTest(name):
                trace = prv.Trace([1, 1])
                trace.program(LATE, kept, 300)
                trace.program(EARLY, early, 300)
                result = self.assert_no_ideal_time(trace, workers=2)
                self.assertEqual([row["wait_ns"] for row in result.of_ranks("waits")], waits)
                self.assertRegex(result.stderr, "1 of 2 ranks never enter .* rank 1 enters at 210")
                self.assertIn("collective_unmatched", result.warnings())

    def test_no_replay(self):
        result = self.assert_no_ideal_time(early_receiver(), "--no-replay")
        self.assertEqual(result.of_ranks("waits"), [])


class CauseTest(RunTest):
    def test_waits_follow_the_measured_times_and_the_true_semantics(self):
        returned_early = pair("Recv", "Comm_rank", before=[("Send", 50, 60)])
        returned_early.message(EARLY, LATE, sent=50, posted=600, completed=610)
        for name, trace, waiting_call in [
            ("late sender", early_receiver(), "MPI_Recv"),
            ("late sender, non-blocking", early_receiver("Waitall"), "MPI_Waitall"),
            ("late receiver", early_sender("Send", LARGE), "MPI_Send"),
            ("late receiver, synchronous", early_sender("Ssend", 8), "MPI_Ssend"),
            ("eager send", returned_early, None),
            ("late root", pair(("Bcast", ROOT), "Bcast"), "MPI_Bcast"),
            ("early root of a broadcast", pair("Bcast", ("Bcast", ROOT)), None),
            ("early root of a gather", pair("Gather", ("Gather", ROOT)), "MPI_Gather"),
            ("root of a scatter by its size",
             pair(("Scatter", (prv.SENT_SIZE, 8)), ("Scatter", ROOT)), "MPI_Scatter"),
            ("root of a gather by its size",
             pair(("Gather", ROOT), ("Gather", (prv.RECEIVED_SIZE, 8))), "MPI_Gather"),
            ("late rank in a fence", pair("Win_fence", "Win_fence"), "MPI_Win_fence"),
            ("late rank before a scan", pair("Scan", "Scan"), "MPI_Scan"),
            ("late root of a reduction", pair(("Reduce", ROOT), "Reduce"), None),
        ]:
            with self.subTest(name):
                self.assertEqual(
                    self.reduce(trace.save(self.directory)).of_ranks("waits"),
                    [{"rank": EARLY, "call": waiting_call, "late_rank": LATE, "count": 1,
                      "wait_ns": 500, "max_ns": 500}] if waiting_call else [])

    def test_a_barrier_waits_for_whoever_comes_last(self):
        trace = prv.Trace([1, 1, 1])
        for rank, (first, second) in enumerate([(10, 150), (40, 130), (90, 190)]):
            trace.program(rank, [("Barrier", first, 100), ("Barrier", second, 200)], 200)
        result = self.reduce(trace.save(self.directory), workers=2)
        self.assertEqual([tuple(row.values()) for row in result.of_ranks("waits")],
                         [(0, "MPI_Barrier", 2, 2, 120, 80), (1, "MPI_Barrier", 2, 2, 110, 60)])
        self.assertEqual([(row["waited_ns"], row["caused_ns"]) for row in result["late_ranks"]],
                         [(120, 0), (110, 0), (0, 230)])

    def test_a_late_rank_is_named_with_the_call_in_which_others_wait_most_for_it(self):
        trace = pair("Barrier", "Barrier", before=[("Recv", 10, 60)],
                     late_before=[("Send", 40, 50)])
        trace.message(LATE, EARLY, sent=40, posted=10, completed=60)
        self.assertEqual(
            [tuple(row.values()) for row in self.reduce(trace.save(self.directory))["late_ranks"]],
            [(LATE, 0, 530, "MPI_Barrier", 500), (EARLY, 530, 0, "", 0)])

    def test_partners_beyond_the_first_64_share_a_row(self):
        trace = prv.Trace([1] * 71)
        trace.program(0, [("Recv", 100 * rank, 100 * rank + 50) for rank in range(1, 71)], 8000)
        for rank in range(1, 71):
            trace.program(rank, [("Send", 100 * rank + 10, 100 * rank + 20)], 8000)
            trace.message(rank, 0, 100 * rank + 10, 100 * rank, 100 * rank + 50)
        result = self.reduce(trace.save(self.directory), workers=3)

        self.assertEqual({row["late_rank"]: row["wait_ns"] for row in result.of_ranks("waits")},
                         {-1: 60, **dict.fromkeys(range(1, 65), 10)})
        self.assertEqual([row["caused_ns"] for row in result["late_ranks"]], [0] + [10] * 70)

    def test_bursts_go_to_the_call_site_that_ends_them(self):
        trace = prv.Trace([1, 1])
        trace.labels[prv.CALLER] = {3: "relax", 4: "report"}
        trace.labels[prv.CALLER_LINE] = {5: "12 (heat.c, heat)", 6: "80 (heat.c, heat)"}
        relax, report = (((prv.CALLER, site), (prv.CALLER_LINE, site + 2)) for site in (3, 4))
        for rank, (first, second) in enumerate([(20, 130), (90, 160)]):
            trace.program(rank, [("Barrier", first, 100, *relax), ("Barrier", second, 200, *relax),
                                 ("Barrier", 205, 210, *report)], 210)
        result = self.reduce(trace.save(self.directory))

        self.assertCountEqual(
            [(row["rank"], row["caller"], row["count"], row["useful_ns"], row["max_ns"],
              row["mpi_ns"]) for row in result.of_ranks("bursts")],
            [(0, "relax", 2, 50, 30, 150), (0, "report", 1, 5, 5, 5),
             (1, "relax", 2, 150, 90, 50), (1, "report", 1, 5, 5, 5)])
        site, = (row for row in result["sites"] if row["caller"] == "relax")
        self.assertIn("12", site["location"])
        self.assertEqual([site[name] for name in ("call", "useful_ns", "max_rank", "rank_balance")],
                         ["MPI_Barrier", 200, 1, 100 / 150])

    def test_a_line_with_another_value_in_each_rank_is_one_site(self):
        trace = prv.Trace([1, 1])
        trace.labels[prv.CALLER] = {3: "relax"}
        trace.labels[prv.CALLER_LINE] = dict.fromkeys([5, 6, 7], "12 (heat.c, heat)")
        for rank, lines in enumerate([(5, 7), (6, 6)]):
            trace.program(rank, [("Barrier", start, start + 10, (prv.CALLER, 3),
                                  (prv.CALLER_LINE, line))
                                 for start, line in zip((20, 90), lines)], 100)
        result = self.reduce(trace.save(self.directory), workers=2)

        self.assertEqual([(row["count"], row["useful_ns"], row["ranks"], row["rank_balance"])
                          for row in result["sites"]], [(4, 160, 2, 1)])
        self.assertEqual([(row["count"], row["max_ns"]) for row in result.of_ranks("bursts")],
                         [(2, 60)] * 2)

    def test_a_call_keeps_its_site_around_the_calls_inside_it(self):
        trace = prv.Trace([1])
        trace.labels[prv.CALLER] = {3: "relax"}
        trace.program(0, [("Bcast", 20, 90, (prv.CALLER, 3))], 90)
        trace.call(0, "Send", 30, 40)
        trace.call(0, "Send", 50, 55)
        result = self.reduce(trace.save(self.directory))

        self.assertEqual([(row["call"], row["caller"], row["count"], row["mpi_ns"])
                          for row in result["sites"]],
                         [("MPI_Bcast", "relax", 1, 55), ("MPI_Send", "", 2, 15)])
        self.assertEqual(result["threads"][0]["mpi_ns"], 70)
        self.assertEqual({row["name"]: row["total_ns"] for row in result["calls"]},
                         {"MPI_Bcast": 70, "MPI_Send": 15})
