"""Random MPI programs against the naive model of the replay, the waits and the bursts.

SHARDPROF_SEEDS=500 tries that many programs in place of the usual few.
"""
import os
import random

from random_program import random_program
from random_trace import choose_windows
from replay_model import ReplayModel
from trace_model import ModelledTest

SEEDS = range(int(os.environ.get("SHARDPROF_SEEDS", 10)))
LAUNCHES = (2, "1M"), (3, "1G"), (1, "1M"), (7, "1G"), (4, "4M")


class ReplayModelTest(ModelledTest):
    def assert_as_modelled(self, result, model):
        self.assertEqual(result.attributes.get("ideal_duration_ns"), model.ideal_duration(),
                         result.stderr)
        self.assertEqual(result.attributes["ideal_compute_ns"], model.ideal_compute())
        self.assert_rows("waits", result.of_ranks("waits"), model.waits(),
                         "rank", "call", "late_rank")
        self.assert_rows("late_ranks", result["late_ranks"], model.late_ranks(), "rank")
        self.assert_rows("bursts", result.of_ranks("bursts"), model.bursts(),
                         "rank", "call", "caller")

    def test_random_programs_agree_with_the_model(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                chance, trace = random.Random(seed), random_program(seed, 300, seed % 3 < 2)
                windows, flags = choose_windows(trace, 0, chance, [0, 1, 0, 3][seed % 4])
                workers, memory = LAUNCHES[seed % len(LAUNCHES)]
                trace.records.sort(key=lambda record: record.time)
                result = self.reduce(trace.save(self.directory), *flags,
                                     "--memory", memory, workers=workers)
                self.assert_as_modelled(result, ReplayModel(trace, windows))

    def test_a_program_whose_calls_do_not_fit_in_memory(self):
        trace = random_program(1001, 20000)
        path, model = trace.save(self.directory), ReplayModel(trace, [])
        for workers in 1, 2:
            result = self.reduce(path, "--memory", "1M", "--scratch", self.directory,
                                 workers=workers)
            self.assertTrue(all(row["spilled_bytes"] for row in result["provenance/workers"]))
            self.assert_as_modelled(result, model)
