include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12.6)
include("${CMAKE_CURRENT_LIST_DIR}/warpcamp-targets.cmake")
