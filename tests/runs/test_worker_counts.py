"""What /provenance/workers counts, to show how the work is shared."""
import time

from faults import FaultTest
from support import DATA, Result

TRACE = DATA / "traces/stencil_4x2.prv"


def column(result, name):
    return [row[name] for row in result["provenance/workers"]]


class WorkerCountsTest(FaultTest):
    def test_only_what_comes_from_other_workers_is_received(self):
        for source in [TRACE, "--no-replay"], [DATA / "tau/multi-callpath-threads"]:
            with self.subTest(source=source[0].name):
                shared = self.reduce(*source, workers=3)

                self.assertEqual(column(self.reduce(*source), "received_bytes"), [0])
                self.assertGreater(min(column(shared, "received_bytes")), 0)
                self.assertLess(sum(column(shared, "received_bytes")),
                                sum(column(shared, "sent_bytes")), "rows are sent too")

                meetings, = set(column(shared, "meetings"))
                self.assertGreater(meetings, 0)

    def test_waiting_for_another_worker_is_no_cpu_time(self):
        wait_s = 2
        with self.started(TRACE, 2, self.fault("pread", TRACE, worker=1, holds=True)) as process:
            self.assertTrue(self.is_held(process))
            time.sleep(wait_s)
            self.note.unlink()
            self.assertEqual(process.wait(), 0)

        for cpu_ns in column(Result(self.output), "cpu_ns"):
            self.assertTrue(0 < cpu_ns < wait_s * 1e9 / 4, cpu_ns)
