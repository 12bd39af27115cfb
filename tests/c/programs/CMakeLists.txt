# Solves the maze with an installed libwayfield, on any system.
cmake_minimum_required(VERSION 3.20)
project(maze LANGUAGES CXX)
find_package(wayfield REQUIRED)
set(CMAKE_CXX_STANDARD 17)
enable_testing()

foreach(library wayfield static)
  add_executable(maze_${library} maze.cpp)
  target_link_libraries(maze_${library} wayfield::${library})
  add_test(NAME ${library} COMMAND maze_${library} "${PROJECT_SOURCE_DIR}/../../../examples/maze.txt")
  set_tests_properties(${library} PROPERTIES PASS_REGULAR_EXPRESSION "543455#876")
endforeach()
