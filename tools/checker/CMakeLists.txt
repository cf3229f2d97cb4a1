# A shared library, so that a course's labs can be linked to it where none of its own libraries are
# installed.
file(GLOB sources CONFIGURE_DEPENDS *.cpp llm/*.cpp)
add_library(warpcamp_checker SHARED ${sources})
warpcamp_optional_source(warpcamp_checker canvas.cpp gd)
warpcamp_optional_source(warpcamp_checker png.cpp PNG)
warpcamp_optional_source(warpcamp_checker jpeg.cpp JPEG)
warpcamp_optional_source(warpcamp_checker idx.cpp ZLIB)
warpcamp_optional_source(warpcamp_checker llm/pattern.cpp pcre2)
target_link_libraries(warpcamp_checker
  PUBLIC warpcamp_common
  PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json)
target_compile_options(warpcamp_checker PRIVATE -O1 -fno-semantic-interposition)
set_target_properties(warpcamp_checker PROPERTIES
  OUTPUT_NAME warpcamp-checker LIBRARY_OUTPUT_DIRECTORY "${WARPCAMP_LIBEXEC}")
warpcamp_tool(warpcamp_checker)
