# Every target of ours links warpcamp_warnings. CI and the `develop` preset make them errors.
add_library(warpcamp_warnings INTERFACE)
target_compile_options(warpcamp_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
