cmake_minimum_required(VERSION 3.25)
project(hakodiff VERSION 0.1.0 DESCRIPTION "Finds, shrinks and remembers miscompiles" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(HAKODIFF_TESTS "Build the tests" OFF)

include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# Each folder is a library, and may use only those that it links: scripts/lint holds to it.
function(hakodiff_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$|/fuzz/targets/[^/]*$")
  add_library(hakodiff_${folder} STATIC ${sources})
  target_link_libraries(hakodiff_${folder} PUBLIC ${ARGN})
  hakodiff_embed_files(hakodiff_${folder} ${folder})
endfunction()

hakodiff_library(compiler PkgConfig::jansson PkgConfig::utf8proc m)
hakodiff_library(oracle hakodiff_compiler)
hakodiff_library(corpus hakodiff_oracle PkgConfig::md ${CMAKE_DL_LIBS})
hakodiff_library(reports hakodiff_oracle SQLite::SQLite3)
hakodiff_library(fuzz hakodiff_corpus hakodiff_reports)
hakodiff_library(cli hakodiff_fuzz)
include(cmake/UpstreamBugs.cmake)

add_executable(hakodiff cli/main.c)
target_link_libraries(hakodiff PRIVATE hakodiff_cli)
# Loading the C++ library for one file would double the time that a command takes to start.
target_link_options(hakodiff PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,libstdc++.a)
# Exported names let a worker name the frames of its own crash.
set_target_properties(hakodiff PROPERTIES ENABLE_EXPORTS ON)

include(cmake/Install.cmake)
include(cmake/Engines.cmake)

if(HAKODIFF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
