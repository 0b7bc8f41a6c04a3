# Each file under an `embedded` folder is compiled into its library. `a/embedded/site.css` is
#   extern const char embedded_site_css[];        /* NUL-terminated */
#   extern const size_t embedded_site_css_size;
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE ${OUTPUT} "#include <stddef.h>\nconst char ${NAME}[] = \"${bytes}\";\n"
                       "const size_t ${NAME}_size = sizeof ${NAME} - 1;\n")
  return()
endif()

function(hakodiff_embed_files target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*)
  list(FILTER files INCLUDE REGEX "/embedded/")
  foreach(file IN LISTS files)
    get_filename_component(base ${file} NAME)
    string(MAKE_C_IDENTIFIER embedded_${base} name)
    set(output ${PROJECT_BINARY_DIR}/embedded/${name}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_SOURCE_DIR}/${file} -DOUTPUT=${output}
              -DNAME=${name} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${PROJECT_SOURCE_DIR}/${file}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
