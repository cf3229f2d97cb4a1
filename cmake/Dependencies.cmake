# The suite's small libraries: the machine's where it has them, or else fetched at pinned versions.
option(WARPCAMP_FETCH "Download the small libraries that are not installed" ON)
set(WARPCAMP_LIBRARY_PREFIX "" CACHE PATH "A conda environment that holds the small libraries")

if(WARPCAMP_LIBRARY_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH "${WARPCAMP_LIBRARY_PREFIX}")
  # They may need the newer libstdc++ that lies beside them.
  link_directories("${WARPCAMP_LIBRARY_PREFIX}/lib")
endif()

include(FetchContent)
set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
set(FMT_INSTALL OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(missing_libraries "")

macro(warpcamp_dependency name oldest repository tag)
  find_package(${name} ${oldest} QUIET CONFIG)
  if(NOT ${name}_FOUND AND WARPCAMP_FETCH)
    message(STATUS "Fetching ${name} ${tag}")
    FetchContent_Declare(${name} GIT_REPOSITORY "https://github.com/${repository}.git"
                         GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON) # They go into shared libraries of ours.
    FetchContent_MakeAvailable(${name})
  elseif(NOT ${name}_FOUND)
    list(APPEND missing_libraries ${name})
  endif()
endmacro()

warpcamp_dependency(fmt 9.1 fmtlib/fmt 11.2.0)
warpcamp_dependency(nlohmann_json 3.11 nlohmann/json v3.12.0)
warpcamp_dependency(CLI11 2.1 CLIUtils/CLI11 v2.5.0)
warpcamp_dependency(benchmark 1.7 google/benchmark v1.9.4)
if(WARPCAMP_TESTS)
  warpcamp_dependency(Catch2 3.4 catchorg/Catch2 v3.8.0)
endif()

# The launcher looks for these words.
if(missing_libraries)
  message(FATAL_ERROR "Missing libraries: ${missing_libraries}")
endif()

# What needs one of these says so when it is missing. The launcher looks for these words too.
set(missing_libraries "")
foreach(name IN ITEMS ZLIB PNG JPEG LibArchive)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_libraries ${name})
  endif()
endforeach()

# These come with no CMake package that both Debian and conda-forge have. Gives NAME::NAME.
macro(warpcamp_optional_library name header)
  find_path(${name}_HEADERS ${header})
  set(${name}_FOUND "${${name}_HEADERS}")
  add_library(${name}::${name} INTERFACE IMPORTED)
  target_include_directories(${name}::${name} INTERFACE "${${name}_HEADERS}")
  foreach(library IN ITEMS ${ARGN})
    find_library(${library}_LIBRARY ${library})
    target_link_libraries(${name}::${name} INTERFACE "${${library}_LIBRARY}")
    if(NOT ${library}_LIBRARY)
      set(${name}_FOUND OFF)
    endif()
  endforeach()
  if(NOT ${name}_FOUND)
    list(APPEND missing_libraries ${name})
  endif()
endmacro()

warpcamp_optional_library(cmark cmark-gfm.h cmark-gfm-extensions cmark-gfm)
warpcamp_optional_library(gd gd.h gd)
warpcamp_optional_library(pcre2 pcre2.h pcre2-8)
warpcamp_optional_library(utf8proc utf8proc.h utf8proc)
warpcamp_optional_library(xxhash xxhash.h xxhash)

# conda-forge's cpp-httplib is a header. Debian's is a library, whose flags only pkg-config knows.
warpcamp_optional_library(httplib httplib.h)
if(httplib_FOUND AND httplib_HEADERS STREQUAL "/usr/include")
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(compiled_httplib QUIET IMPORTED_TARGET cpp-httplib)
  endif()
  if(compiled_httplib_FOUND)
    target_link_libraries(httplib::httplib INTERFACE PkgConfig::compiled_httplib)
  else()
    set(httplib_FOUND OFF)
    list(APPEND missing_libraries httplib)
  endif()
endif()

# On conda-forge it comes only as a part of Jupyter's classic notebook.
set(in_nbclassic nbclassic/static/components/codemirror)
file(GLOB in_python "${WARPCAMP_LIBRARY_PREFIX}/lib/python3*/site-packages")
find_path(CodeMirror_FOLDER lib/codemirror.js
  HINTS "${WARPCAMP_LIBRARY_PREFIX}" "${WARPCAMP_LIBRARY_PREFIX}/site-packages" ${in_python}
  PATHS /usr/share/javascript/codemirror PATH_SUFFIXES ${in_nbclassic})
if(NOT CodeMirror_FOLDER)
  list(APPEND missing_libraries CodeMirror)
endif()

set(WARPCAMP_HAS_PAGE false)
if(httplib_FOUND AND cmark_FOUND AND CodeMirror_FOLDER)
  set(WARPCAMP_HAS_PAGE true)
endif()
if(missing_libraries)
  message(STATUS "Missing optional libraries: ${missing_libraries}")
endif()

if(catch2_SOURCE_DIR)
  list(APPEND CMAKE_MODULE_PATH "${catch2_SOURCE_DIR}/extras")
endif()
find_package(Threads REQUIRED)
