"""What a search for profiles passes over, refuses and warns of."""
import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

from call_trees import ReaderTest, tau_text
from support import DATA

STACKS = b"main;solve 1\n"
PAPI = (DATA / "papi/v7-reads/rank_000000.json").read_bytes()


def tar_of(contents, style=tarfile.GNU_FORMAT):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=style) as archive:
        member = tarfile.TarInfo("run.folded")
        member.size = len(contents)
        archive.addfile(member, io.BytesIO(contents))
    return packed.getvalue()


def zip_of(contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("run.folded", contents)
    return packed.getvalue()


class SearchTest(ReaderTest):
    def test_hidden_names_and_backups_are_read_only_if_named(self):
        directory = self.write("in/run.folded", STACKS).parent
        others = ["run.folded~", "#run.folded#", "run.folded.bak", "run.folded.orig.gz",
                  ".run.folded", ".checkpoints/run.folded", "old.bak/run.folded"]
        for name in others:
            self.write(f"in/{name}", STACKS)
        result = self.reduce(directory)

        self.assertEqual(len(result["runs"]), 1)
        self.assertEqual([(row["kind"], row["count"]) for row in result["warnings"]],
                         [("hidden_or_backup", len(others))])

        result = self.reduce(directory, *(directory / name.split("/")[0] for name in others))
        self.assertEqual((len(result["runs"]), result["warnings"]), (1 + len(others), []))
        self.refuse_input(self.write("only/.run.folded", STACKS).parent, "no profile", "hidden")

    def test_a_file_beside_its_gzip_twin_is_refused(self):
        plain = self.write("in/rank_000000.json", PAPI)
        twin = self.write("in/rank_000000.json.gz", gzip.compress(PAPI))
        self.write("in/job.log", "done\n")
        self.write("in/job.log.gz", gzip.compress(b"done\n"))

        self.refuse_input(plain.parent, f"{twin}: lies beside its twin {plain}")
        self.assertEqual(self.reduce(plain.parent, "--skip-bad-files")["runs"][0]["ranks"], 1)
        self.assertEqual(self.reduce(twin)["warnings"], [])
        self.assertIn("gzip_twin", self.reduce(plain, twin).warnings())

    def test_a_missing_rank_is_pointed_out(self):
        for rank in 0, 1, 4:
            self.write(f"tau/profile.{rank}.0.0", tau_text([("main", 1, 0, 3, 3)]))
            self.write(f"papi/rank_{rank:06}.json", PAPI)
            self.write(f"random/rank_{70001 + 313 * rank:06}.json", PAPI)

        warning = self.reduce(self.directory / "tau", workers=2).warnings()["missing_rank"]
        self.assertEqual((warning["count"], warning["first_place"]),
                         (2, f"{self.directory}/tau, rank 2"))
        warning = self.reduce(self.directory / "papi").warnings()["missing_rank"]
        self.assertEqual(warning["count"], 2)
        self.assertEqual(self.reduce(self.directory / "random")["warnings"], [])

    def test_an_archive_is_named_as_one(self):
        for contents, cause in [(tar_of(STACKS), "is a tar archive"),
                                (gzip.compress(tar_of(STACKS, tarfile.PAX_FORMAT)), "tar -xf"),
                                (zip_of(STACKS), "is a zip archive"),
                                (lzma.compress(STACKS), "compressed with xz"),
                                (bz2.compress(STACKS), "compressed with bzip2"),
                                (b"\x28\xb5\x2f\xfd\x20\x0d\x69\0\0" + STACKS, "with zstd")]:
            self.refuse_input(self.write("packed", contents), cause, "unpack it first")

    def test_an_archive_is_named_whatever_it_was_taken_for(self):
        for name in "run.prv", "run.cali", "run.folded", "profile.0.0.0":
            self.refuse_input(self.write(name, lzma.compress(STACKS)), f"{name}: is compressed")

        path = self.write("in/run.tar", tar_of(STACKS))
        for flags in ["--format", "folded"], ["--format", "tau"], ["--records"]:
            self.refuse("reduce", path, *flags, "-o", self.directory / "x.h5",
                        saying=["is a tar archive"])
        self.refuse_input(path.parent, "no profile", "run.tar: is a tar archive")
        self.write("in/run.folded", STACKS)
        self.assertIn("an archive", self.reduce(path.parent).stderr)
