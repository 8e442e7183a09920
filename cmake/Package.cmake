# `cpack` makes a .deb, and the target package_source a source archive.

set(CPACK_PACKAGE_CONTACT
    "Shardprof maintainers <maintainers@users.noreply.shardprof.example>"
    CACHE STRING "The maintainer of the .deb")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/package/CompressManual.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
string(JOIN "\n" CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Reduces a Paraver, OTF2 or PyTorch trace, or a set of profiles, to one HDF5"
  "file, and answers questions from that file. This package has the command, the"
  "C library with its headers, and job scripts for Slurm.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds the libraries. The launcher must be that of the same MPI.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MPI_C_LIBRARIES MATCHES "mpich")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS mpich)
  set(mpi_headers libmpich-dev)
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
  set(mpi_headers libopenmpi-dev)
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "${mpi_headers}, hdf5-tools, python3-h5py, slurm-client")

# The patterns see whole paths, and the checkout may itself lie under a folder named build.
string(REGEX REPLACE "[][\\.^$*+?()|]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][\\.^$*+?()|]" "\\\\\\0" binary_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "shardprof-${PROJECT_VERSION}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source_pattern}/(\\.git$|\\.git/|build[^/]*/|jobs/site\\.sh$)" "^${binary_pattern}/"
    "/__pycache__/")

include(CPack)
