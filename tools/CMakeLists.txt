# Headers are most of what these files cost to compile, so each target is built as one unit.
option(WARPCAMP_UNITY "Compile each tool as one file: faster from cold, slower after an edit" ON)

function(warpcamp_tool target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${WARPCAMP_UNITY} UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}")
endfunction()

# The source is built only if the library was found. If not, an absent.cpp stands in for it.
function(warpcamp_optional_source target source library)
  if(${library}_FOUND)
    string(TOUPPER ${library} name)
    target_compile_definitions(${target} PRIVATE WARPCAMP_HAS_${name})
    target_link_libraries(${target} PRIVATE ${library}::${library})
  else()
    set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endfunction()

# This code waits for other programs, so optimising it would only lengthen the first build.
set(unoptimised "$<$<COMPILE_LANGUAGE:CXX>:-O0>")

file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp protocol/*.cpp)
add_library(warpcamp_common STATIC ${common_sources})
target_include_directories(warpcamp_common PUBLIC .)
target_link_libraries(warpcamp_common
  PUBLIC warpcamp_headers fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(warpcamp_common PRIVATE ${unoptimised})
set_target_properties(warpcamp_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
warpcamp_tool(warpcamp_common)

add_subdirectory(checker)

add_executable(warpcamp_probe worker/probe_main.cpp)
target_link_libraries(warpcamp_probe PRIVATE warpcamp_common CUDA::cudart ${CMAKE_DL_LIBS})
set_target_properties(warpcamp_probe PROPERTIES OUTPUT_NAME warpcamp-probe)
target_compile_options(warpcamp_probe PRIVATE ${unoptimised})
warpcamp_tool(warpcamp_probe)

add_library(warpcamp_worker OBJECT
  worker/guarded_array.cpp worker/hosted.cpp
  worker/launch_log.cpp worker/main.cpp worker/rank.cpp worker/relay.cpp
  worker/offload_log.cpp worker/parts.cpp worker/ring.cpp worker/stage.cpp)
target_link_libraries(warpcamp_worker PUBLIC warpcamp_common ${CMAKE_DL_LIBS})
# Modules must find the worker's versions of the launch functions, and nothing else of its.
target_link_options(warpcamp_worker INTERFACE "LINKER:--export-dynamic-symbol=*cuda*Launch*"
                    "LINKER:--export-dynamic-symbol=cuda*LastError"
                    "LINKER:--export-dynamic-symbol=warpcamp_rank*"
                    "LINKER:--export-dynamic-symbol=warpcamp_share_id"
                    "LINKER:--export-dynamic-symbol=GOMP_target_ext"
                    "LINKER:--export-dynamic-symbol=__cudaPushCallConfiguration")
target_compile_options(warpcamp_worker PRIVATE -O1)
warpcamp_tool(warpcamp_worker)

# The worker for one device: a program, and the same as a library for an interpreter to load.
function(warpcamp_add_worker device runtime)
  set(name warpcamp_worker_${device})
  add_library(${name}_backend OBJECT ${ARGN})
  target_link_libraries(${name}_backend PUBLIC warpcamp_worker ${runtime})
  set_target_properties(warpcamp_worker ${name}_backend PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  add_executable(${name})
  add_library(${name}_library MODULE)
  target_link_options(${name}_library PRIVATE LINKER:--exclude-libs,ALL)
  foreach(target ${name} ${name}_library)
    target_link_libraries(${target} PRIVATE ${name}_backend warpcamp_worker)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME warpcamp-worker-${device} PREFIX ""
      RUNTIME_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}" LIBRARY_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}")
  endforeach()
  add_dependencies(${name} ${name}_library)
endfunction()

warpcamp_add_worker(gpu CUDA::cudart worker/gpu_backend.cpp worker/gpu_timing.cu)

set(has_simulator false)
if(WARPCAMP_SIMULATOR)
  set(has_simulator true)
  add_subdirectory(simulator)
  set_target_properties(warpcamp_simulator warpcamp_simulator_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}")
  warpcamp_add_worker(sim warpcamp_simulator worker/sim_backend.cpp)
  add_dependencies(warpcamp_worker_sim warpcamp_simulator_driver)
  target_link_options(warpcamp_worker_sim PRIVATE "LINKER:--export-dynamic-symbol=MPIX_*")
  target_compile_options(warpcamp_worker_sim_backend PRIVATE ${unoptimised})
endif()

# A library of the sources in the folders given.
function(warpcamp_add_layer target below)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${below} nlohmann_json::nlohmann_json)
  target_compile_options(${target} PRIVATE ${unoptimised})
  warpcamp_tool(${target})
endfunction()

warpcamp_add_layer(warpcamp_engine warpcamp_common engine)
configure_file(engine/build/build_config.cpp.in generated/build_config.cpp @ONLY)
# Apart, so that a compiler cache can share the rest between checkouts.
add_library(warpcamp_build_config STATIC "${CMAKE_CURRENT_BINARY_DIR}/generated/build_config.cpp")
target_include_directories(warpcamp_build_config PRIVATE .)
target_link_libraries(warpcamp_engine PUBLIC warpcamp_build_config)
warpcamp_optional_source(warpcamp_engine engine/text/digest.cpp xxhash)
warpcamp_optional_source(warpcamp_engine engine/text/markdown.cpp cmark)
warpcamp_optional_source(warpcamp_engine engine/text/unicode.cpp utf8proc)

warpcamp_add_layer(warpcamp_features warpcamp_engine doctor estimate instructor profile student)
if(LibArchive_FOUND)
  target_link_libraries(warpcamp_features PUBLIC LibArchive::LibArchive)
  target_compile_definitions(warpcamp_features PUBLIC WARPCAMP_HAS_LIBARCHIVE)
endif()
warpcamp_add_layer(warpcamp_debug warpcamp_engine debug)
target_include_directories(warpcamp_debug PUBLIC simulator/include)
target_compile_options(warpcamp_debug PRIVATE -O1) # It searches a whole trace for each step.
target_link_libraries(warpcamp_features PUBLIC warpcamp_debug)

warpcamp_add_layer(warpcamp_commands warpcamp_features cli/commands cli/terminal)

file(GLOB argument_sources CONFIGURE_DEPENDS cli/arguments/*.cpp)
add_executable(warpcamp_cli ${argument_sources})
target_link_libraries(warpcamp_cli PRIVATE warpcamp_commands CLI11::CLI11)
target_compile_options(warpcamp_cli PRIVATE ${unoptimised})
warpcamp_tool(warpcamp_cli)
set_target_properties(warpcamp_cli PROPERTIES
  OUTPUT_NAME warpcamp RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(WARPCAMP_HAS_PAGE)
  file(GLOB web_sources CONFIGURE_DEPENDS web/*.cpp)
  add_executable(warpcamp_serve ${web_sources})
  target_link_libraries(warpcamp_serve PRIVATE warpcamp_features httplib::httplib)
  target_compile_options(warpcamp_serve PRIVATE ${unoptimised})
  warpcamp_tool(warpcamp_serve)
  set_target_properties(warpcamp_serve PROPERTIES
    OUTPUT_NAME warpcamp-serve RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set_source_files_properties(web/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  foreach(part IN ITEMS lib/codemirror.css lib/codemirror.js mode/clike/clike.js
                        mode/python/python.js mode/fortran/fortran.js
                        addon/comment/comment.js addon/edit/matchbrackets.js)
    cmake_path(GET part FILENAME name)
    configure_file("${CodeMirror_FOLDER}/${part}" "${WARPCAMP_LIBEXEC}/editor/${name}" COPYONLY)
  endforeach()
endif()
