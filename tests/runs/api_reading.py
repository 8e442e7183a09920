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


class ReadingTest(ToolTest):
    def assert_api_reads(self, path, program="dump_result"):
        tables = parse_dump(self.call(BUILD / "tests" / program, path).stdout)
        result = Result(path)

        self.assertLessEqual(set(result.tables), set(tables))
        for name, columns in tables.items():
            rows = result[name]
            for column in rows[0] if rows else columns:
                self.assertEqual(repr(columns[column]), repr([row[column] for row in rows]),
                                 (name, column))
