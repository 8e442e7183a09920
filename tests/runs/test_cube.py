"""Cube profiles: their trees and values in every encoding, and damaged archives."""
import gzip
import itertools
import random
import struct
import sys

from call_trees import ReaderTest, metadata, metrics, paths, statistics, threads, values
from cube_archive import TIME, VISITS, Call, Metric, Profile, header, padded, tar

LEAST, MOST = Metric("min_time", dtype="MINDOUBLE"), Metric("max_time", dtype="MAXDOUBLE")


def sample(**encoding):
    """The two orders of its nodes differ from each other, from breadth first, and from the ids."""
    return Profile([
        Call("a",
             Call("b", Call("d", Call("f", time=[1, 2, 0], visits=[7, 8, 0]), time=[3, 4, 0]),
                  time=[6, 8, 0], visits=[2, 2, 0]),
             Call("c<int>", Call("e", time=[0.5, 0, 9], visits=[5, 0, 6]), time=[1.5, 0, 9]),
             time=[10, 11, 12], visits=[1, 1, 1]),
        Call("g", Call("h", time=[0.25, 0, 0]), time=[0.75, 0, 0], visits=[3, 0, 0]),
    ], [(1, 0), (0, 0), (1, 1)], [TIME, VISITS, Metric("bytes_put", unit="bytes")], **encoding)


def large(**encoding):
    """Each metric has several blocks, and every call has a namesake far from it."""
    numbers = random.Random(1)

    def row():
        return [numbers.random() if column % 256 == 0 else 0 for column in range(2048)]

    calls = [Call(f"f{number % 300}", time=row(), min_time=row()) for number in range(600)]
    return Profile([Call("main", *calls, time=[1000] * 2048)],
                   [(column // 256, column % 256) for column in range(2048)], [TIME, LEAST],
                   **encoding)


class CubeTest(ReaderTest):
    def read(self, profile, *flags, **options):
        contents = profile if isinstance(profile, bytes) else profile.archive()
        return self.reduce(self.write("profile.cubex", contents), *flags, **options)

    def test_tree_metrics_and_values(self):
        result = self.read(sample())
        self.assertEqual(result.stderr.count("warning"), 0)
        self.assertEqual(threads(result), [(0, 0), (1, 0), (1, 1)])
        self.assertEqual(values(result, "time (inc)", rank=1), {
            "a": 10, "a/b": 6, "a/b/d": 3, "a/b/d/f": 1, "a/c<int>": 1.5, "a/c<int>/e": 0.5,
            "g": 0.75, "g/h": 0.25})
        self.assertEqual(values(result, "time (self)"),
                         {"a": 3, "a/b": 4, "a/b/d": 2, "a/b/d/f": 2})
        self.assertEqual(values(result, "visits", rank=1),
                         {"a": 1, "a/b": 2, "a/b/d/f": 7, "a/c<int>/e": 5, "g": 3})
        self.assertEqual(values(result, "visits", rank=1, thread=1), {"a": 1, "a/c<int>/e": 6})
        self.assertEqual(values(result, "bytes_put"), {})
        self.assertEqual([metrics(result)[name]["unit"] for name in ("time (inc)", "visits")],
                         ["s", ""])
        self.assertEqual([(row["file"], row["line"]) for row in result["nodes"][:2]],
                         [("a.c", 0), ("a.c", 2)])
        self.assertEqual(metadata(result), {"Creator": "a test"})

    def test_every_encoding_gives_one_result(self):
        expected = self.read(sample())
        for order, compressed, dense in itertools.product("<>", (False, True), (False, True)):
            with self.subTest(order=order, compressed=compressed, dense=dense):
                self.assert_same(
                    self.read(sample(order=order, compressed=compressed, dense=dense)), expected)

    def test_other_tar_headers(self):
        expected, members = self.read(sample()), sample().members()
        data, rest = members["0.data"], tar(dict(list(members.items())[1:]))
        record = b"12 size=%d\n" % len(data)
        for archive in (
                tar({f"./{name}": contents for name, contents in reversed(members.items())}),
                header("pax", len(record), b"x") + padded(record) + header("0.data", 0)
                + padded(data) + rest,
                header("0.data", b"\x80" + len(data).to_bytes(11, "big")) + padded(data) + rest):
            self.assert_same(self.read(archive), expected)

    def test_types_of_values(self):
        stored = {"INT8": -128, "UINT8": 255, "INT16": -2, "UINT16": 65535, "INT32": -70000,
                  "UINT32": 2**32 - 1, "INT64": -2**40, "INTEGER": -3, "UINT64": 2**63,
                  "FLOAT": 0.1}
        kinds = [*(Metric(name, dtype=name) for name in stored), TIME,
                 Metric("wrapped", dtype="UINT64"), Metric("tuple", dtype="TAU_ATOMIC"),
                 Metric("formula", "POSTDERIVED")]
        call = Call("main", time=[1], wrapped=[2**64 - 7], tuple=[1],
                    **{name: [value] for name, value in stored.items()})
        for order in "<>":
            result = self.read(Profile([call], metrics=kinds, order=order))
            self.assertEqual({name: values(result, name)["main"] for name in stored}, stored)
            self.assertEqual(values(result, "wrapped"), {})
            self.assertNotIn("tuple", metrics(result))
            self.assertEqual({kind: row["count"] for kind, row in result.warnings().items()},
                             {"negative_count": 1, "unread_metric": 2})

    def test_namesakes_are_summed_but_not_their_extremes(self):
        result = self.read(Profile([Call(
            "main",
            Call("f", time=[4, 0, 0], min_time=[2, 0, 0], max_time=[2, 0, 0]),
            Call("f", parameters=[("n", "3"), ("k", "x")], time=[1, 0, 0], min_time=[1, 0, 0]),
            Call("f", time=[8, 5, 0], min_time=[3, 5, sys.float_info.max], max_time=[5, 5, 0]),
            time=[20, 20, 20])], [(0, 0), (1, 0), (2, 0)], [TIME, LEAST, MOST]))
        self.assertEqual(list(paths(result, "label").values()),
                         ["main", "main/f", "main/f [n=3, k=x]"])
        number = {name: row["metric"] for name, row in metrics(result).items()}
        found = {(row["rank"], row["metric"]): row["value"] for row in result.of_ranks("values")
                 if row["node"] == 1}
        self.assertEqual([found[0, number[name]] for name in
                          ("time (inc)", "min_time", "max_time")], [12, 2, 5])
        least = next(row for row in result["statistics"]
                     if (row["node"], row["metric"]) == (1, number["min_time"]))
        self.assertEqual((least["present"], least["min"], least["max"]), (2, 2, 5))

    def test_streams_follow_the_threads_and_have_no_times(self):
        result = self.read(Profile(
            [Call("main", time=[0, 4, 0, 0]), Call("kernel", time=[9, 0, 0, 0])],
            [(0, 0, "accelerator stream"), (0, 0), (0, 1), (0, 7, "metric")]))
        self.assertEqual(threads(result), [(0, 0), (0, 1), (0, 2)])
        self.assertEqual(values(result, "time (inc)", thread=2), {"kernel": 9})
        self.assertEqual([row["active_ns"] for row in result["thread_times"]], [4 * 10**9, 0])

    def test_folders_of_profiles(self):
        self.write("runs/1/profile.cubex", sample().archive())
        self.write("runs/2/renamed", sample(compressed=True).archive())
        self.write("runs/2/notes.tar", tar({"notes": b"text"}))
        cut = self.write("runs/3/profile.cubex", sample().archive()[:2000])
        self.refuse_input(self.directory / "runs", f"{cut}: byte 2000")
        result = self.reduce(self.directory / "runs", "--skip-bad-files", workers=3)
        self.assertEqual([row["format"] for row in result["runs"]], ["cube", "cube"])
        self.assertEqual([row["run"] for row in result["thread_times"]], [0, 0, 0, 1, 1, 1])
        self.assertEqual(result.warnings()["bad_file"]["count"], 1)

    def test_a_large_file_is_split(self):
        profile = large()
        result = self.read(profile)
        calls = profile.roots[0].children
        self.assertEqual(values(result, "min_time", rank=3), {
            f"main/{first.name}": min(first.values["min_time"][768], last.values["min_time"][768])
            for first, last in zip(calls, calls[300:])})
        self.assertEqual(statistics(result, "time (inc)")["main/f299"]["present"], 8)

        shared = self.read(profile, "--memory", "16M", workers=3)
        self.assert_same(shared, result)
        self.assertEqual({row["worker"] for row in shared["provenance/ranges"]}, {0, 1, 2})

        members = large(compressed=True, order=">").members()
        self.assert_same(self.read(tar(members), workers=2), result)
        self.assert_same(self.read(tar(members | {"padding": bytes(2**21)}), workers=2), result)

    def refuse_archive(self, contents, saying):
        path = self.write("bad.cubex", contents)
        self.refuse_input(path, f"{path}: ", saying)

    def test_damaged_archives(self):
        whole, members = sample().archive(), sample().members()
        for contents, saying in [
            (b"", "the file is empty"),
            (b"<cube version=\"3.0\">", "does not begin with a tar header"),
            (whole[:600], "byte 600: the archive is cut short, within 0.data"),
            (whole[:2048], "byte 2048: the archive is cut short"),
            (whole[:1024] + b"x" * 512 + whole[1536:], "byte 1024: the archive is damaged"),
            (whole[:1024] + bytes(len(whole) - 1024), "has no anchor.xml"),
            (gzip.compress(whole), "unpack it first, with gunzip"),
            (b"PK\3\4" + bytes(600), "is a zip archive"),
            *((tar({name: members[name] for name in members if name != lost}), f"lacks {lost}")
              for lost in ("1.data", "1.index")),
        ]:
            self.refuse_archive(contents, saying)

    def test_damaged_values(self):
        def number(value):
            return struct.pack("<Q", value)

        for compressed, name, offset, new, saying in [
            (False, "1.index", 0, b"x", "1.index, of the metric visits, is damaged: it does not"),
            (False, "1.index", 11, b"\2", "no byte order"),
            (False, "1.index", 17, b"\2", "neither sparse nor dense"),
            (False, "1.index", 18, b"\6", "it ends early"),
            (False, "1.index", 18, b"\4", "120 bytes of values, and 4 call paths on 3 locations"),
            (False, "1.index", 22, b"\x08", "call path 8 is out of order, or not among the 8"),
            (False, "1.index", 26, b"\0", "call path 0 is out of order"),
            (False, "1.data", 1, b"x", "does not begin with CUBEX.DATA"),
            (True, "1.data", 11, number(2**61), f"cannot have {2**61} streams"),
            (True, "1.data", 19, number(24), "belongs to no row of its own"),
            (True, "1.data", 27, number(2**64 - 1), "reach past its end"),
            (True, "1.data", 35, number(0), "are in no stream"),
            (True, "1.data", 143, b"\xff\xff", "does not inflate to one row"),
            (True, "anchor.xml", 60, b"\xff" * 8, ""),
        ]:
            members = sample(compressed=compressed).members()
            members[name] = members[name][:offset] + new + members[name][offset + len(new):]
            self.refuse_archive(tar(members), saying)

    def test_damaged_definitions(self):
        members = sample().members()
        for old, new, saying in [
            (b"</cube>", b"", "the XML stops early"),
            (b'"4.4"', b'"3.0"', "anchor.xml:2: the version is '3.0'"),
            (b'calleeId="3"', b'calleeId="4"', "region 4 is called, but not defined"),
            (b'region id="3"', b'region id="0"', "region 0 is defined twice"),
            (b">visits<", b">time<", "two metrics have the name 'time'"),
            (b'location Id="2"', b'location Id="3"', "are not the numbers from 0"),
            (b"<name>t</name><rank>1", b"<rank>0", "rank 1 has thread 0 twice"),
            (b"<name>t</name><rank>1", b"<rank>-1", "the rank '-1' is not a number"),
            (b"<name>t</name><rank>1</rank>", b"", "a location has no rank"),
            (b"cnode", b"other", "defines no call path"),
        ]:
            anchor = members["anchor.xml"].replace(old, new)
            self.refuse_archive(tar(members | {"anchor.xml": anchor}), saying)
