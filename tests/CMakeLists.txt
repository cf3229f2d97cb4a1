# `warpcamp test` builds warpcamp_quick_tests and runs all that is not labelled slow.
include(Catch)
add_custom_target(warpcamp_quick_tests)

# warpcamp_add_tests(TARGET SOURCES files... [LIBRARIES targets...] [PREFIX text] [SLOW])
function(warpcamp_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SLOW" "PREFIX" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain warpcamp_headers ${arg_LIBRARIES})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPCAMP_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  set(label slow)
  if(NOT arg_SLOW)
    set(label quick)
    add_dependencies(warpcamp_quick_tests ${target})
  endif()
  # Catch2 exits with 4 when it has skipped everything, as a test does that needs a GPU.
  catch_discover_tests(${target} TEST_PREFIX "${arg_PREFIX}: "
                       PROPERTIES SKIP_RETURN_CODE 4 LABELS ${label})
endfunction()

# The fixtures are a further course, so the engine builds them. This target lets linters see them.
file(GLOB fixtures CONFIGURE_DEPENDS fixtures/labs/*/benchmark.cpp)
add_library(warpcamp_fixtures OBJECT EXCLUDE_FROM_ALL ${fixtures})
target_link_libraries(warpcamp_fixtures PRIVATE warpcamp_headers)
list(TRANSFORM fixtures REPLACE ".*/([^/]+)/benchmark.cpp" "\\1")

# For tests that use every core, but not all the time. Two fill each other's gaps, unless they would
# share a GPU.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
math(EXPR half_the_cores "(${cores} + 1) / 2")
set(two_at_a_time PROCESSORS ${half_the_cores})
if(EXISTS /dev/nvidiactl OR EXISTS /dev/dxg)
  set(two_at_a_time RUN_SERIAL ON)
endif()

# One test for each lab. Exit status 3 means that there is nothing here to run it on. The seed is
# fixed, so that a new failure comes from a change.
set(quick_labs saxpy transpose reduce histogram scan)
get_property(labs GLOBAL PROPERTY WARPCAMP_LABS)
foreach(lab IN LISTS labs fixtures)
  add_test(NAME "verify ${lab}"
           COMMAND warpcamp_cli verify ${lab} --seed 7 --course "${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
                   --workspace "${PROJECT_BINARY_DIR}/workspace")
  set_tests_properties("verify ${lab}" PROPERTIES SKIP_RETURN_CODE 3 ${two_at_a_time} TIMEOUT 3600)
  if(lab IN_LIST quick_labs)
    add_dependencies(warpcamp_quick_tests lab_${lab})
  else()
    set_tests_properties("verify ${lab}" PROPERTIES LABELS slow)
  endif()
endforeach()

# `mutate` with no lab and its default count is the whole run, which takes too long for here.
if(WARPCAMP_SIMULATOR)
  foreach(lab saxpy reduce scan softmax)
    add_test(NAME "mutants of ${lab}"
             COMMAND warpcamp_cli mutate ${lab} --count 10 --seed 7 --workspace "${PROJECT_BINARY_DIR}/workspace")
    set_tests_properties("mutants of ${lab}" PROPERTIES LABELS slow ${two_at_a_time} DEPENDS "verify ${lab}")
  endforeach()
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT WARPCAMP_SIMULATOR)
  list(FILTER suites EXCLUDE REGEX "/simulator/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
