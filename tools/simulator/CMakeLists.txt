# The CUDA runtime API on top of a PTX interpreter. See docs/simulator.md.

# Every function of the runtime and the driver gets a weak stand-in that ends as `unsupported`. The
# linker prefers the real definition where there is one.
find_file(WARPCAMP_RUNTIME_HEADER cuda_runtime_api.h
  PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(READ "${WARPCAMP_RUNTIME_HEADER}" header)
string(REGEX MATCHALL "CUDARTAPI +cuda[A-Za-z0-9_]+|cuda[A-Za-z0-9_]+_v[0-9]" names "${header}")
string(REGEX MATCHALL "_PTSZ\\(cuda[A-Za-z0-9_]+" ptsz "${header}")
string(REGEX MATCHALL "_PTDS\\(cuda[A-Za-z0-9_]+" ptds "${header}")
list(TRANSFORM ptsz APPEND _ptsz)
list(TRANSFORM ptds APPEND _ptds)
list(APPEND names ${ptsz} ${ptds})
list(TRANSFORM names REPLACE "^(CUDARTAPI +|_PT..\\()" "")
cmake_path(REPLACE_FILENAME WARPCAMP_RUNTIME_HEADER cuda.h OUTPUT_VARIABLE driver_header)
file(READ "${driver_header}" header)
string(REGEX MATCHALL "CUDAAPI +cu[A-Za-z0-9_]+|cu[A-Z][A-Za-z0-9]+_v[0-9]" of_driver "${header}")
list(TRANSFORM of_driver REPLACE "^CUDAAPI +" "")
list(APPEND names ${of_driver})
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "UNSUPPORTED(\\0)")
list(JOIN names "\n" UNSUPPORTED_FUNCTIONS)
configure_file(runtime/unsupported.cpp.in unsupported.cpp @ONLY)

cmake_path(REPLACE_FILENAME WARPCAMP_RUNTIME_HEADER driver_types.h OUTPUT_VARIABLE types_header)
file(STRINGS "${types_header}" errors REGEX "^ *cuda(Success|Error[A-Za-z0-9]+) += ")
list(TRANSFORM errors REPLACE "^ *([A-Za-z0-9]+) .*" "ENTRY(\\1)")
list(JOIN errors "\n" errors)
file(CONFIGURE OUTPUT runtime/error_names.inc CONTENT "${errors}\n")

file(GLOB operations CONFIGURE_DEPENDS operations/*.cpp)
file(GLOB front_end CONFIGURE_DEPENDS support/*.cpp ptx/*.cpp code/*.cpp memory/*.cpp device.cpp)
file(GLOB_RECURSE machine CONFIGURE_DEPENDS machine/*.cpp observers/*.cpp)
file(GLOB estimate CONFIGURE_DEPENDS estimate/*.cpp)
file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp)

add_library(warpcamp_sim_operations OBJECT ${operations})
target_include_directories(warpcamp_sim_operations PUBLIC .)
# Fusing a product into a sum would change results. The others only let loops be vectorised.
target_compile_options(warpcamp_sim_operations PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
set_property(SOURCE operations/matrix_product.cpp PROPERTY COMPILE_OPTIONS -frounding-math)

# The engine is a target of its own so that tests can reach what the library hides.
add_library(warpcamp_sim_engine OBJECT ${front_end} ${machine} ${estimate})
target_include_directories(warpcamp_sim_engine PUBLIC . include)
# Header-only and hidden, so that the programs which link the library need no fmt and see none.
target_link_libraries(warpcamp_sim_engine PUBLIC fmt::fmt-header-only)
cmake_path(GET WARPCAMP_RUNTIME_HEADER PARENT_PATH toolkit_include)
target_compile_definitions(warpcamp_sim_engine PRIVATE
  "WARPCAMP_TOOLKIT_INCLUDE=\"${toolkit_include}\"")

add_library(warpcamp_simulator SHARED ${runtime} "${CMAKE_CURRENT_BINARY_DIR}/unsupported.cpp")
target_include_directories(warpcamp_simulator PUBLIC include PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# It defines what these stand-ins declare, as it does for the toolkit's headers.
target_include_directories(warpcamp_simulator PRIVATE "${PROJECT_SOURCE_DIR}/include/warpcamp/simulated")
target_include_directories(warpcamp_simulator SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(warpcamp_simulator PRIVATE
  warpcamp_sim_engine warpcamp_sim_operations Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warpcamp_simulator PRIVATE LINKER:--no-undefined,-Bsymbolic-functions
  INTERFACE LINKER:--wrap=dlopen)
set_target_properties(warpcamp_simulator PROPERTIES OUTPUT_NAME warpcamp-simulator)

# Once this is loaded, whoever asks for libcuda.so.1 by that name gets the simulator.
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(warpcamp_simulator_driver MODULE "${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp")
target_link_libraries(warpcamp_simulator_driver PRIVATE warpcamp_simulator)
target_link_options(warpcamp_simulator_driver PRIVATE LINKER:-soname,libcuda.so.1,--no-as-needed)
set_target_properties(warpcamp_simulator_driver PROPERTIES OUTPUT_NAME warpcamp-simulator-driver)

foreach(target warpcamp_sim_operations warpcamp_sim_engine warpcamp_simulator)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PRIVATE warpcamp_warnings)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    UNITY_BUILD "${WARPCAMP_UNITY}" UNITY_BUILD_MODE GROUP)
endforeach()
foreach(group front_end machine estimate runtime)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()

# These only queue work or word messages, and optimising them harder would lengthen the first build.
set_source_files_properties(support/format.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_compile_options(warpcamp_simulator PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
