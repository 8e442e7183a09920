"""Failures at the end of the write, and in the flat layout, keep the earlier result."""
from faults import FaultTest
from support import DATA


class WriteFaultTest(FaultTest):
    def assert_fails(self, fault, cause, *flags):
        self.refuse("reduce", *self.arguments(DATA / "traces/stencil_4x2.prv"), *flags, workers=2,
                    environment=fault, saying=[f"{self.output}: cannot write: {cause}"])
        self.assert_nothing_changed()

    def test_the_result_is_synced_before_it_replaces_the_earlier_one(self):
        self.assert_fails(self.fault("fsync", ".partial"), "Input/output error")

    def test_the_disk_fills_under_a_flat_table(self):
        self.assert_fails(self.fault("pwrite", ".partial", after=1), "No space left on device",
                          "--layout", "flat", "--records")
