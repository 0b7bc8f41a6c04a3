# Compiles the reproducers of upstream's catalogued bugs into the oracle, as one text in which each
# follows a line "@@ NAME".
file(GLOB reproducers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/corpus/programs/upstream-bugs/*.hako)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reproducers})
set(bundle "")
foreach(reproducer IN LISTS reproducers)
  cmake_path(GET reproducer STEM name)
  file(READ ${reproducer} source)
  string(APPEND bundle "@@ ${name}\n${source}")
endforeach()

set(stem ${PROJECT_BINARY_DIR}/embedded/embedded_upstream_bugs)
file(GENERATE OUTPUT ${stem}.txt CONTENT "${bundle}")
add_custom_command(
  OUTPUT ${stem}.c
  COMMAND ${CMAKE_COMMAND} -DINPUT=${stem}.txt -DOUTPUT=${stem}.c -DNAME=embedded_upstream_bugs
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${stem}.txt
  VERBATIM)
target_sources(hakodiff_oracle PRIVATE ${stem}.c)
