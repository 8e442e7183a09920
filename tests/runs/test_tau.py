"""TAU's profile directories."""
import gzip

from call_trees import (ReaderTest, metadata, metrics, paths, statistics, tau_text, threads,
                        values)
from support import DATA

CALL_PATHS = [
    ("main  => solve => kernel", 8, 0, 30, 30),
    ("kernel", 9, 0, 35, 35),
    ("main", 1, 3, 10, 65),
    ("main => solve  ", 2, 8, 20, 50),
    ("solve", 2, 8, 20, 50),
    ("main => kernel", 1, 0, 5, 5),
]


class TauTest(ReaderTest):
    def profile(self, timers, name="profile.0.0.0", **options):
        return self.write(f"run/{name}", tau_text(timers, **options))

    def test_call_paths_stand_for_the_flat_totals(self):
        result = self.reduce(self.profile(CALL_PATHS).parent)

        self.assertEqual(values(result, "time"),
                         {"main": 10, "main/solve": 20, "main/solve/kernel": 30, "main/kernel": 5})
        self.assertEqual(values(result, "time (self)"), values(result, "time"))
        self.assertEqual(values(result, "time (inc)")["main/solve"], 50)
        self.assertEqual(values(result, "Calls")["main/solve/kernel"], 8)
        self.assertEqual(values(result, "Subrs"), {"main": 3, "main/solve": 8})
        self.assertEqual({name: (row["unit"], row["scope"], row["derived"])
                          for name, row in metrics(result).items()},
                         {"time": ("us", "exclusive", 0), "time (inc)": ("us", "inclusive", 0),
                          "time (self)": ("us", "exclusive", 1),
                          "Calls": ("", "none", 0), "Subrs": ("", "none", 0)})
        self.assertEqual({(row["key"], row["value"]) for row in result["node_attributes"]},
                         {("group", "TAU_USER")})
        self.assertEqual(result["warnings"], [])

    def test_each_file_decides_which_timers_are_roots(self):
        files = [["a => b => c"], ["a => b => d", "a => bb => d", "b"], ["b"]]
        for rank, names in enumerate(files):
            self.profile([(name, 1, 0, 1, 1) for name in names], f"profile.{rank}.0.0")
        result = self.reduce(self.directory / "run")

        self.assertEqual([list(values(result, "time", rank)) for rank in range(3)],
                         [["a/b/c"], ["a/b/d", "a/bb/d"], ["b"]])

    def test_a_flat_profile_is_all_roots(self):
        self.profile([("a", 1, 0, 1.5, 2.5), ('say "hi" 1 2', 1, 0, "1E3", 1000)], "profile.7.0.2")
        result = self.reduce(self.profile([], "profile.10.0.0").parent)

        self.assertEqual(values(result, "time", 7, 2), {"a": 1.5, 'say "hi" 1 2': 1000})
        self.assertEqual(threads(result), [(7, 2), (10, 0)])

    def test_names_follow_hatchet(self):
        cases = [
            ("int f(int) C [{f.c} {3,1}-{7,1}]", "int f(int)", "int f(int)", "f.c", 3, ""),
            ("[UNWIND] [/a.cc.17] [@] g [{a.cc} {40}]", "[UNWIND] /a.cc.17", "[UNWIND] g",
             "a.cc", 40, ""),
            ("[SAMPLE] h [{h.c} {12}]", "[SAMPLE] h", "[SAMPLE] h", "h.c", 12, ""),
            ("[SAMPLE] UNRESOLVED /lib/m.so", "[SAMPLE] UNRESOLVED", "[SAMPLE] UNRESOLVED",
             "", 0, "/lib/m.so"),
            ("void s() C [ <size> = <100> ]", "void s() C [ <size> = <100> ]",
             "void s() C [ <size> = <100> ]", "", 0, ""),
            ("operator<=>(a, b)", "operator<=>(a, b)", "operator<=>(a, b)", "", 0, "")]
        result = self.reduce(self.profile([(case[0], 1, 0, 1, 1) for case in cases]))

        self.assertEqual([tuple(row[key] for key in ("name", "label", "file", "line", "module"))
                          for row in result["nodes"]], [case[1:] for case in cases])

    def test_samples_take_their_self_time_from_their_timer(self):
        result = self.reduce(self.profile([
            ("main", 1, 1, 100, 110),
            ("main => [CONTEXT] main", 3, 0, 0, 60),
            ("main => [CONTEXT] main => [SAMPLE] f [{f.c} {1}]", 2, 0, 40, 40),
            ("main => [CONTEXT] main => [SAMPLE] f [{f.c} {2}]", 1, 0, 20, 20),
            ("main => io", 1, 0, 10, 10),
            ("main => io => [CONTEXT] io => [SAMPLE] read", 3, 0, 30, 30),
            ("main => io => [CONTEXT] io => [SAMPLE] seek", 1, 0, 10, 10),
            ("main => io [ <size> = <8> ]", 1, 0, 10, 10)]))

        self.assertEqual(values(result, "time")["main/[CONTEXT] main/[SAMPLE] f"], 60)
        self.assertEqual(values(result, "time (self)"), {
            "main": 40, "main/[CONTEXT] main/[SAMPLE] f": 60,
            "main/io/[CONTEXT] io/[SAMPLE] read": 7.5, "main/io/[CONTEXT] io/[SAMPLE] seek": 2.5})

    def test_each_metric_has_a_directory_and_calls_count_once(self):
        for metric, value in ("TIME", 5), ("CPU_TIME", 4), ("PAPI_TOT_INS", 900):
            self.profile([("main", 2, 0, value, value)], f"MULTI__{metric}/profile.0.0.0",
                         metric=metric, events=[("size", 3, 8, 2, 4, 72)])
        result = self.reduce(self.directory / "run")

        self.assertEqual([row["path"] for row in result["runs"]], [str(self.directory / "run")])
        for name, value in ("time", 5), ("CPU_TIME", 4), ("PAPI_TOT_INS (inc)", 900), ("Calls", 2):
            self.assertEqual(values(result, name), {"main": value})
        self.assertEqual(values(result, "event count"), {"[USER EVENTS]/size": 3})
        self.assertEqual(metrics(result)["PAPI_TOT_INS"]["unit"], "")

    def test_user_events_combine_by_their_own_rules(self):
        for rank, event in enumerate([(2, 8, 4, 6, 80), (4, 4, 0, 2, 24),
                                      (0, -1.8e300, 1.8e300, 0, 0)]):
            self.profile([("main", 1, 0, 1, 1)], f"profile.{rank}.0.0",
                         events=[("size : a => b", *event)])
        result = self.reduce(self.directory / "run")

        self.assertEqual({name: statistics(result, f"event {name}")
                          ["[USER EVENTS]/size : a => b"]["combined"]
                          for name in ("count", "max", "min", "mean", "sumsqr")},
                         {"count": 6, "max": 8, "min": 0, "mean": 4, "sumsqr": 104})
        self.assertEqual(values(result, "event min", rank=1), {})

    def test_metadata_is_the_first_files(self):
        attribute = "<attribute><name>{}</name><value>{}</value></attribute>".format
        self.profile([], xml=attribute("Command", "a &lt; b") + attribute("tid", 0))
        self.profile([], "profile.0.0.1", xml=attribute("tid", 1))
        self.assertEqual(metadata(self.reduce(self.directory / "run")),
                         {"Command": "a < b", "tid": "0"})

        result = self.reduce(self.profile([], xml=attribute("pid", 7) + attribute("CWD", "a & b")))
        self.assertEqual(metadata(result), {"pid": "7"})
        self.assertIn("bad_metadata", result.warnings())

    def test_contexts_are_added_with_a_warning(self):
        self.profile([("main", 1, 0, 1, 1)])
        result = self.reduce(self.profile([("main", 1, 0, 2, 2)], "profile.0.1.0").parent)

        self.assertEqual(values(result, "time"), {"main": 3})
        self.assertIn("tau_context", result.warnings())

    def test_real_self_times_add_up_to_the_root(self):
        for name, warnings in ("multi-callpath-threads", []), ("callpath-depth2",
                                                               ["cut_call_paths"]):
            result = self.reduce(DATA / "tau" / name)

            self.assertEqual(threads(result), [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)])
            self.assertEqual(list(result.warnings()), warnings)
            for place in threads(result):
                self.assertEqual(sum(values(result, "time (self)", *place).values()),
                                 values(result, "time (inc)", *place)[".TAU application"])

    def test_a_path_may_be_ten_thousand_deep(self):
        result = self.reduce(self.profile([("main" + " => f" * 9999, 1, 0, 3, 3)]))

        self.assertEqual([row["parent"] for row in result["nodes"]], list(range(-1, 9999)))

    def test_files_as_they_are_saved(self):
        path = self.profile(CALL_PATHS, events=[("size", 3, 8, 2, 4, 72)])
        clean, text = self.reduce(path.parent), path.read_bytes()

        path.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b" \t\r\n") + b"\r\n")
        self.assert_same(clean, self.reduce(path.parent))
        path.unlink()
        self.write("run/profile.0.0.0.gz", gzip.compress(text))
        self.assert_same(clean, self.reduce(path.parent))

        result = self.reduce(self.write("other/profile.0.0.0", text.replace(b"main", b"m\xe4in")))
        self.assertEqual(paths(result)[0], "m\\xe4in")
        self.assertIn("not_utf8", result.warnings())

    def test_damage_is_named(self):
        text = tau_text(CALL_PATHS, events=[("size", 3, 8, 2, 4, 72)])
        for contents, line, cause in [
                ("hello\n", 1, "must begin 'N templated_functions'"),
                (text.replace("# Name", "Name"), 2, "second line"),
                (text.replace(" 35 35", " 35 x"), 4, "timer 2 of 6 is not a quoted name"),
                (text[:text.index(" 65")], 5, "timer 3 of 6 is cut short"),
                (text[:text.index('"solve"')], 6, "ends after 4 of its 6 timers"),
                (text[:text.index("0 aggregates")], 8, "ends before its line '0 aggregates'"),
                ("5" + text[1:], 8, "after the 5 timers of line 1"),
                (text.replace("1 userevents", "2 userevents"), 12, "1 of its 2 user events"),
                (text + text, 13, "text follows the user events"),
                (text.replace("kernel", "\0"), 3, "NUL byte")]:
            self.refuse_input(self.write("run/profile.0.0.0", contents).parent,
                              f"profile.0.0.0:{line}:", cause)

    def test_time_is_never_counted_twice(self):
        path = self.profile(CALL_PATHS)
        packed = self.write("run/profile.0.0.0.gz", gzip.compress(path.read_bytes()))
        self.refuse_input(path.parent, "profile.0.0.0.gz: lies beside its twin")

        packed.unlink()
        self.profile(CALL_PATHS, "MULTI__TIME/profile.0.0.0")
        self.refuse_input(path.parent, "both profile files and MULTI__ directories")
