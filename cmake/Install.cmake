include(GNUInstallDirs)

# The command writes its own man page and completions, from the table that parses its options.
set(manuals ${PROJECT_BINARY_DIR}/manuals)
file(MAKE_DIRECTORY ${manuals})
foreach(format man bash zsh fish)
  add_custom_command(TARGET hakodiff POST_BUILD VERBATIM
                     COMMAND hakodiff help --format ${format} > ${manuals}/${format})
endforeach()

install(TARGETS hakodiff)
install(FILES ${manuals}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME hakodiff.1)
install(FILES ${manuals}/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME hakodiff)
# zsh looks in site-functions, except under Debian's /usr. The prefix is known only at install time.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_DATADIR}\" zsh \${folder} OUTPUT_VARIABLE folder)
  file(INSTALL \"${manuals}/zsh\" DESTINATION \"\${folder}\" RENAME _hakodiff)")
install(FILES ${manuals}/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d
        RENAME hakodiff.fish)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs ci-examples .github DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
install(DIRECTORY corpus/programs corpus/fixtures corpus/manifests
        DESTINATION ${CMAKE_INSTALL_DATADIR}/hakodiff/corpus)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hakodiff authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A compiler for the Hako language inside a differential-testing harness. It fuzzes,
reduces, blames and records miscompiles, of its own and of other compilers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The scan of shared libraries cannot see one that is loaded at run time, nor what our SQL needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 (>= 7.85), libsqlite3-0 (>= 3.37)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_STRIP_FILES ON)
include(CPack)
