"""An installation that has been moved, and the packages."""
import os
import runpy
import shutil
import sys
import tarfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from installed import BUILD, InstalledTest, ToolTest, setting
from support import DATA, ROOT, Result, run

VERSION = run("--version").stdout.split()[1]
MODULES = Path("/usr/share/modules/init/bash")


class InstallTest(InstalledTest):
    prefix_name = "moved to here"

    def setUp(self):
        super().setUp()
        self.trace = shutil.copy(DATA / "traces/stencil_4x2.prv", self.directory)
        shutil.copy(DATA / "traces/stencil_4x2.pcf", self.directory)

    def test_the_main_job_runs_from_the_installation(self):
        self.shell("mpirun -n 2 shardprof reduce stencil_4x2.prv -o run.h5")

        self.assertEqual(self.shell("command -v shardprof"), f"{self.prefix}/bin/shardprof\n")
        self.assertIn("THREAD 1.4.2", self.shell("shardprof show run.h5 threads"))
        self.assert_same(Result(self.directory / "run.h5"), self.reduce(self.trace))

    def test_the_job_script_finds_the_installed_program(self):
        self.environment["PATH"] = os.environ["PATH"]
        self.environment["SHARDPROF_LAUNCHER"] = "mpirun -n 2"
        jobs = self.prefix / "share/shardprof/jobs"
        self.call(jobs / "reduce.sbatch", self.trace, "-o", "run.h5")

        self.assertEqual(len(Result(self.directory / "run.h5")["provenance/workers"]), 2)
        self.assertEqual({path.name for path in jobs.iterdir()},
                         {path.name for path in (ROOT / "jobs").iterdir()}
                         - {"quickstart.sh", "setup.sh", "site.sh"})

    def test_no_installed_text_or_search_path_names_the_checkout_or_the_first_prefix(self):
        places = [f"{ROOT}/", f"{BUILD}/", str(self.directory / "first")]
        files = [path for path in self.prefix.rglob("*") if path.is_file() and path.suffix != ".md"]

        self.assertIn(self.libraries / f"libshardprof.so.{VERSION[0]}", files)
        self.assertIn(self.prefix / "share/bash-completion/completions/shardprof", files)
        for path in files:
            text = path.read_text("latin-1")
            if text.startswith("\x7fELF"):
                text = self.call(setting("CMAKE_READELF"), "--dynamic", path).stdout
            self.assertEqual([place for place in places if place in text], [], path)

    def test_the_headers_compile_alone_as_c99_and_link_from_cpp(self):
        for header in (self.prefix / "include/shardprof").iterdir():
            source = self.write("alone.c", f"#include <shardprof/{header.name}>\n")
            self.call("mpicc", "-std=c99", "-pedantic", "-fsyntax-only", source,
                      f"-I{self.prefix}/include")

        self.write("user.cpp", "#include <shardprof/result.h>\n"
                               'int main() { return shardprof_result_open("none") != 0; }\n')
        self.call("cc", "user.cpp", "-o", "user", f"-I{self.prefix}/include",
                  f"-L{self.libraries}", "-lshardprof")
        self.call("./user")

    @unittest.skipUnless(MODULES.exists() and shutil.which("man"), "no Environment Modules")
    def test_the_module_leads_to_the_installation_also_through_a_link(self):
        self.prefix = self.prefix.rename(self.directory / "prefix").resolve()
        tree = self.prefix / "share/shardprof/modulefiles"
        link = self.directory / "site/shardprof/linked"
        link.parent.mkdir(parents=True)
        link.symlink_to(tree / "shardprof" / VERSION)

        for modules in (tree, self.directory / "site"):
            answers = self.shell(
                'source "$1"; module use "$2"; module load shardprof; command -v shardprof; '
                'man -w 5 shardprof; pkg-config --modversion shardprof; echo "$SHARDPROF_JOBS"',
                MODULES, modules)
            self.assertEqual(answers.splitlines(), [
                f"{self.prefix}/bin/shardprof", f"{self.prefix}/share/man/man5/shardprof.5",
                VERSION, f"{self.prefix}/share/shardprof/jobs"])


class PackageTest(ToolTest):
    def pack(self, configuration):
        self.call(setting("CMAKE_CPACK_COMMAND"), "--config", BUILD / configuration,
                  "-B", self.directory)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "no dpkg-dev")
    def test_the_deb_depends_on_its_libraries_and_its_program_runs(self):
        self.pack("CPackConfig.cmake")
        package, = self.directory.glob(f"shardprof_{VERSION}_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        self.call("dpkg-deb", "--extract", package, "root")

        for name in ("libc6", "libhdf5", "libcjson", "libexpat", "libpcre2"):
            self.assertIn(name, depends)
        self.assertRegex(depends, "openmpi-bin.*libopenmpi|mpich.*libmpich")
        self.assertTrue((self.directory / "root/usr/share/man/man1/shardprof.1.gz").exists())
        self.call("root/usr/bin/shardprof", "reduce", DATA / "papi/v7-reads", "-o", "result.h5")

    @unittest.skipUnless((ROOT / ".git").exists(), "not a git checkout")
    def test_the_source_archive_has_every_file_of_the_project_and_no_build(self):
        self.pack("CPackSourceConfig.cmake")
        with tarfile.open(self.directory / f"shardprof-{VERSION}.tar.gz") as archive:
            names = {member.name.partition("/")[2] for member in archive if not member.isdir()}
        tracked = self.call("git", "-C", ROOT, "ls-files", "-z").stdout.split("\0")

        self.assertEqual({name for name in tracked if (ROOT / name).is_file()} - names, set())
        self.assertEqual([name for name in names if name.startswith((".git/", "build"))], [])


class SpackTest(ToolTest):
    """Loads the recipe with stand-ins for Spack's modules."""

    class CMakePackage:
        spec = {"hdf5": SimpleNamespace(prefix="hdf5")}

        def define(self, name, value):
            return name

        define_from_variant = define

    def load(self, source):
        directives = mock.Mock()
        modules = {"spack.package": directives,
                   "spack_repo.builtin.build_systems.cmake": SpackTest}
        with mock.patch.dict(sys.modules, modules), \
                mock.patch.dict(os.environ, SHARDPROF_SOURCE=str(source)):
            recipe = ROOT / "cmake/spack_repo/shardprof/packages/shardprof/package.py"
            return runpy.run_path(str(recipe))["Shardprof"], directives

    def test_the_source_is_the_checkout_a_url_or_an_archive(self):
        self.assertEqual(self.load("")[0].git, ROOT.as_uri())
        self.assertEqual(self.load("file:///srv/shardprof.git")[0].git, "file:///srv/shardprof.git")

        archive = self.write("shardprof-1.2.3.tar.gz", "contents")
        package, directives = self.load(archive)
        self.assertEqual(package.url, archive.resolve().as_uri())
        directives.version.assert_called_once_with(
            "1.2.3", sha256=self.call("sha256sum", archive).stdout.split()[0])

    def test_it_sets_only_options_that_the_build_has(self):
        options = set(self.load("")[0]().cmake_args()) - {"HDF5_ROOT"}

        self.assertIn("BUILD_TESTING", options)
        for option in options:
            self.assertIn(f"option({option} ", (ROOT / "CMakeLists.txt").read_text())
