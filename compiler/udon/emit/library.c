#include "compiler/udon/emit/library.h"

#include <stdlib.h>

#include "compiler/support/memory.h"
#include "compiler/udon/emit/macro/reader.h"

#define LIBRARY_FILES(X)                                                                           \
    X(externs)                                                                                     \
    X(values)                                                                                      \
    X(calls) X(lists) X(strings) X(floats) X(text) X(operators) X(collections) X(string_methods)

#define AS_DECLARATION(name) extern const char embedded_##name##_umacro[];
LIBRARY_FILES(AS_DECLARATION)
#undef AS_DECLARATION

SupportLibrary *support_library_create(void) {
    SupportLibrary *library = memory_allocate(sizeof *library);
    MacroReader reader = {library, &library->compilation.arena};
    library->result = add_library_variable(&reader, TEXT("result"));
    library->return_address = add_library_variable(&reader, TEXT("caller"));
#define AS_READ(name) read_macro_file(&reader, embedded_##name##_umacro);
    LIBRARY_FILES(AS_READ)
#undef AS_READ
    return library;
}

void support_library_destroy(SupportLibrary *library) {
    compilation_destroy(&library->compilation);
    free(library);
}

const Meaning *support_library_find(const SupportLibrary *library, Text name) {
    const Symbol *symbol = symbol_find(&library->compilation.symbols, name);
    return symbol ? &library->meanings.items[symbol->id] : NULL;
}
