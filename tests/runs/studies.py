"""Studies of many runs, as Caliper's files."""
import json

from caliper import as_json_split
from support import RunTest, run


def profile(seconds, ranks=1, **metadata):
    """`seconds` maps paths such as "main;solve" to each rank's self time, or to all its metrics."""
    records = [{"path": path.split(";"), "mpi.rank": rank,
                **(value if isinstance(value, dict) else {"time": value})}
               for path, value in seconds.items() for rank in range(ranks)]
    document = json.loads(as_json_split(records, {key: str(it) for key, it in metadata.items()}))
    document["column_metadata"][document["columns"].index("time")]["attribute.unit"] = "sec"
    return json.dumps(document)


class StudyTest(RunTest):
    def study(self, name, profiles):
        """The path of their result."""
        for number, text in enumerate(profiles):
            self.write(f"{name}/{number:04}.json", text)
        self.succeed("reduce", self.directory / name, "-o", self.directory / f"{name}.h5")
        return self.directory / f"{name}.h5"

    def output(self, *arguments, status=0):
        done = run(*arguments)
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done.stdout

    def json(self, *arguments, status=0):
        return json.loads(self.output(*arguments, "--to", "json", status=status))
