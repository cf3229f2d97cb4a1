add_library(warpcamp_sim_operations OBJECT
  approximate.cpp bits.cpp combine.cpp compare.cpp convert.cpp floating.cpp forms.cpp
  fragments.cpp half.cpp integer.cpp matrix.cpp matrix_product.cpp video.cpp)
set_target_properties(warpcamp_sim_operations PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(warpcamp_sim_operations PUBLIC cxx_std_20)
target_include_directories(warpcamp_sim_operations PUBLIC ..)
target_link_libraries(warpcamp_sim_operations PRIVATE warpcamp_warnings)

# Fusing a product into a sum would change results. The others only let loops be vectorised.
target_compile_options(warpcamp_sim_operations PRIVATE
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
set_source_files_properties(matrix_product.cpp PROPERTIES COMPILE_OPTIONS -frounding-math)
