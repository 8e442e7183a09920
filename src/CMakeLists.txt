# Sources are found by folder, so that a new format or analysis is one file and one table line.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
file(GLOB api_sources CONFIGURE_DEPENDS api/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(REMOVE_ITEM core_sources ${api_sources} ${cli_sources})

if(NOT OTF2_FOUND)
  list(FILTER core_sources EXCLUDE REGEX "/formats/otf2/[^/]*$")
  list(APPEND core_sources trace/formats/otf2/anchor.c trace/formats/otf2/unsupported.c)
endif()

file(GLOB page_files CONFIGURE_DEPENDS views/report/page/*)
add_custom_command(
  OUTPUT report_page.c
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/views/report/page/index.html"
          -DNAME=report_page -DHEADER=views/report/page.h -DOUTPUT=report_page.c
          -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${page_files} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  VERBATIM)
list(APPEND core_sources "${CMAKE_CURRENT_BINARY_DIR}/report_page.c")

add_library(shardprof_core STATIC ${core_sources})
target_include_directories(shardprof_core PUBLIC . ../include)
target_compile_definitions(shardprof_core PUBLIC SHARDPROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(shardprof_core PUBLIC shardprof_dependencies)

add_library(shardprof_api OBJECT ${api_sources})
target_link_libraries(shardprof_api PUBLIC shardprof_core)

# The program holds its own copy of the library's objects: its views need more than the public
# API, and one file can be moved or broadcast to the nodes.
add_executable(shardprof ${cli_sources})
target_link_libraries(shardprof PRIVATE shardprof_api)

set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
add_library(shardprof_library SHARED)
target_link_libraries(shardprof_library PRIVATE shardprof_api)
target_link_options(shardprof_library PRIVATE "-Wl,--version-script=${exports}")
target_include_directories(shardprof_library INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(shardprof_library PROPERTIES
  OUTPUT_NAME shardprof EXPORT_NAME shardprof LINK_DEPENDS "${exports}"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
