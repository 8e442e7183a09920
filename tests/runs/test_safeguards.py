"""An output that names the wrong file, and names that would reorder a line."""
import gzip
import json
import re

import h5py

from profile_views import literal
from support import DATA, RunTest

TRACE = DATA / "traces/stencil_4x2.prv"
DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class WrongOutputTest(RunTest):
    def assert_kept(self, path, *arguments, saying, **options):
        before = path.read_bytes()
        self.refuse(*arguments, "-o", path, saying=[f"{path}: is a {saying}"], **options)
        self.assertEqual(path.read_bytes(), before)

    def test_reduce_keeps_a_trace(self):
        text = TRACE.read_bytes()
        self.assert_kept(self.write("a.prv", text), "reduce", TRACE, saying="trace", workers=2)
        self.assert_kept(self.write("b.prv.gz", gzip.compress(text)), "reduce", TRACE,
                         saying="trace")
        self.assert_kept(self.write("renamed", text), "reduce", DATA / "papi/v7-reads",
                         saying="trace")

    def test_reduce_replaces_any_other_file(self):
        empty = self.write("odd.prv", "")
        for output in empty, empty, self.write("notes.txt", "notes"):
            self.succeed("reduce", TRACE, "-o", output)
            self.assertTrue(h5py.is_hdf5(output))

    def test_views_keep_a_result_and_replace_any_other_file(self):
        result = self.reduce(TRACE).path
        other = self.write("other.html", result.read_bytes())
        views = [["report", result], ["scaling", result], ["compare", result, result],
                 ["export", result, "--to", "csv", "--table", "calls"]]
        for view in views:
            self.assert_kept(other, *view, saying="result")

        with h5py.File(other, "r+") as file:
            file.attrs["format_version"] = 99
        self.assert_kept(other, "report", result, saying="result")

        h5py.File(other, "w").close()
        for view in views:
            self.succeed(*view, "-o", other)
            self.assertFalse(h5py.is_hdf5(other))


class DirectionControlTest(RunTest):
    def test_no_view_and_no_message_holds_one(self):
        name = f"a{DIRECTION_CONTROLS}\u05d0\u200d"
        tree = [literal(name, **{"time": 1, name: 2})]
        result = self.reduce(self.write(f"{name}.json", json.dumps(tree)), name=name)
        self.assertEqual(result["nodes"][0]["label"], name)

        path = result.path
        outputs = {form: self.succeed("export", path, "--to", form).stdout
                   for form in ("csv", "json", "hatchet", "caliper-json", "folded", "dot")}
        outputs["show"] = self.succeed("show", path).stdout
        outputs["table"] = self.succeed("show", path, "nodes").stdout
        outputs["compare"] = self.succeed("compare", path, path, "--include-unchanged").stdout
        outputs["message"] = self.refuse("show", path, "--metric", "none", status=2).stderr
        page = self.succeed("report", path, "-o", "-").stdout
        data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
        outputs["page"] = json.dumps(data, ensure_ascii=False)

        for view, text in outputs.items():
            with self.subTest(view):
                self.assertFalse(set(text) & set(DIRECTION_CONTROLS))
                self.assertIn("\u05d0\u200d", text)
        self.assertIn(r"\xe2\x80\xae", outputs["show"])
        self.assertIn(r"\xe2\x80\xae", data["results"][0]["texts"][0])
        self.assertEqual(json.loads(outputs["hatchet"])[0]["frame"]["name"], name)
