cmake_minimum_required(VERSION 3.20)
project(shardprof VERSION 1.1.0 DESCRIPTION "MPI-parallel reduction of traces and profiles"
        LANGUAGES C)

option(SHARDPROF_AVX2 "Build the AVX2 parser, which is chosen at run time" ON)
option(SHARDPROF_ISAL "Inflate with ISA-L when it is found" ON)
option(SHARDPROF_OTF2 "Read OTF2 traces when libotf2 is found" ON)
option(SHARDPROF_WERROR "Treat warnings as errors" OFF)
option(SHARDPROF_FUZZ "Build tests/fuzz with libFuzzer, which needs Clang" OFF)
option(BUILD_TESTING "Build the tests, if cmocka and Python are found" ON)
set(SHARDPROF_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Compiler)
include(Dependencies)

add_subdirectory(src)
include(Manual)
include(Install)
include(Package)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
