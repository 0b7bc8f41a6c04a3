include(GNUInstallDirs)

# The command writes its own man page and completions, from the table that parses its options.
set(manuals ${PROJECT_BINARY_DIR}/manuals)
install(CODE "
  file(MAKE_DIRECTORY \"${manuals}\")
  foreach(format man bash zsh fish)
    execute_process(COMMAND \"$<TARGET_FILE:hakodiff>\" help --format \${format}
                    OUTPUT_FILE \"${manuals}/\${format}\" COMMAND_ERROR_IS_FATAL ANY)
  endforeach()")

install(TARGETS hakodiff)
install(FILES ${manuals}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME hakodiff.1)
install(FILES ${manuals}/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME hakodiff)
install(FILES ${manuals}/zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions
        RENAME _hakodiff)
install(FILES ${manuals}/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d
        RENAME hakodiff.fish)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs ci-examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
install(DIRECTORY corpus/programs corpus/fixtures corpus/manifests
        DESTINATION ${CMAKE_INSTALL_DATADIR}/hakodiff/corpus)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hakodiff authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A compiler for the Hako language inside a differential-testing harness. It fuzzes,
reduces, blames and records miscompiles, of its own and of other compilers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so the scan of shared libraries cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcurl4)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_STRIP_FILES ON)
include(CPack)
