# Each starts servers of its own. Status 4 means that Python, Playwright or Chromium is missing.
if(WARPCAMP_HAS_PAGE AND WARPCAMP_SIMULATOR)
  add_dependencies(warpcamp_quick_tests warpcamp_serve)
  foreach(name IN ITEMS guards saving browser)
    add_test(NAME "page: ${name}"
             COMMAND sh -c [[command -v python3 >/dev/null || exit 4; exec python3 -B "$@"]] sh
                     "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
    set_tests_properties("page: ${name}" PROPERTIES
      SKIP_RETURN_CODE 4 ENVIRONMENT "WARPCAMP_PROGRAM=$<TARGET_FILE:warpcamp_cli>")
  endforeach()
  set_tests_properties("page: browser" PROPERTIES LABELS slow RUN_SERIAL ON)
endif()
