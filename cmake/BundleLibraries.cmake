# Runs at installation. The shared libraries that a program loads from a conda environment or the
# CUDA toolkit are copied beside it, as those may be inside a checkout that is then deleted.
cmake_policy(VERSION 3.25)

function(warpcamp_bundle_libraries program)
  # The loader's own answer: two prefixes may each have a libstdc++, and only it knows which wins.
  execute_process(COMMAND ldd "${program}" OUTPUT_VARIABLE loaded COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" lines "${loaded}")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "^\t([^ /]+) => (/.+) \\(0x")
      continue()
    endif()
    set(name "${CMAKE_MATCH_1}")
    set(path "${CMAKE_MATCH_2}")
    cmake_path(IS_PREFIX own_folder "${path}" is_ours)
    if(NOT is_ours AND NOT path MATCHES "^(/usr)?/lib(64)?/")
      file(REAL_PATH "${path}" path)
      file(INSTALL "${path}" DESTINATION "${CMAKE_INSTALL_PREFIX}/libexec/warpcamp/lib"
           RENAME "${name}" TYPE FILE)
    endif()
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
