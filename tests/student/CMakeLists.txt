warpcamp_add_tests(student_tests PREFIX student LIBRARIES warpcamp_test_support
                   SOURCES commands_test.cpp display_test.cpp profile_test.cpp progress_test.cpp
                           pseudo_terminal.cpp steps_test.cpp)
target_compile_definitions(student_tests PRIVATE "RECORDED=\"${CMAKE_CURRENT_SOURCE_DIR}/recorded\"")

# These compile CUDA.
warpcamp_add_tests(student_loop_tests PREFIX student LIBRARIES warpcamp_test_support SLOW
                   SOURCES loop_test.cpp pseudo_terminal.cpp)
