# The man pages and the table reference. Their commands, options and tables come from the program's
# --help and from the catalog of tables, so that they cannot fall behind.

if(CMAKE_CROSSCOMPILING)
  message(STATUS "No man pages and no table reference: making them runs the program")
  return()
endif()

find_program(AWK NAMES awk gawk mawk REQUIRED)

set(manual_tools "${CMAKE_CURRENT_LIST_DIR}/manual")
set(manual_templates "${PROJECT_SOURCE_DIR}/docs/man")
set(manual_directory "${PROJECT_BINARY_DIR}/man")
set(table_reference "${PROJECT_BINARY_DIR}/docs/tables.md")

add_executable(list_tables "${manual_tools}/list_tables.c")
target_link_libraries(list_tables PRIVATE shardprof_core)
set_target_properties(list_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(manual_pages "${manual_directory}/man1/shardprof.1" "${manual_directory}/man5/shardprof.5"
                 "${table_reference}")
add_custom_command(OUTPUT ${manual_pages}
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:shardprof>"
          "-DLIST_TABLES=$<TARGET_FILE:list_tables>" "-DAWK=${AWK}" "-DVERSION=${PROJECT_VERSION}"
          "-DTEMPLATES=${manual_templates}" "-DOUTPUT=${PROJECT_BINARY_DIR}"
          -P "${manual_tools}/MakePages.cmake"
  DEPENDS shardprof list_tables "${manual_tools}/MakePages.cmake" "${manual_tools}/roff.awk"
          "${manual_tools}/markdown.awk" "${manual_templates}/tables.md.in"
          "${manual_templates}/shardprof.1.in" "${manual_templates}/shardprof.5.in"
  COMMENT "Making the man pages and the table reference" VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual_pages})
