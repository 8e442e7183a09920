# Every library comes from the system. They are collected in the target shardprof_dependencies.

find_package(MPI 3.0 REQUIRED COMPONENTS C)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

add_library(shardprof_dependencies INTERFACE)
target_link_libraries(shardprof_dependencies INTERFACE
  MPI::MPI_C hdf5::hdf5 ZLIB::ZLIB EXPAT::EXPAT PkgConfig::CJSON PkgConfig::PCRE2 m)

# For its demangler. Naming the run-time library saves the need for a C++ compiler.
target_link_libraries(shardprof_dependencies INTERFACE -l:libstdc++.so.6)

if(SHARDPROF_ISAL)
  pkg_check_modules(ISAL IMPORTED_TARGET libisal)
  if(ISAL_FOUND)
    target_link_libraries(shardprof_dependencies INTERFACE PkgConfig::ISAL)
    target_compile_definitions(shardprof_dependencies INTERFACE SHARDPROF_HAVE_ISAL)
  endif()
endif()

if(SHARDPROF_OTF2)
  find_package(OTF2 3.0)
  if(OTF2_FOUND)
    target_link_libraries(shardprof_dependencies INTERFACE OTF2::OTF2)
    target_compile_definitions(shardprof_dependencies INTERFACE SHARDPROF_HAVE_OTF2)
  endif()
endif()

if(SHARDPROF_AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(shardprof_dependencies INTERFACE SHARDPROF_HAVE_AVX2)
endif()
