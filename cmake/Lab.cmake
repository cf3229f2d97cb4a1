# Builds the host side of every lab whose lab.json matches one of the given patterns: its checker
# and benchmark program, and the entry point that the engine links into each of its modules.
# The .cu files are compiled by the engine, for the device at hand.
function(warpcamp_add_labs)
  file(GLOB manifests CONFIGURE_DEPENDS ${ARGN})
  foreach(manifest IN LISTS manifests)
    cmake_path(GET manifest PARENT_PATH folder)
    cmake_path(GET folder FILENAME id)
    string(REGEX REPLACE "^[0-9]+-" "" id "${id}")
    string(REPLACE "-" "_" function "${id}")
    if(function STREQUAL "template")
      set(function template_lab)
    endif()

    add_library(entry_${id} STATIC "${PROJECT_SOURCE_DIR}/tools/worker/entry.cpp")
    target_include_directories(entry_${id} PRIVATE "${folder}")
    target_compile_definitions(entry_${id} PRIVATE
      "WARPCAMP_LAB_HEADER=\"${id}.hpp\"" "WARPCAMP_LAB_FUNCTION=${function}")
    target_link_libraries(entry_${id} PRIVATE warpcamp_headers)
    set_target_properties(entry_${id} PROPERTIES
      PREFIX "" OUTPUT_NAME "${id}-entry" ARCHIVE_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}/labs"
      POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

    add_executable(lab_${id} "${folder}/benchmark.cpp")
    target_include_directories(lab_${id} PRIVATE "${folder}")
    target_link_libraries(lab_${id} PRIVATE warpcamp_checker)
    set_target_properties(lab_${id} PROPERTIES
      OUTPUT_NAME "${id}" RUNTIME_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}/labs")
    add_dependencies(lab_${id} entry_${id})
    set_property(GLOBAL APPEND PROPERTY WARPCAMP_LABS "${id}")
  endforeach()
endfunction()
