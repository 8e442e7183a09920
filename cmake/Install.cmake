# What `cmake --install` copies. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(templates "${CMAKE_CURRENT_LIST_DIR}/package")
set(configured "${PROJECT_BINARY_DIR}/package")
set(data_directory "${CMAKE_INSTALL_DATADIR}/shardprof")

# On a cluster MPI and HDF5 lie outside the loader's path.
set_target_properties(shardprof shardprof_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS shardprof)
install(TARGETS shardprof_library EXPORT shardprof
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/shardprof TYPE INCLUDE)

# The CMake package.
set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/shardprof")
install(EXPORT shardprof NAMESPACE shardprof:: FILE shardprofConfig.cmake
        DESTINATION "${package_directory}")
write_basic_package_version_file("${configured}/shardprofConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${configured}/shardprofConfigVersion.cmake" DESTINATION "${package_directory}")

# Sets `variable` to the way from one directory of the installation to another.
function(way_between variable from to)
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH to BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" NORMALIZE)
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}" OUTPUT_VARIABLE way)
  string(REGEX REPLACE "/$" "" way "${way}")
  set(${variable} "${way}" PARENT_SCOPE)
endfunction()

# The pkg-config file.
set(pkgconfig_directory "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
way_between(PKGCONFIG_TO_PREFIX "${pkgconfig_directory}" .)
foreach(kind BINDIR INCLUDEDIR LIBDIR MANDIR DATADIR)
  way_between(PREFIX_TO_${kind} . "${CMAKE_INSTALL_${kind}}")
endforeach()
configure_file("${templates}/shardprof.pc.in" "${configured}/shardprof.pc" @ONLY)
install(FILES "${configured}/shardprof.pc" DESTINATION "${pkgconfig_directory}")

# The module file.
set(module_directory "${data_directory}/modulefiles/shardprof")
way_between(MODULE_TO_PREFIX "${module_directory}" .)
configure_file("${templates}/modulefile.in" "${configured}/modulefile" @ONLY)
install(FILES "${configured}/modulefile" DESTINATION "${module_directory}"
        RENAME "${PROJECT_VERSION}")

# The first two build a checkout, and the third is a site's own.
install(DIRECTORY jobs DESTINATION "${data_directory}" USE_SOURCE_PERMISSIONS
        PATTERN quickstart.sh EXCLUDE PATTERN setup.sh EXCLUDE PATTERN site.sh EXCLUDE)

install(FILES "${templates}/completion.bash" RENAME shardprof
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(DIRECTORY docs/ TYPE DOC PATTERN man EXCLUDE)
if(TARGET manual)
  install(DIRECTORY "${manual_directory}/" TYPE MAN)
  install(FILES "${table_reference}" TYPE DOC)
endif()
