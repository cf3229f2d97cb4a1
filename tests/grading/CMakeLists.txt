warpcamp_add_tests(grading_tests PREFIX grading LIBRARIES warpcamp_test_support
                   SOURCES confinement_test.cpp gradebook_test.cpp marking_test.cpp rubric_test.cpp
                           submissions_test.cpp)
warpcamp_add_tests(grading_slow_tests SLOW PREFIX grading LIBRARIES warpcamp_test_support
                   SOURCES course_test.cpp)

if(WARPCAMP_SIMULATOR)
  foreach(name IN ITEMS class slurm)
    add_test(NAME "grading: ${name}"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" $<TARGET_FILE:warpcamp_cli>)
    set_tests_properties("grading: ${name}" PROPERTIES
                         LABELS slow SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 1800)
  endforeach()
endif()
