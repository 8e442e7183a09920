# The language, the warnings and the sanitizers of every target.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
  -Wmissing-prototypes -Wstrict-prototypes -Wwrite-strings
  # A fused multiply-add would make results depend on the processor.
  -ffp-contract=off
  # To join neighbouring fields in a vector stalls the processor if one was only just stored.
  -fno-tree-slp-vectorize)

if(SHARDPROF_WERROR)
  add_compile_options(-Werror)
endif()

if(SHARDPROF_SANITIZE)
  add_compile_options(-fsanitize=${SHARDPROF_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${SHARDPROF_SANITIZE})
endif()

if(SHARDPROF_FUZZ)
  if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "SHARDPROF_FUZZ needs Clang: add -DCMAKE_C_COMPILER=clang")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
