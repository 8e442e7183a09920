"""This build as its users meet it: installed, and then moved elsewhere."""
import re
import shlex
import subprocess
from pathlib import Path

from support import ENVIRONMENT, PROGRAM, RunTest, run

BUILD = Path(PROGRAM).resolve().parents[1]


def setting(name):
    """A variable of the build's CMake cache."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    return re.search(rf"^{name}:\w+=(.*)$", cache, re.MULTILINE)[1]


def help_items(title, *command):
    """The first words under a title of a help text."""
    section = run(*command, "--help").stdout.split(f"\n{title}:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", section, re.MULTILINE)


class ToolTest(RunTest):
    """Runs other programs than shardprof, in the test's directory."""

    environment = ENVIRONMENT

    def call(self, *words, **options):
        done = subprocess.run(
            list(map(str, words)), cwd=self.directory, env=self.environment, timeout=600,
            capture_output=True, encoding="utf-8", **{"input": "", **options})
        self.assertEqual(done.returncode, 0, f"{words}\n{done.stdout}{done.stderr}")
        return done

    def shell(self, script, *arguments):
        return self.call("bash", "-ec", script, "bash", *arguments).stdout


class InstalledTest(ToolTest):
    """`prefix` holds the installation, and the environment leads to it and not to the checkout."""

    prefix_name = "moved"

    def setUp(self):
        super().setUp()
        first = self.directory / "first"
        self.call(setting("CMAKE_COMMAND"), "--install", BUILD, "--prefix", first)
        self.prefix = first.rename(self.directory / self.prefix_name)
        self.libraries = self.prefix / setting("CMAKE_INSTALL_LIBDIR")

        compiler = self.write_compiler()
        self.environment = {
            **{name: value for name, value in ENVIRONMENT.items() if name != "SHARDPROF"},
            "PATH": f"{compiler.parent}:{self.prefix}/bin:{ENVIRONMENT['PATH']}",
            "CC": str(compiler),
            "OMPI_CC": str(compiler),
            "CMAKE_PREFIX_PATH": str(self.prefix),
            "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig"),
            "LD_LIBRARY_PATH": ":".join(
                filter(None, [str(self.libraries), ENVIRONMENT.get("LD_LIBRARY_PATH")])),
        }

    def write_compiler(self):
        """A `cc` that allows no warning, and has the sanitizers that the library has."""
        words = [setting("CMAKE_C_COMPILER"), "-Wall", "-Wextra", "-Werror"]
        if setting("SHARDPROF_SANITIZE"):
            words.append("-fsanitize=" + setting("SHARDPROF_SANITIZE"))
        compiler = self.write("compiler/cc", f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        compiler.chmod(0o755)
        return compiler
