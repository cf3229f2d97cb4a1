# It downloads a model of 269 MB. Status 4 means that Python or one of its packages is missing.
if(WARPCAMP_SIMULATOR AND pcre2_FOUND)
  set(name "labs: generate writes what transformers writes")
  add_test(NAME "${name}"
           COMMAND sh -c [[command -v python3 >/dev/null || exit 4; exec python3 -B "$@"]] sh
                   "${CMAKE_CURRENT_SOURCE_DIR}/real_model_test.py")
  set_tests_properties("${name}" PROPERTIES
    SKIP_RETURN_CODE 4 LABELS slow ${two_at_a_time} TIMEOUT 3600
    ENVIRONMENT "WARPCAMP=$<TARGET_FILE:warpcamp_cli>;WARPCAMP_WORKSPACE=${PROJECT_BINARY_DIR}/workspace")
endif()
