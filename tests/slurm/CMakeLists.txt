# Each fixture is a real cluster, which cluster.py starts, enters and stops.

set(cluster "${TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/cluster.py")

# `shape` is one of cluster.py's, and the other arguments are the test files that run on it.
function(add_cluster shape)
  set(record "${CMAKE_CURRENT_BINARY_DIR}/${shape}.json")

  add_test(NAME slurm/start-${shape} COMMAND ${cluster} start "${record}" ${shape})
  add_test(NAME slurm/stop-${shape} COMMAND ${cluster} stop "${record}")
  set_tests_properties(slurm/start-${shape} PROPERTIES FIXTURES_SETUP ${shape} SKIP_RETURN_CODE 77)
  set_tests_properties(slurm/stop-${shape} PROPERTIES FIXTURES_CLEANUP ${shape})

  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    add_test(NAME slurm/${name}
             COMMAND ${cluster} run "${record}" "${TEST_PYTHON}" -B ../runs/runner.py ${name}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(slurm/${name} PROPERTIES
      ENVIRONMENT "${run_environment};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}"
      FIXTURES_REQUIRED ${shape} SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endfunction()

file(GLOB one_node_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
list(REMOVE_ITEM one_node_tests test_several_nodes.py)
add_cluster(one-node ${one_node_tests})
add_cluster(several-nodes test_several_nodes.py)
