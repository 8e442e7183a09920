"""How PyTorch's traces are found, and what becomes of damaged and foreign ones."""
import gzip
import json
import shutil
import zlib

from pytorch import EPOCH, kernel, operator, rank_file
from support import DATA, RunTest

RANKS = [rank_file([operator("a", 0, 10), operator("b", 20, 50), kernel("k", 5, 60)], rank)
         for rank in range(2)]


class PyTorchInputTest(RunTest):
    def setUp(self):
        super().setUp()
        self.files = [self.write(f"run/rank{rank}.json", text) for rank, text in enumerate(RANKS)]
        self.run_directory = self.directory / "run"

    def refuse_run(self, *flags, saying, **options):
        self.refuse("reduce", self.run_directory, "-o", self.directory / "out.h5", *flags,
                    saying=saying, **options)

    def useful(self, result):
        return {row["rank"]: row["useful_ns"] for row in result["threads"] if row["thread"] == 0}

    def test_a_directory_its_files_a_list_and_other_spellings_give_the_same(self):
        clean = self.reduce(self.run_directory)
        listed = self.reduce(f"@{self.write('list', f'{self.files[1]}{chr(10)}{self.files[0]}')}")
        self.write("other/a/trace.json.gz", gzip.compress(RANKS[1].replace("\n", "").encode()))
        self.write("other/b/trace", "\ufeff" + RANKS[0].replace("\n", " \r\n"))

        self.assertEqual(self.useful(clean), {0: 40, 1: 40})
        self.assert_same(clean, self.reduce(*self.files))
        self.assert_same(clean, listed)
        self.assert_same(clean, self.reduce(self.directory / "other"))
        self.assertEqual([listed["provenance/inputs"][row["input"]]["path"]
                          for row in listed["provenance/ranges"]], list(map(str, self.files)))

    def test_the_events_may_follow_a_long_header(self):
        groups = json.dumps(list(range(20_000)))
        self.write("run/rank1.json", RANKS[1].replace('"rank"', f'"pg_config": {groups}, "rank"'))
        self.assertEqual(self.useful(self.reduce(self.run_directory)), {0: 40, 1: 40})

    def test_a_search_passes_over_hidden_files_backups_and_strangers(self):
        for name in ".rank0.json", "rank0.json~", "rank0.json.bak.gz", ".old/rank0.json":
            self.write(f"run/{name}", RANKS[0])
        self.write("run/config.json", '{"rank": 3}')
        warnings = self.reduce(self.run_directory).warnings()

        self.assertEqual({kind: row["count"] for kind, row in warnings.items()},
                         {"hidden_or_backup": 4, "unrelated_file": 1})

    def test_a_twin_and_a_second_file_of_a_rank_are_refused(self):
        twin = self.write("run/rank0.json.gz", gzip.compress(RANKS[0].encode()))
        self.refuse_run(saying=["rank0.json.gz: lies beside its twin"])
        twin.rename(self.run_directory / "rank7.json.gz")
        self.refuse_run(saying=["rank7.json.gz: is of rank 0, and so is", "rank0.json"], workers=2)

    def test_profiles_beside_a_trace_are_read_and_the_trace_is_passed_over(self):
        shutil.copytree(DATA / "swift/debug", self.run_directory, dirs_exist_ok=True)
        result = self.reduce(self.run_directory)

        self.assertEqual(result.attributes["kind"], "profile")
        self.assertIn("a trace is reduced alone", result.warnings()["unrelated_file"]["message"])
        self.refuse("reduce", self.files[0], DATA / "swift/debug", "-o", self.directory / "out.h5",
                    saying=["rank0.json: is a trace"])

    def test_the_options_of_profiles_and_an_output_that_is_a_trace_are_refused(self):
        self.refuse_run("--skip-bad-files", status=2, saying=["is for profiles"])
        self.refuse("reduce", "-o", *self.files, saying=["rank0.json: is a trace"])

    def test_a_dry_run_reads_no_events(self):
        self.write("run/rank1.json", RANKS[1][:-20])
        plan = self.succeed("reduce", self.run_directory, "--dry-run").stdout
        self.assertRegex(plan, r"pytorch .* in 2 files")

    def test_a_chrome_trace_of_another_producer_is_told_as_such(self):
        events = [{"ph": "X", "cat": "Kernel", "name": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 5}]
        for foreign in events, {"traceEvents": events}, {"schemaVersion": "1.0", "traceEvents": []}:
            self.write("run/rank1.json", json.dumps(foreign))
            self.refuse_run(saying=["rank1.json: is a Chrome trace from another producer"])

    def test_a_cut_file_is_refused_with_its_place_or_read_up_to_there(self):
        text = RANKS[1][:RANKS[1].index('"k"')].encode()
        packer = zlib.compressobj(wbits=31)
        for cut, place in ((text, "rank1.json:4: the JSON stops early"),
                           (text + bytes(5000), "rank1.json:4: holds a NUL byte"),
                           (packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH),
                            "rank1.json: the gzip stream is cut short at byte")):
            self.write("run/rank1.json", cut)
            self.refuse_run(saying=[place, "after 2 events", "--skip-bad-lines"])
            result = self.reduce(self.run_directory, "--skip-bad-lines")

            self.assertEqual([row["useful_ns"] for row in result["threads"]], [40, 55, 40])
            self.assertIn(place, result.warnings()["incomplete_file"]["first_place"])

    def test_a_file_that_was_left_empty_is_not_passed_over(self):
        self.write("run/rank1.json", "")
        self.refuse_run(saying=["rank1.json: the file is empty"], workers=2)
        self.assertEqual(self.useful(self.reduce(self.run_directory, "--skip-bad-lines")), {0: 40})

    def test_a_cut_that_takes_the_base_of_the_clock_or_some_of_its_digits_moves_nothing(self):
        texts = [rank_file([operator("a", 0, 10, clock=500)], rank, baseTimeNanoseconds=EPOCH)
                 for rank in range(2)]
        self.write("run/rank0.json", texts[0])
        for lost in 8, 46:
            self.write("run/rank1.json", texts[1][:-lost])
            result = self.reduce(self.run_directory, "--skip-bad-lines")
            self.assertEqual(self.useful(result), {0: 10, 1: 10})
            self.assertEqual(result.attributes["duration_ns"], 10)

    def test_damaged_gzip_data_is_never_skipped(self):
        packed = bytearray(gzip.compress(RANKS[1].encode()))
        packed[-6] ^= 1
        self.write("run/rank1.json", bytes(packed))
        self.refuse_run("--skip-bad-lines", saying=["rank1.json: the gzip data is damaged"])

    def test_a_damaged_event_is_refused_or_skipped(self):
        good = operator("b", 20, 50)
        for bad, fault in ((good.replace('"ts"', '"t"'), '"ts"'), ("7", "is no object"),
                           (good.replace('"dur": ', '"dur": 9999999999999999'), '"dur"'),
                           (good.replace('"tid": 50', '"tid": null'), '"tid"'),
                           (kernel("k", 0, 1, device=-1), '"device"')):
            self.write("run/rank1.json", RANKS[1].replace(good, bad))
            self.refuse_run(saying=["rank1.json:3: event 2 ", fault])

        result = self.reduce(self.run_directory, "--skip-bad-lines")
        self.assertEqual(self.useful(result), {0: 40, 1: 10})
        self.assertEqual(result.warnings()["bad_line"]["count"], 1)

    def test_a_rank_past_the_limit_and_a_trace_without_events_are_refused(self):
        self.write("run/rank0.json", rank_file([], 1 << 20))
        self.refuse_run(saying=["rank0.json:1: the rank is no number below 1048576"])
        self.refuse("reduce", self.write("none.json", rank_file([])), "-o", self.directory / "o.h5",
                    saying=["has no operator, call or kernel"])
