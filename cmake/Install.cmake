# Installs the suite so that it can be moved, made read-only, and used without the checkout:
#
#   bin/warpcamp           finds the rest from its own path (tools/engine/build/installation.cpp)
#   libexec/warpcamp/      the programs that it starts; lib/ has the shared libraries that they load
#   share/warpcamp/        the course, laid out as in a checkout
set(program_destination libexec/warpcamp)

# Installs each target, in `directory` or below, that is built into WARPCAMP_LIBEXEC.
function(warpcamp_install_programs directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
    elseif(type MATCHES "SHARED|MODULE")
      get_target_property(folder ${target} LIBRARY_OUTPUT_DIRECTORY)
    elseif(type STREQUAL "STATIC_LIBRARY")
      get_target_property(folder ${target} ARCHIVE_OUTPUT_DIRECTORY)
    else()
      continue()
    endif()
    cmake_path(IS_PREFIX WARPCAMP_LIBEXEC "${folder}" is_program)
    if(is_program)
      file(RELATIVE_PATH below "${WARPCAMP_LIBEXEC}" "${folder}")
      warpcamp_install_program(${target} "${program_destination}/${below}")
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    warpcamp_install_programs("${child}")
  endforeach()
endfunction()

function(warpcamp_install_program target destination)
  file(RELATIVE_PATH home "/${destination}" "/${program_destination}")
  # One search path serves the build tree too. CMake would otherwise leave room for rewriting it with
  # empty entries, and those make a program load libraries from the current folder.
  set(search "$ORIGIN/${home}" "$ORIGIN/${home}/lib" "${CUDAToolkit_LIBRARY_DIR}")
  if(WARPCAMP_LIBRARY_PREFIX)
    list(APPEND search "${WARPCAMP_LIBRARY_PREFIX}/lib")
  endif()
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${search}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION "${destination}" COMPONENT course)
  add_dependencies(warpcamp_programs ${target})
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "STATIC_LIBRARY")
    install(CODE "warpcamp_bundle_libraries([[$<TARGET_FILE:${target}>]])" COMPONENT course)
  endif()
endfunction()

# All that an installation needs built.
add_custom_target(warpcamp_programs)
install(CODE "set(own_folder [[${WARPCAMP_LIBEXEC}]])" COMPONENT course)
install(SCRIPT cmake/BundleLibraries.cmake COMPONENT course)
warpcamp_install_program(warpcamp_cli bin)
if(WARPCAMP_HAS_PAGE)
  warpcamp_install_program(warpcamp_serve bin)
  install(DIRECTORY "${WARPCAMP_LIBEXEC}/editor" DESTINATION "${program_destination}" COMPONENT course)
endif()
warpcamp_install_programs("${PROJECT_SOURCE_DIR}")

# The sources go too, because a handout is made from them.
foreach(entry IN ITEMS benchmarks cmake containers docs include labs solutions tests/labs tools
                       .dockerignore .gitattributes .gitignore CMakeLists.txt CMakePresets.json
                       CHANGELOG.md CONTRIBUTING.md LICENSE README.md environment.yml warpcamp)
  set(source "${PROJECT_SOURCE_DIR}/${entry}")
  cmake_path(GET entry PARENT_PATH parent)
  if(IS_DIRECTORY "${source}")
    install(DIRECTORY "${source}" DESTINATION "share/warpcamp/${parent}" USE_SOURCE_PERMISSIONS
            COMPONENT course)
  elseif(entry STREQUAL "warpcamp")
    install(PROGRAMS "${source}" DESTINATION share/warpcamp COMPONENT course)
  elseif(EXISTS "${source}")
    install(FILES "${source}" DESTINATION share/warpcamp COMPONENT course)
  endif()
endforeach()

install(FILES cmake/modulefile DESTINATION share/modulefiles RENAME warpcamp COMPONENT course)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    "warpcamp-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
