# Adding a test needs no change here:
#   unit/NAME_test.c   a cmocka program; other C files in unit/ are helpers that all of them link
#   cli/NAME.sh        a script that drives the built command; see cli/lib.bash
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB helpers CONFIGURE_DEPENDS unit/*.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
add_library(test_helpers STATIC ${helpers})
target_link_libraries(test_helpers PUBLIC hakodiff_cli PkgConfig::cmocka)
target_compile_definitions(test_helpers PUBLIC PROJECT_ROOT="${PROJECT_SOURCE_DIR}")

file(GLOB units CONFIGURE_DEPENDS unit/*_test.c)
foreach(unit IN LISTS units)
  get_filename_component(name ${unit} NAME_WE)
  add_executable(${name} ${unit})
  target_link_libraries(${name} PRIVATE test_helpers)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS cli/*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli_${name} COMMAND bash ${script})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT HAKODIFF=$<TARGET_FILE:hakodiff>)
endforeach()
