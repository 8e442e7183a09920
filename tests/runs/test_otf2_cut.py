"""`cut` converts an OTF2 archive to a Paraver trace."""
from otf2_archive import Archive, Otf2Test
from support import DATA


class ConversionTest(Otf2Test):
    def convert(self, source, **options):
        self.succeed("cut", source, "-o", self.directory / "run.prv", **options)
        return self.directory / "run.prv"

    def test_the_trace_gives_the_tables_of_the_archive(self):
        source = DATA / "otf2/eztrace-late-rank/eztrace_log.otf2"
        alone = self.convert(source).read_bytes()
        converted = self.reduce(self.convert(source, workers=3), name="converted")
        original = self.reduce(source)

        self.assertEqual((self.directory / "run.prv").read_bytes(), alone)
        for table in "states", "efficiency":
            self.assertNotEqual(original[table], [])
            self.assertEqual(repr(converted[table]), repr(original[table]), table)
        self.assertEqual(sum(row["count"] for row in converted["messages"]),
                         sum(row["count"] for row in original["messages"])
                         - original.warnings()["unmatched_send"]["count"])
        for table in "calls", "waits":
            self.assertEqual(converted.of_ranks(table), original.of_ranks(table), table)

    def test_a_name_cannot_add_lines_to_the_pcf(self):
        archive = Archive([1])
        archive.span(0, 0, 10, "solve\nSTATES\n1 Lazy")
        result = self.reduce(self.convert(archive.save(self.directory)))

        self.assertEqual([row["name"] for row in result["states"]], ["Running"])
        self.assertEqual([row["name"] for row in result["calls"]], [r"solve\x0aSTATES\x0a1 Lazy"])
