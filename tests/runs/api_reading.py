"""Holds what the public API reads against what h5py reads."""
from installed import BUILD, ToolTest
from support import Result


def parse_value(word):
    if word.startswith("t"):
        return bytes.fromhex(word[1:]).decode()
    return float.fromhex(word[1:]) if word.startswith("r") else int(word)


def parse_dump(text):
    """The output of dump_result, as {path in the file: {column: values}}."""
    tables = {}
    for line in text.splitlines():
        name, *words = line.split()
        if line.startswith("\t"):
            tables[next(reversed(tables))][name] = list(map(parse_value, words))
        else:
            tables[name.replace("ranks/", f"ranks/{int(words[0]):06}/", 1)] = {}
    return tables


def tables_as_groups(result):
    """The tables under their paths with groups. Those of a flat result are found by its index."""
    tables = {}
    for path, rows in result.tables.items():
        name = path.removeprefix("rank_")
        if name == path:
            tables[path] = rows
        for part in result[f"rank_index/{name}"] if name != path else []:
            own = rows[part["first_row"]:part["first_row"] + part["row_count"]]
            assert {row["rank"] for row in own} == {part["rank"]}
            tables[f"ranks/{part['rank']:06}/{name}"] = [
                dict(list(row.items())[1:]) for row in own]
    return tables


class ReadingTest(ToolTest):
    def assert_api_reads(self, path, program="dump_result"):
        tables = parse_dump(self.call(BUILD / "tests" / program, path).stdout)
        stored = tables_as_groups(Result(path))

        self.assertLessEqual(set(stored), set(tables))
        for name, columns in tables.items():
            rows = stored.get(name, [])
            for column in rows[0] if rows else columns:
                self.assertEqual(repr(columns[column]), repr([row[column] for row in rows]),
                                 (name, column))
