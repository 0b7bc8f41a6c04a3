find_package(PkgConfig REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)

# Only the headers of these are needed. libcurl is loaded when a fetch starts, as linking it would
# cost every command several milliseconds.
pkg_check_modules(xxhash REQUIRED libxxhash)
pkg_check_modules(curl REQUIRED libcurl>=7.85)
pkg_check_modules(tomlplusplus REQUIRED tomlplusplus)
include_directories(SYSTEM ${xxhash_INCLUDE_DIRS} ${curl_INCLUDE_DIRS} ${tomlplusplus_INCLUDE_DIRS})
