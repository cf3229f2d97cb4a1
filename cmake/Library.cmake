# warpcamp::warpcamp, the header-only library, and its installation.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(warpcamp INTERFACE)
add_library(warpcamp::warpcamp ALIAS warpcamp)
target_compile_features(warpcamp INTERFACE cxx_std_20)
# As a flag, because CMake before 3.25.2 does not know that nvcc has C++20.
target_compile_options(warpcamp INTERFACE
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<BOOL:$<TARGET_PROPERTY:CUDA_STANDARD>>>>:-std=c++20>")
target_include_directories(warpcamp INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# The runtime that the using target has chosen, so that a program never ends up with two.
set(wants_shared "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>")
target_link_libraries(warpcamp INTERFACE
  "$<IF:${wants_shared},CUDA::cudart,CUDA::cudart_static>" ${CMAKE_DL_LIBS})

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/warpcamp")
write_basic_package_version_file(warpcamp-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(TARGETS warpcamp EXPORT warpcamp-targets)
install(EXPORT warpcamp-targets NAMESPACE warpcamp:: DESTINATION "${package_folder}")
# The labs' headers need the checker, and are installed with the course.
install(DIRECTORY include/warpcamp TYPE INCLUDE PATTERN lab EXCLUDE PATTERN learn EXCLUDE
        PATTERN simulated EXCLUDE)
install(FILES cmake/warpcamp-config.cmake "${PROJECT_BINARY_DIR}/warpcamp-config-version.cmake"
        DESTINATION "${package_folder}")
