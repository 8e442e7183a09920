# Fills in the templates of the man pages and of the table reference. Manual.cmake runs it, and sets
# the variables.
cmake_minimum_required(VERSION 3.20)

# Appends what a command prints to `variable`, in the language `markup`: roff or markdown.
function(append_output variable markup)
  execute_process(COMMAND ${ARGN} COMMAND "${AWK}" -f "${CMAKE_CURRENT_LIST_DIR}/${markup}.awk"
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${${variable}}\n${output}" joined)
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

# Writes `path` under the build directory, from the template of the same name.
function(write_page path markup)
  append_output(COMMON_TABLES ${markup} "${LIST_TABLES}" common)
  append_output(TRACE_TABLES ${markup} "${LIST_TABLES}" trace)
  append_output(PROFILE_TABLES ${markup} "${LIST_TABLES}" profile)

  cmake_path(GET path FILENAME name)
  file(READ "${TEMPLATES}/${name}.in" template)
  string(CONFIGURE "${template}" page @ONLY)
  file(WRITE "${OUTPUT}/${path}" "${page}")
endfunction()

execute_process(COMMAND "${PROGRAM}" --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "Commands:(\n  [^\n]+)+" listing "${overview}")
string(REGEX MATCHALL "\n  [^ ]+" names "${listing}")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  append_output(COMMANDS roff "${PROGRAM}" "${name}" --help)
endforeach()

write_page(man/man1/shardprof.1 roff)
write_page(man/man5/shardprof.5 roff)
write_page(docs/tables.md markdown)
