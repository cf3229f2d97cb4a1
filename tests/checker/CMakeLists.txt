file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpcamp_add_tests(checker_tests PREFIX checker SOURCES ${sources} LIBRARIES warpcamp_checker)
