"""The recipe for Spack 1.0 and later.

SHARDPROF_SOURCE names the source: a git URL, a checkout, or a shardprof-VERSION.tar.gz on this
machine. By default it is the checkout that holds this file.
"""
import hashlib
import os
from pathlib import Path
from typing import List

from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage

SOURCE = os.environ.get("SHARDPROF_SOURCE") or str(Path(__file__).resolve().parents[5])
SOURCE_URL = Path(SOURCE).resolve().as_uri() if os.path.exists(SOURCE) else SOURCE
ARCHIVE_SUFFIX = ".tar.gz"


class Shardprof(CMakePackage):
    """MPI-parallel reduction of traces and profiles to HDF5."""

    if SOURCE.endswith(ARCHIVE_SUFFIX):
        url = SOURCE_URL
        version(SOURCE[:-len(ARCHIVE_SUFFIX)].rpartition("-")[2],
                sha256=hashlib.sha256(Path(SOURCE).read_bytes()).hexdigest())
    else:
        git = SOURCE_URL
        version("main", branch="main")

    variant("isal", default=True, description="Inflate gzip with ISA-L")
    variant("otf2", default=True, description="Read OTF2 traces")
    variant("avx2", default=True, description="On x86-64, build the AVX2 parser too")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("awk", type="build")

    depends_on("mpi@3:", type=("build", "link", "run"))
    depends_on("hdf5@1.10:")
    depends_on("zlib-api")
    depends_on("expat")
    depends_on("cjson")
    depends_on("pcre2")
    depends_on("isa-l", when="+isal")
    depends_on("otf2@3:", when="+otf2")

    def cmake_args(self) -> List[str]:
        return [
            self.define("BUILD_TESTING", False),
            self.define("HDF5_ROOT", self.spec["hdf5"].prefix),
            self.define_from_variant("SHARDPROF_ISAL", "isal"),
            self.define_from_variant("SHARDPROF_OTF2", "otf2"),
            self.define_from_variant("SHARDPROF_AVX2", "avx2"),
        ]
