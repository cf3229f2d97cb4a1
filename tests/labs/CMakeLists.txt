# The tests of each lab's own host code, ID/*_test.cpp. They include a lab's headers as
# "TRACK/ID/name.hpp". Headers are most of what they cost to compile, so all labs share two programs
# of one unit each, and a name at namespace scope must not be one that another lab has taken.
file(GLOB heavy CONFIGURE_DEPENDS */*_heavy_test.cpp)
file(GLOB light CONFIGURE_DEPENDS */*_test.cpp)
list(REMOVE_ITEM light ${heavy})

add_library(labs_test_settings INTERFACE)
target_include_directories(labs_test_settings INTERFACE "${PROJECT_SOURCE_DIR}/labs")
target_link_libraries(labs_test_settings INTERFACE warpcamp_checker warpcamp_test_support)
# A test that needs one of these stands inside #ifdef WARPCAMP_HAS_PNG, _JPEG, _ZLIB or _GD.
foreach(library IN ITEMS PNG JPEG ZLIB gd)
  if(${library}_FOUND)
    string(TOUPPER "WARPCAMP_HAS_${library}" definition)
    target_compile_definitions(labs_test_settings INTERFACE ${definition})
    target_link_libraries(labs_test_settings INTERFACE ${library}::${library})
  endif()
endforeach()

warpcamp_add_tests(labs_tests PREFIX labs SLOW SOURCES ${light} LIBRARIES labs_test_settings)
warpcamp_add_tests(labs_heavy_tests PREFIX labs SLOW SOURCES ${heavy} LIBRARIES labs_test_settings)
# These run whole simulations.
target_compile_options(labs_heavy_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O2>")

# A lab whose tests need more, such as a program of their own, has its own CMakeLists.txt.
file(GLOB extras CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(extra IN LISTS extras)
  cmake_path(GET extra PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
