"""`shardprof scaling --by` on profiles whose growth is known, and its part of the report."""
import csv
import io
import math
import random

from reports import HOSTILE, PageTest
from studies import StudyTest, profile
from support import DATA

SIZES = [2, 4, 8, 16, 32]


class ScalingTest(StudyTest):
    def regions(self, *arguments):
        study = self.json("scaling", *arguments)
        return {region["name"]: region for region in [study["total"], *study["regions"]]}

    def laws(self, laws, sizes=SIZES, name="study"):
        return self.study(name, [profile({path: law(p) for path, law in laws.items()}, p=p)
                                 for p in sizes])

    def test_strong_scaling_of_ranks_with_repetitions(self):
        result = self.study("study", [
            profile({"main": 1, "main;solve": 40 / ranks, "main;io": io_time}, ranks=ranks)
            for ranks, io_time in [(1, 0), (4, 2), (4, 4), (2, 1)]])
        regions = self.regions(result, "--by", "ranks")

        self.assertEqual(list(regions), ["total", "main;io", "main", "main;solve"])
        self.assertEqual(regions["main;io"]["sizes"][2], {
            "size": 4, "runs": 2, "mean": 3, "stddev": math.sqrt(2), "min": 2, "max": 4,
            "speedup": 0, "efficiency": 0, "lost": 3})
        self.assertEqual([at["speedup"] for at in regions["main;solve"]["sizes"]], [1, 2, 4])
        self.assertEqual([at["lost"] for at in regions["total"]["sizes"]], [0, 1.5, 3.75])
        self.assertIsNone(regions["main"]["model"])
        self.assertEqual(self.regions(result, "--inclusive")["main"]["sizes"],
                         regions["total"]["sizes"])
        self.refuse("scaling", result, "--predict", 64, saying=["four sizes", "has 3"])

        rows = list(csv.DictReader(io.StringIO(
            self.output("scaling", result, "--by", "ranks", "--top", 1, "--to", "csv"))))
        self.assertEqual([(row["name"], row["size"], row["mean"]) for row in rows[2:]], [
            ("total", "4", "14"), ("main;io", "1", "0"), ("main;io", "2", "1"),
            ("main;io", "4", "3")])

    def test_weak_scaling_is_guessed_and_can_be_overruled(self):
        result = self.laws({"main": lambda p: 8 + p}, [2, 8])

        for flags, kind, efficiency in ([], "weak", 0.625), (["--scaling", "strong"], "strong",
                                                             0.15625):
            study = self.json("scaling", result, "--by", "p", *flags)
            self.assertEqual((study["scaling"], study["total"]["sizes"][1]["efficiency"]),
                             (kind, efficiency))

    def test_each_law_is_found_and_predicts(self):
        laws = {
            "3": lambda p: 3, "100 / p": lambda p: 100 / p, "2 + 100 / p": lambda p: 2 + 100 / p,
            "1 + 0.5 p": lambda p: 1 + p / 2, "1 + 2 log2(p)": lambda p: 1 + 2 * math.log2(p),
            "5 + 2 p + 0.25 p^2": lambda p: 5 + 2 * p + p * p / 4,
            "3 p^0.8": lambda p: 3 * p ** 0.8, "2 * 2^(0.1 p)": lambda p: 2 * 2 ** (p / 10),
            "4 + 3 p^(1/2) log2(p)": lambda p: 4 + 3 * p ** 0.5 * math.log2(p),
        }
        regions = self.regions(self.laws(laws), "--by", "p", "--predict", 128)

        for formula, law in laws.items():
            self.assertEqual(regions[formula]["model"], formula)
            self.assertAlmostEqual(regions[formula]["predicted"] / law(128), 1)
        self.assertAlmostEqual(regions["total"]["predicted"], sum(f(128) for f in laws.values()), 4)

    def test_the_size_left_out_has_no_part_in_its_own_prediction(self):
        result = self.laws({"main": lambda p: 10 if p < 32 else 40})

        self.assertAlmostEqual(self.regions(result, "--by", "p")["main"]["left_out_error"], -0.75)
        self.assertIn("do not rely", self.json("scaling", result, "--by", "p", "--predict", 99)
                      ["warnings"][-1])

    def test_noise_is_seldom_taken_for_growth(self):
        generator = random.Random(1)
        result = self.laws({f"r{i}": lambda p: generator.gauss(1, 0.05) for i in range(200)})
        regions = self.json("scaling", result, "--by", "p", "--predict", 256)["regions"]

        self.assertGreaterEqual(sum(0.75 < it["predicted"] < 1.25 for it in regions), 190)

    def test_several_results_are_one_study(self):
        laws = {"main": lambda p: 1, "main;solve": lambda p: 64 / p}
        parts = [self.laws(laws, [16, 2], "a"), self.laws(laws, [4, 8, 32], "b")]

        self.assertEqual(self.regions(*parts, "--by", "p"),
                         self.regions(self.laws(laws), "--by", "p"))

    def test_refusals(self):
        result = self.study("study", [profile({"main": 1}, p=1, kind="big"),
                                      profile({"main": 1}, p=2), profile({"main": 1})])

        self.assertIn("1 run without p", self.succeed("scaling", result, "--by", "p").stderr)
        self.refuse("scaling", result, "--by", "kind", status=2, saying=["numbers", "kind=big"])
        self.refuse("scaling", result, "--by", "q", status=2, saying=["no run has the key 'q'"])
        self.refuse("scaling", result, "--by", "ranks", saying=["ranks does not vary"])
        self.refuse("scaling", result, "--predict", 0, status=2, saying=["above 0"])
        self.refuse("scaling", self.reduce(DATA / "swift/debug").path, "--by", "ranks",
                    saying=["Swift jobs"])
        self.refuse("scaling", result, saying=["--by ranks"])
        self.refuse("scaling", self.reduce(DATA / "traces/stencil_2x2.prv").path, "--predict", 9,
                    status=2, saying=["only to profiles"])


class StudyPageTest(PageTest, StudyTest):
    def test_losses_and_growth_are_drawn(self):
        result = self.make(DATA / "study")
        self.open(result, "--predict", 1024)

        self.assertEqual(self.page.texts("#study td.name")[0], "main > output")
        self.assertEqual(self.page.texts("#growth td.name")[0], "main > output")
        self.assertEqual(len(self.page.texts("#growth .point")), 6 * 5)
        self.assertIn("ranks=1024", " ".join(self.page.texts("#study .findings li")))

    def test_unasked_and_with_hostile_names(self):
        self.open(self.study("study", [profile({HOSTILE[0]: ranks - 1, "main": 1}, ranks=ranks)
                                       for ranks in (1, 2)]))

        self.assertEqual(self.page.texts("#study td.name"), [HOSTILE[0], "main"])
        self.assertEqual(self.page.texts("#growth"), [])


class CautionTest(StudyTest):
    def test_no_region_takes_more_than_the_total(self):
        result = self.directory / "study.h5"
        self.succeed("reduce", DATA / "study", "-o", result)
        study = self.json("scaling", result, "--predict", 1024, "--inclusive")

        self.assertIsNone(study["total"]["predicted"])
        self.assertEqual({region["predicted_share"] for region in study["regions"]}, {None})
        self.assertIn("output in main outgrows", " ".join(study["warnings"]))

    def test_a_renamed_region_is_no_sure_loss(self):
        result = self.study("renamed", [profile({"main": 1, "solve": 3}, ranks=1),
                                        profile({"main": 1, "solver": 3}, ranks=2)])
        self.assertIn("At ranks=2, 75.0% of the total is in regions that have no value at ranks=1",
                      " ".join(self.json("scaling", result, "--by", "ranks")["warnings"]))
