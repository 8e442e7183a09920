"""Commands under the limits of `ulimit`, as on a login node."""
import json
import os
import resource
import unittest

from profile_views import literal
from support import DATA, RunTest


def limited(limit, value):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (value, value))}


class LimitsTest(RunTest):
    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer maps terabytes")
    def test_a_small_input_needs_little_address_space(self):
        for path in DATA / "traces/stencil_4x2.prv", DATA / "papi/v7-reads":
            result = self.reduce(path, "--memory", "64G", **limited(resource.RLIMIT_AS, 1 << 30))
            self.assert_same(result, self.reduce(path, name="free"))

    def test_views_of_many_metrics(self):
        """A view that set each metric beside every other would pass the limit many times over."""
        metrics = {f"event {number}": number + 1 for number in range(60_000)}
        result = self.directory / "wide.h5"
        self.succeed("reduce", self.write("wide.json", json.dumps([literal("main", **metrics)])),
                     "-o", result)
        limit = limited(resource.RLIMIT_CPU, 20)
        self.assertIn("59991", self.succeed("show", result, **limit).stdout)
        self.assertIn("event 59999", self.succeed("compare", result, result, "--to", "csv",
                                                  "--include-unchanged", **limit).stdout)
