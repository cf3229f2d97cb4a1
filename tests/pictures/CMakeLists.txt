find_package(PNG 1.6.22 QUIET)
if(NOT PNG_FOUND)
  warpcamp_add_tests(no_libpng_tests PREFIX pictures SLOW
    SOURCES no_libpng_test.cpp LIBRARIES warpcamp_test_support)
  return()
endif()

warpcamp_add_tests(png_tests PREFIX pictures
  SOURCES png_test.cpp gallery_test.cpp
  LIBRARIES warpcamp_checker warpcamp_test_support PNG::PNG)
if(JPEG_FOUND)
  target_sources(png_tests PRIVATE jpeg_test.cpp)
  target_link_libraries(png_tests PRIVATE JPEG::JPEG)
endif()
if(gd_FOUND)
  target_sources(png_tests PRIVATE plot_test.cpp)
else()
  warpcamp_add_tests(no_libgd_tests PREFIX pictures SLOW
    SOURCES no_libgd_test.cpp LIBRARIES warpcamp_test_support)
endif()
