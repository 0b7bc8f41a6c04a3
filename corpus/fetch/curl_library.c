#include "corpus/fetch/curl_library.h"

#include <dlfcn.h>

bool curl_library_load(Arena *arena, CurlLibrary *curl, Text *error) {
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    bool loaded = library != NULL;
#define LOAD(name) loaded = loaded && (*(void **)&curl->name = dlsym(library, "curl_" #name));
    CURL_FUNCTIONS(LOAD)
    if (!loaded) {
        *error = text_format(arena, "fetching needs libcurl (Debian's libcurl4): %s", dlerror());
    }
    return loaded;
}
