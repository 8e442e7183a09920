"""A result describes its own tables, and the manual lists its attributes and metadata."""
import h5py

from support import DATA, ROOT, RunTest

INPUTS = [DATA / "traces/stencil_4x2.prv", DATA / "papi/v7-reads"]


def section(page, heading):
    return (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1].partition("\n#")[0]


class OutputDocsTest(RunTest):
    def test_the_attributes_and_metadata_of_a_trace_are_listed(self):
        result = self.reduce(INPUTS[0])

        for name in result.attributes:
            self.assertIn(f"`{name}`", section("output.md", "Root attributes"))
        for row in result["metadata"]:
            self.assertIn(f"`{row['key']}`", section("inputs/paraver.md", "Metadata"))


class SelfDescriptionTest(RunTest):
    def check_descriptions(self, file):
        first_of_each = {}
        paths = []
        file.visit(paths.append)
        for path in paths:
            if isinstance(file[path], h5py.Dataset):
                name = "ranks/" + path.split("/", 2)[2] if path.startswith("ranks/") else path
                first_of_each.setdefault(name, file[path])

        self.assertIn("lowest rank", file["ranks"].attrs["description"])
        self.assertGreater(len(first_of_each), 10)
        for name, table in first_of_each.items():
            self.assertTrue(table.attrs["description"], name)
            for column, unit, description in zip(table.dtype.names, table.attrs["column_units"],
                                                 table.attrs["column_descriptions"]):
                self.assertTrue(description, (name, column))
                if (suffix := column.rpartition("_")[2]) in ("ns", "us", "s", "bytes"):
                    self.assertEqual(unit, suffix, (name, column))
            self.assertEqual(len(table.attrs["column_units"]), len(table.dtype.names))

    def test_every_table_is_described_in_the_file(self):
        for arguments in ([INPUTS[0], "--records"], [INPUTS[1]]):
            result = self.reduce(*arguments, workers=3)
            with self.subTest(arguments), h5py.File(result.path) as file:
                self.check_descriptions(file)
