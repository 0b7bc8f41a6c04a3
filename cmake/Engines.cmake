# The targets of libFuzzer and AFL++. One instrumented build serves both, and its `hakodiff` reduces
# what they find. An ordinary build gets it as the target `engines`, which is not part of `all`.
option(HAKODIFF_ENGINES "Instrument this build, and link the fuzzing engines' targets" OFF)

# Links PREFIX-libfuzzer and PREFIX-afl against `library`, in the current build folder.
function(hakodiff_engine_targets prefix library)
  set(sources ${PROJECT_SOURCE_DIR}/fuzz/targets)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus/programs ${CMAKE_CURRENT_BINARY_DIR}/seeds SYMBOLIC)
  add_executable(${prefix}-libfuzzer ${sources}/entry.c)
  target_link_libraries(${prefix}-libfuzzer PRIVATE ${library} -fsanitize=fuzzer)
  set_target_properties(${prefix}-libfuzzer PROPERTIES OUTPUT_NAME hakodiff-libfuzzer)
  if(AFL_DRIVER)
    cmake_path(REPLACE_FILENAME AFL_DRIVER afl-compiler-rt.o OUTPUT_VARIABLE afl_runtime)
    add_executable(${prefix}-afl ${sources}/entry.c ${sources}/afl_bridge.c)
    target_link_libraries(${prefix}-afl PRIVATE ${library} ${AFL_DRIVER} ${afl_runtime})
    set_target_properties(${prefix}-afl PROPERTIES OUTPUT_NAME hakodiff-afl)
  endif()
endfunction()

if(HAKODIFF_ENGINES)
  if(NOT HAKODIFF_SANITIZE OR NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
    message(FATAL_ERROR "HAKODIFF_ENGINES needs clang and HAKODIFF_SANITIZE")
  endif()
  set(engines_folder ${PROJECT_BINARY_DIR})
  # Counters alone cost so little that the tests can share this build.
  foreach(folder compiler oracle corpus reports fuzz)
    target_compile_options(hakodiff_${folder} PRIVATE
                           -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  find_file(AFL_DRIVER libAFLDriver.a HINTS ENV AFL_PATH PATH_SUFFIXES ../lib/afl ../lib64/afl)
  hakodiff_engine_targets(hakodiff hakodiff_fuzz)
  if(HAKODIFF_TESTS)
    enable_testing()
    add_subdirectory(tests/engines)
  endif()
else()
  set(engines_folder ${PROJECT_BINARY_DIR}/engines)
  cmake_host_system_information(RESULT processors QUERY NUMBER_OF_LOGICAL_CORES)
  add_custom_target(
    engines
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${engines_folder} -G ${CMAKE_GENERATOR}
            -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
            -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
            -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
            -DHAKODIFF_SANITIZE=ON -DHAKODIFF_ENGINES=ON --log-level=WARNING
    COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS
            ${CMAKE_COMMAND} --build ${engines_folder} --parallel ${processors}
    USES_TERMINAL VERBATIM)
endif()

# They are installed if they were ever built, and are first brought up to date. The command looks
# for them at ../libexec/hakodiff, as seen from its own folder.
cmake_path(SET engines_home NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec/hakodiff)
cmake_path(ABSOLUTE_PATH engines_home BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_home)
file(RELATIVE_PATH seeds ${full_home} ${CMAKE_INSTALL_FULL_DATADIR}/hakodiff/corpus/programs)
install(CODE "
  if(EXISTS \"${engines_folder}/hakodiff-libfuzzer\")
    execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${engines_folder}\" OUTPUT_QUIET
                    COMMAND_ERROR_IS_FATAL ANY)
    file(MAKE_DIRECTORY \"${engines_folder}/installed\")
    file(CREATE_LINK \"${seeds}\" \"${engines_folder}/installed/seeds\" SYMBOLIC)
    set(home \"${engines_home}\")
    cmake_path(ABSOLUTE_PATH home BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(INSTALL DESTINATION \"\${home}\" TYPE PROGRAM OPTIONAL FILES
         \"${engines_folder}/hakodiff\" \"${engines_folder}/hakodiff-libfuzzer\"
         \"${engines_folder}/hakodiff-afl\" \"${engines_folder}/installed/seeds\")
  endif()")
