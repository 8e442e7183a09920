"""`shardprof show` for a trace."""
import contextlib
import math
import os
import pty
import subprocess

import h5py

from made_results import efficiencies, write_result
from support import RunTest, command

MS = 1000000


def hybrid_tables():
    """Three ranks of two threads that run for 1 s."""
    return {
        "threads": [
            {"rank": rank, "thread": thread, "host": f"node{rank // 2}",
             "useful_ns": (useful + 40 * (1 - thread)) * MS, "omp_useful_ns": useful * MS,
             "mpi_ns": 100 * MS * (1 - thread),
             "useful_instructions": 3 * useful, "useful_cycles": 2 * useful}
            for rank, useful in enumerate([500, 780, 280]) for thread in range(2)],
        "states": [{"state": 1}],
        "efficiency": efficiencies(
            "bsc", parallel_efficiency=0.54, load_balance=0.6, mpi_load_balance=0.7,
            openmp_load_balance=0.9, communication_efficiency=0.9,
            mpi_communication_efficiency=0.95, serialisation_efficiency=math.nan,
            transfer_efficiency=math.nan)
        + efficiencies("additive", parallel_efficiency=0.55, process_efficiency=0.8,
                       thread_efficiency=0.75, load_balance=0.85, openmp_region_efficiency=0.77,
                       serial_region_efficiency=0.98),
        "functions": [
            {"name": "minor", "lost_share": 0.001, "imbalance_share": 0.0},
            {"name": "sweep\x1b[2J", "location": "sweep.c:12", "lost_share": 0.2,
             "imbalance_share": 0.15}],
        "calls": [
            {"kind": "user_function", "name": "solve", "total_ns": 3000 * MS, "count": 1},
            {"kind": "mpi", "name": "MPI_Send", "total_ns": 1 * MS, "count": 5},
            {"kind": "mpi", "name": "MPI_Allreduce", "total_ns": 45 * MS, "count": 1200}],
        "late_ranks": [{"rank": 0, "waited_ns": 200 * MS, "caused_ns": 60 * MS},
                       {"rank": 1, "caused_ns": 240 * MS}, {"rank": 2, "waited_ns": 100 * MS}],
        "sites": [
            {"call": "MPI_Send", "max_rank_useful_ns": 900 * MS, "rank_balance": 0.99},
            {"call": "MPI_Allreduce", "caller": "main", "location": "main.c:40", "max_rank": 1,
             "max_rank_useful_ns": 600 * MS, "rank_balance": 0.5}],
    }


class TraceSummaryTest(RunTest):
    def make(self, tables, **attributes):
        times = {"duration_ns": 1000 * MS, "analysed_ns": 1000 * MS}
        return write_result(self.directory / "run.h5", tables, **{**times, **attributes})

    def show(self, tables, *flags, **attributes):
        """The summary, with every run of white space as one space."""
        done = self.succeed("show", self.make(tables, **attributes), *flags)
        return " ".join(done.stdout.split())

    def test_findings_come_first_and_by_cost(self):
        self.assertIn(
            "3 ranks, 6 threads, 2 nodes, 1.00 s; IPC 1.50 at 0.00 GHz "
            "- Parallel efficiency is 54.0%. The largest loss is uneven work between ranks "
            "(MPI load balance 70.0%). "
            "- The most uneven computation is that before MPI_Allreduce in main at main.c:40: "
            "600 ms on rank 1, against a mean of 300 ms. "
            "- The OpenMP function sweep\\x1b[2J at sweep.c:12 loses 20.0% of the run: 15.0% to "
            "imbalance between its threads, and 5.0% to overhead. "
            "- Ranks wait for a late partner during 10.0% of the run, most of all for rank 1 "
            "(80.0% of that wait). POP efficiency",
            self.show(hybrid_tables()))

    def test_uneven_work_after_the_last_call_is_said_in_words(self):
        sites = [{"call": "(end)", "max_rank_useful_ns": 600 * MS, "rank_balance": 0.5}]
        self.assertIn("computation is that after the last MPI call: 600 ms on rank 0",
                      self.show({**hybrid_tables(), "sites": sites}))

    def test_serial_code_and_calls_are_blamed_when_nothing_costs_more(self):
        tables = {**hybrid_tables(), "sites": [], "late_ranks": []}
        text = self.show(tables)
        self.assertIn("takes 40.0 ms on the mean rank and leaves the other threads idle, which "
                      "loses 2.0% of the run. - MPI_Allreduce is the costliest MPI call: 1.5% of "
                      "the run, in 1,200 calls.", text)

    def test_model(self):
        text = self.show(hybrid_tables(), "--model", "additive")
        self.assertIn("(OpenMP region efficiency 77.0%)", text)
        self.assertIn("Thread efficiency 75.0%", text)
        self.assertNotIn("MPI load balance", text)

    def test_lists_are_ranked_and_cut(self):
        text = self.show(hybrid_tables(), "--top", "1")
        self.assertRegex(text, r"loaded ranks \(2 of 3\) [a-zA-Z ]+ "
                               r"1 800 ms 80.0% 100 ms node0 2 300 ms 30.0% 100 ms node1")
        self.assertRegex(text, r"MPI calls \(1 of 2\) [a-z ]+ 1.5% 45.0 ms 1,200")
        self.assertRegex(text, r"user functions and tasks [a-z ]+ 50.0% 3.00 s 1 ")
        self.assertNotIn("minor", text)
        self.assertNotIn("MPI_Send", text)

    def test_it_reads_no_group_of_a_rank(self):
        path = self.make(hybrid_tables())
        expected = self.succeed("show", path).stdout
        with h5py.File(path, "a") as file:
            file["ranks"] = "not a group"
        self.assertEqual(self.succeed("show", path).stdout, expected)

    def test_several_applications(self):
        tables = hybrid_tables()
        for thread in tables["threads"][2:]:
            thread["application"] = 1
        text = self.show(tables, application=1)
        self.assertIn("2 ranks, 4 threads", text)
        self.assertIn("holds 2 applications, and these figures are for application 1.", text)

    def test_disabled_tracing_is_said_only_without_roi(self):
        tables = hybrid_tables()
        tables["threads"][0]["disabled_ns"] = 600 * MS
        self.assertIn("disabled for 10.0% of the time", self.show(tables))

        tables["windows"] = [{"start_ns": 100 * MS, "end_ns": 200 * MS},
                             {"start_ns": 500 * MS, "end_ns": 900 * MS}]
        text = self.show(tables, window="--roi", analysed_ns=500 * MS)
        self.assertNotIn("disabled", text)
        self.assertIn("(--roi): all figures are for 500 ms in 2 spans, from 100 ms to 900 ms", text)

    def test_what_the_trace_lacks(self):
        self.assertIn("No serialisation or transfer", self.show(hybrid_tables()))
        self.assertNotIn("lacks", self.show(hybrid_tables(), ideal_duration_ns=900 * MS))

        bare = {"threads": [{}], "efficiency": efficiencies("bsc", parallel_efficiency=0.0)}
        text = self.show(bare, duration_ns=0, analysed_ns=0)
        for gap in ("No states", "No OpenMP regions", "No MPI calls"):
            self.assertIn(gap, text)
        self.assertNotIn("%", text)

        mode = [{"key": "tracing_mode", "value": "bursts"}]
        self.assertIn("burst mode", self.show({**bare, "metadata": mode}))

    def test_warnings(self):
        warnings = [{"count": 1500, "first_place": "run.prv:7", "message": "lines were skipped"}]
        self.assertIn("lines were skipped (1,500 times, first at run.prv:7)",
                      self.show({**hybrid_tables(), "warnings": warnings}))

    def on_terminal(self, path, **environment):
        reader, writer = pty.openpty()
        process = subprocess.Popen(command("show", path), stdout=writer,
                                   env={**os.environ, "TERM": "xterm", **environment})
        os.close(writer)
        text = b""
        with contextlib.suppress(OSError), open(reader, "rb", buffering=0) as terminal:
            while part := terminal.read(4096):
                text += part
        self.assertEqual(process.wait(), 0)
        return text.decode()

    def test_colour_only_on_a_terminal(self):
        path = self.make(hybrid_tables())
        coloured = self.on_terminal(path, NO_COLOR="")
        for cell in ("\x1b[1;31m54.0%", "\x1b[33m70.0%", "\x1b[32m90.0%"):
            self.assertIn(cell, coloured)
        self.assertNotIn("\x1b[2J", coloured)
        self.assertNotIn("\x1b", self.on_terminal(path, NO_COLOR="1"))
        self.assertNotIn("\x1b", self.succeed("show", path).stdout)
