# The instrumented build again, with faults.c linked in, and the tests that need the real engines.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(seeded_faults OBJECT faults.c)
target_link_libraries(seeded_faults PUBLIC hakodiff_cli)
target_link_options(seeded_faults PUBLIC
  LINKER:--wrap=vm_run,--wrap=bytecode_compile,--wrap=manifest_read,--wrap=baseline_read)

add_executable(faulty ${PROJECT_SOURCE_DIR}/cli/main.c)
target_link_libraries(faulty PRIVATE seeded_faults)
set_target_properties(faulty PROPERTIES OUTPUT_NAME hakodiff ENABLE_EXPORTS ON)
hakodiff_engine_targets(faulty seeded_faults)

foreach(engine libfuzzer afl)
  foreach(script campaign findings)
    add_test(NAME engines_${engine}_${script}
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${engine})
    set_tests_properties(engines_${engine}_${script} PROPERTIES
                         ENVIRONMENT HAKODIFF=$<TARGET_FILE:faulty>)
  endforeach()
endforeach()
