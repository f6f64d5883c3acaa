# cmake -S . -B build -DCMAKE_CXX_COMPILER=PREFIX/bin/ncpu-cxx -DCMAKE_BUILD_TYPE=Release
# cmake --build build && build/heat
cmake_minimum_required(VERSION 3.20)
project(heat CXX)

# ncpu-cxx implies -fsycl. With it the same project also builds with icpx.
add_compile_options(-fsycl)
add_link_options(-fsycl)

add_library(solver STATIC solver.cpp)
add_executable(heat main.cpp)
target_link_libraries(heat PRIVATE solver)
