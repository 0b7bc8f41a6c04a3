option(HAKODIFF_WERROR "Treat warnings as errors" OFF)
option(HAKODIFF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Assertions stay on: a failed one is a finding.
set(CMAKE_C_FLAGS_RELEASE "-O2")

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE HAKODIFF_VERSION="${PROJECT_VERSION}")
# The language forbids fused floating-point operations.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    -Wno-sign-conversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
                    -Wno-missing-field-initializers -Wno-overlength-strings
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(HAKODIFF_WERROR)
  add_compile_options(-Werror)
endif()
if(HAKODIFF_SANITIZE)
  add_compile_definitions(HAKODIFF_ADDRESS_SANITIZER)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=address,undefined)
endif()
