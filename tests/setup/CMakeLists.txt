# One program, of which the tests tagged [slow] compile CUDA.
add_executable(warpcamp_setup_tests diagnosis_test.cpp doctor_test.cpp notebook_test.cpp)
target_link_libraries(warpcamp_setup_tests PRIVATE Catch2::Catch2WithMain warpcamp_test_support)
target_compile_options(warpcamp_setup_tests PRIVATE -O0)
set_target_properties(warpcamp_setup_tests PROPERTIES UNITY_BUILD ${WARPCAMP_UNITY})
add_dependencies(warpcamp_quick_tests warpcamp_setup_tests)
catch_discover_tests(warpcamp_setup_tests TEST_SPEC "~[slow]" TEST_PREFIX "setup: "
                     PROPERTIES SKIP_RETURN_CODE 4 LABELS quick)
catch_discover_tests(warpcamp_setup_tests TEST_SPEC "[slow]" TEST_PREFIX "setup: "
                     PROPERTIES SKIP_RETURN_CODE 4 LABELS slow)

# warpcamp_add_script_tests(NAME LABEL [VARIABLE=VALUE...]): one for each test_ function in NAME.sh.
function(warpcamp_add_script_tests name label)
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
  file(STRINGS "${script}" functions REGEX "^test_[a-z0-9_]+\\(")
  list(TRANSFORM functions REPLACE "\\(.*" "")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "^test_" "" words "${function}")
    string(REPLACE "_" " " words "${words}")
    add_test(NAME "${name}: ${words}" COMMAND "${CMAKE_COMMAND}" -E env ${ARGN} bash "${script}" ${function})
    set_tests_properties("${name}: ${words}" PROPERTIES SKIP_RETURN_CODE 4 LABELS ${label} TIMEOUT 1800)
  endforeach()
endfunction()

warpcamp_add_script_tests(launcher quick)
warpcamp_add_script_tests(container quick)
warpcamp_add_script_tests(installed slow
  "BUILD=${PROJECT_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
  "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}" "LIBRARY_PREFIX=${WARPCAMP_LIBRARY_PREFIX}"
  "STRICT=${CMAKE_COMPILE_WARNING_AS_ERROR}" "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
