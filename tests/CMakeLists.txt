# unit/test_*.c are cmocka programs. runs/test_*.py run the built program as a user would.

# The first python3 on the PATH is often a private one, without the system's modules.
function(find_test_python)
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST directories)
  foreach(directory IN LISTS directories ITEMS /usr/bin)
    execute_process(COMMAND "${directory}/python3" -c "import h5py, pandas"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(TEST_PYTHON "${directory}/python3" CACHE FILEPATH "Python with h5py and pandas" FORCE)
      return()
    endif()
  endforeach()
endfunction()

pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(NOTICE "The tests are left out: they need cmocka.")
  return()
endif()

if(NOT TEST_PYTHON)
  find_test_python()
endif()
if(NOT TEST_PYTHON)
  message(NOTICE "The tests are left out: they need a python3 with h5py and pandas, "
                 "which -DTEST_PYTHON=PATH can name.")
  return()
endif()

file(GLOB unit_support CONFIGURE_DEPENDS unit/support/*.c)
add_library(unit_support STATIC ${unit_support})
target_link_libraries(unit_support PUBLIC shardprof_core PkgConfig::CMOCKA)
target_compile_definitions(unit_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME unit/${name} COMMAND ${name})
  # cmocka lists failures after skips, so these words end its output only if nothing failed.
  set_tests_properties(unit/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED TEST\\(S\\)\n*$")
endforeach()

# Users of the public API: its unit test, and the programs in api/ that runs/ starts. Each program
# is also built with the headers of each release, as NAME_RELEASE.
target_link_libraries(test_api PRIVATE shardprof_api)
file(GLOB releases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/data/headers"
     data/headers/*)
foreach(release "" ${releases})
  foreach(name call_reduce dump_result)
    string(JOIN _ program ${name} ${release})
    add_executable(${program} api/${name}.c)
    target_link_libraries(${program} PRIVATE shardprof_library)
    set_target_properties(${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    if(release)
      target_include_directories(${program} BEFORE PRIVATE data/headers/${release})
    endif()
    if(name STREQUAL call_reduce)
      target_link_libraries(${program} PRIVATE MPI::MPI_C PkgConfig::CJSON)
    endif()
  endforeach()
endforeach()

add_subdirectory(fuzz)

set(run_environment "SHARDPROF=$<TARGET_FILE:shardprof>")
if(SHARDPROF_SANITIZE)
  # A finding must not pass for the status 1 of bad input. Open MPI leaks, so runs/support.py
  # turns leak checking on again for the commands that do not start it.
  set(known_leaks "${CMAKE_CURRENT_SOURCE_DIR}/runs/leaks.supp")
  list(APPEND run_environment "ASAN_OPTIONS=exitcode=99:detect_leaks=0"
                              "LSAN_OPTIONS=suppressions='${known_leaks}':print_suppressions=0"
                              "UBSAN_OPTIONS=exitcode=99:print_stacktrace=1")
endif()

file(GLOB run_tests CONFIGURE_DEPENDS runs/test_*.py)
foreach(source IN LISTS run_tests)
  cmake_path(GET source STEM name)
  add_test(NAME runs/${name} COMMAND "${TEST_PYTHON}" -B runner.py ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/runs")
  set_tests_properties(runs/${name} PROPERTIES
    ENVIRONMENT "${run_environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

add_subdirectory(faults)
add_subdirectory(slurm)
