"""Bad input gets one message with file, line and cause, and costs the user nothing."""
import ctypes
import gzip
import os
import re
import resource
import zlib

import paraver as prv
from support import RunTest

DATE = "#Paraver (01/02/2025 at 10:30)"
HEADER = f"{DATE}:9000_ns:1(2):1:2(2:1,1:1),1"

# Each with a pattern for the cause that the message must give.
BAD_LINES = {
    "1:1:1:1:1:10:2x:1": "digit|number|'x'",
    "1:1:1:1:1:10:2\0:1": "digit|number|byte",
    "# a hole\0\0:1:10:20:1": "NUL",
    "1:1:1:1:1:10 :20:1": "digit|number|blank|' '",
    "1:1:1:1:1::20:1": "empty|number",
    "1:1:1:1:1:-10:20:1": "negative|digit|number|'-'",
    "1:1:1:1:1:10:20": "fields",
    "1:1:1:1:1:10:20:1:1": "fields",
    "2:1:1:1:1:10:50000001:1:42000050": "fields|pair|value",
    "3:1:1:1:1:10:20:1:1:2:1:10:20:8": "fields",
    "7:1:1:1:1:10:20:1": "kind|record",
    "1:1:1:2:2:10:20:1": "declare",
    "1:1:1:3:1:10:20:1": "declare",
    "1:1:2:1:1:10:20:1": "declare",
    "1:1:1:1:0:10:20:1": "declare",
    "1:1:1:1:4294967297:10:20:1": "declare|large",
    "3:1:1:1:1:10:20:1:1:9:1:10:20:8:1": "declare",
    "2:1:1:1:1:10:42000050:18446744073709551616": "large|bits",
    "2:1:1:1:1:10:4294967296:1": "large|bits",
    "1:1:1:1:1:10:9223372036854775808:1": "large|bits",
}


def lines_with(replacements, count=3000):
    """A trace of `count` lines with 1 ns of useful time in each record. Lines count from 1."""
    lines = [HEADER, "c:1:1:2:1:2", "# a comment", ""]
    lines += [f"1:1:1:{1 + time % 2}:1:{time}:{time + 1}:1" for time in range(count - len(lines))]
    for number, line in replacements.items():
        lines[number - 1] = line
    return "\n".join([*lines, ""]).encode()


def useful(result):
    return sum(row["useful_ns"] for row in result["threads"])


class BadInputTest(RunTest):
    def refuse_trace(self, contents, place, *flags, **options):
        """Returns the cause that follows the place in the message."""
        path, output = self.write("bad.prv", contents), self.write("out.h5", "earlier")
        done = self.refuse("reduce", path, "-o", output, *flags, saying=[f"bad.prv{place}"],
                           **options)
        self.assertEqual(output.read_text(), "earlier")
        self.assertCountEqual(os.listdir(self.directory), ["bad.prv", "out.h5"])
        self.assertEqual(done.stdout, "")
        return done.stderr.partition(f"bad.prv{place}")[2]

    def assert_refusals_were_small(self):
        """The peak is that of all runs so far, and leaves room for a sanitizer's own memory."""
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 2**19, "KiB")

    def test_each_damaged_line_is_named_with_its_cause(self):
        for line, cause in BAD_LINES.items():
            with self.subTest(line=line):
                self.assertRegex(self.refuse_trace(lines_with({1234: line}), ":1234: "), cause)

    def test_the_earliest_fault_is_reported_whoever_finds_it(self):
        text = lines_with({1700: "1:1:1:1:9:0:1:1", 2300: "damaged", 2999: "damaged"})
        for name, contents, workers in [("plain", text, 4), ("gzip", gzip.compress(text), 3),
                                        ("bgzf", prv.bgzf(text, 3000), 3)]:
            with self.subTest(name):
                self.assertRegex(self.refuse_trace(contents, ":1700: ", workers=workers), "declare")

    def test_a_file_cut_inside_a_line(self):
        for workers in 1, 3:
            self.refuse_trace(lines_with({})[:-5], ":3000: ", workers=workers)

    def test_a_cut_or_damaged_gzip_stream(self):
        packed = gzip.compress(lines_with({}))
        wrong_checksum = packed[:-8] + bytes(4) + packed[-4:]
        for contents, workers in (packed[:-900], 1), (packed[:-900], 2), (wrong_checksum, 1):
            self.assertIn("gzip", self.refuse_trace(contents, ":", workers=workers))

    def test_a_damaged_bgzf_block_is_named_whatever_the_workers(self):
        packed = bytearray(prv.bgzf(lines_with({}), 9000))
        starts = [match.start() for match in re.finditer(b"\x1f\x8b\x08\x04", packed)]
        for block in 3, 5:
            packed[starts[block] + 300] ^= 0x55
        for workers in 1, 2, 3:
            self.assertRegex(self.refuse_trace(bytes(packed), ":", workers=workers),
                             rf"BGZF block at byte {starts[3]}\b")

    def test_bad_headers(self):
        for header in ["1:1:1:1:1:0:10:1", "new format", "#Paraver (01/02/2025 at 10:30",
                       f"{DATE}:soon:1(2):1:1(1:1)", f"{DATE}:9_ns:1(2):1:2(1:1)",
                       f"{DATE}:9_ns:1(2):2:1(1:1)", f"{DATE}:99999999999999999_ms:1(2):1:1(1:1)"]:
            with self.subTest(header=header):
                self.refuse_trace(f"{header}\n1:1:1:1:1:0:10:1\n", ":1: ", "--skip-bad-lines")
        self.assertIn("empty", self.refuse_trace("", ":", workers=2))

    def test_a_header_that_claims_billions_allocates_nothing(self):
        for shape in ("1:1(2000000000:1)", "1:2000000000(1:1)", "2000000000:1(1:1)",
                      "1:2(4194304:1,1:1)"):
            with self.subTest(shape=shape):
                self.assertRegex(self.refuse_trace(f"{DATE}:9_ns:1(2):{shape}\n", ":1: "),
                                 "4194304 .* limit")
        self.assert_refusals_were_small()

    def test_an_endless_line_is_refused_at_the_limit(self):
        endless = gzip.compress(b"1" * 2**24, 1) * 200
        for start in b"", f"{HEADER}\n".encode():
            self.assertIn("limit of 16", self.refuse_trace(gzip.compress(start) + endless, ":"))
        self.assert_refusals_were_small()

    def test_a_line_past_the_limit_is_a_damaged_line_like_any_other(self):
        contents = lines_with({1500: "HERE"}).replace(b"HERE", bytes(2**24 + 1)) + bytes(40 * 10**6)
        self.assertIn("limit of 16", self.refuse_trace(contents, ":1500: ", workers=3))
        for stored, workers in (contents, 1), (contents, 7), (gzip.compress(contents, 1), 2):
            result = self.reduce(self.write("a.prv", stored), "--skip-bad-lines", workers=workers)
            self.assertEqual(useful(result), 2996 - 1)
            self.assertEqual(result.warnings()["bad_line"]["count"], 2)

    def test_labels_that_inflate_without_end_are_refused_at_the_limit(self):
        self.write("run.pcf", gzip.compress(b"\n" * 2**24, 1) * 200)
        self.refuse("reduce", self.write("run.prv", lines_with({})), "-o",
                    self.directory / "out.h5", saying=["run.pcf", "limit"])

    def test_names_whose_lines_end_in_a_bare_cr(self):
        for name, text in ("a.pcf", "STATES\r1 Running\r"), ("b.row", "LEVEL NODE SIZE 1\rn1\r"):
            trace = self.write(name, text.encode()).with_suffix(".prv")
            trace.write_bytes(lines_with({}))
            self.refuse("reduce", trace, "-o", self.directory / "out.h5", saying=[name, "bare CR"])

    def test_the_zeros_that_a_crash_leaves_at_the_end_of_a_file(self):
        contents = lines_with({}) + bytes(100_000)
        self.assertIn("NUL", self.refuse_trace(contents, ":3001: ", workers=2))
        self.assertEqual(
            useful(self.reduce(self.write("crashed.prv", contents), "--skip-bad-lines")), 2996)

    def test_a_time_that_overflows_only_in_nanoseconds(self):
        self.refuse_trace(f"{DATE}:9_ms:1(2):1:1(1:1)\n1:1:1:1:1:0:18446744073710:1\n", ":2: ")

    def test_skipped_lines_are_counted_and_leave_no_trace(self):
        numbers = range(900, 2900, 100)
        path = self.write("killed.prv", lines_with(dict(zip(numbers, BAD_LINES)))[:-5])
        result = self.reduce(path, "--skip-bad-lines")
        self.assert_same(result, self.reduce(path, "--skip-bad-lines", workers=3))

        self.assertEqual(useful(result), 2996 - len(BAD_LINES) - 1)
        self.assertEqual(result["calls"] + result["messages"] + result.of_ranks("counters"), [])
        self.assertEqual(result.warnings()["bad_line"]["count"], len(BAD_LINES) + 1)
        self.assertRegex(result.warnings()["bad_line"]["first_place"], r"killed\.prv:900$")
        self.assertIn("killed.prv:900", result.stderr)

    def test_skipping_keeps_the_whole_lines_of_a_cut_gzip_stream(self):
        packer = zlib.compressobj(wbits=31)
        cut = packer.compress(lines_with({})[:-5]) + packer.flush(zlib.Z_SYNC_FLUSH)
        for workers in 1, 2:
            result = self.reduce(self.write("killed.prv.gz", cut), "--skip-bad-lines",
                                 workers=workers)
            self.assertEqual(useful(result), 2995)
            self.assertTrue(result["warnings"])

    def test_a_missing_input(self):
        self.refuse("reduce", self.directory / "absent.prv", "-o", self.directory / "out.h5",
                    saying=["absent.prv", "No such file"], workers=2)

    def test_an_unwritable_output_is_refused_before_the_trace_is_read(self):
        path = self.write("bad.prv", lines_with({5: "damaged"}))
        for output in self.directory / "absent/out.h5", self.directory, path / "out.h5":
            self.refuse("reduce", path, "-o", output, saying=[f"{output}: cannot write"])

    def test_a_read_only_output_is_kept(self):
        def bind_root_by_permissions():
            drop_capability, override_permissions = 24, 1  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE
            ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

        output = self.write("out.h5", "earlier")
        output.chmod(0o444)
        self.refuse("reduce", self.write("good.prv", lines_with({})), "-o", output,
                    saying=["Permission denied"], preexec_fn=bind_root_by_permissions)
        self.assertEqual(output.read_text(), "earlier")

    def test_the_output_may_not_be_an_input_under_any_name(self):
        contents = {"run.prv": lines_with({}), "run.pcf": b"STATES\n", "run.row": b"\n"}
        path, *labels = (self.write(name, text) for name, text in contents.items())
        (self.directory / "link.h5").symlink_to(path)
        for output in path, self.directory / "link.h5", *labels:
            self.refuse("reduce", path, "-o", output, saying=["would replace the input"])
        for name, text in contents.items():
            self.assertEqual((self.directory / name).read_bytes(), text)

    def test_wrong_usage(self):
        path = self.write("good.prv", lines_with({}))
        for arguments in [[path], ["--bins", "0"], ["--memory", "1K"], ["--window", "5:9"],
                          ["--from-event", "1=2:0"]]:
            with self.subTest(arguments=arguments):
                self.refuse("reduce", path, *arguments, "-o", self.directory / "out.h5", status=2,
                            saying=[str(arguments[0])])
