warpcamp_add_tests(llm_tests PREFIX llm SLOW
  SOURCES llama_test.cpp LIBRARIES warpcamp_checker nlohmann_json::nlohmann_json)
target_include_directories(llm_tests PRIVATE ..)
if(NOT pcre2_FOUND)
  target_sources(llm_tests PRIVATE no_pcre2_test.cpp)
  return()
endif()
target_sources(llm_tests PRIVATE tokenizer_test.cpp)

# It downloads two tokenizers. Status 4 means that Python or one of its packages is missing.
add_executable(print_tokens print_tokens.cpp)
target_link_libraries(print_tokens PRIVATE warpcamp_checker)
add_test(NAME "llm: real tokenizers"
         COMMAND sh -c [[command -v python3 >/dev/null || exit 4; exec python3 -B "$@"]] sh
                 "${CMAKE_CURRENT_SOURCE_DIR}/real_tokenizers_test.py")
set_tests_properties("llm: real tokenizers" PROPERTIES
  SKIP_RETURN_CODE 4 LABELS slow ENVIRONMENT "PRINT_TOKENS=$<TARGET_FILE:print_tokens>")
