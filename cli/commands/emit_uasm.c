#include "cli/commands/emit_uasm.h"

#include <stdio.h>

#include "compiler/udon/emit/emit.h"

int emit_uasm(const Invocation *invocation, const MirModule *module, const char *path) {
    Compilation *compilation = module->compilation;
    SupportLibrary *library = support_library_create();
    UasmText emitted = uasm_emit_whole(library, module);
    int status = EXIT_CLEAN;
    if (!uasm_verify_patches(compilation, &emitted) ||
        (path && !udon_save(compilation, path, emitted.text, &emitted.patches))) {
        Buffer message = {invocation->arena};
        diagnostic_render(compilation, &compilation->error, &message);
        fputs(buffer_text(&message).bytes, stderr);
        bool is_invariant = compilation->error.kind == DIAGNOSTIC_INVARIANT;
        status = is_invariant ? EXIT_DIVERGENCE : EXIT_HARNESS_FAILED;
    } else if (!path) {
        status = write_result(invocation->arena, NULL, emitted.text);
    }
    support_library_destroy(library);
    return status;
}
