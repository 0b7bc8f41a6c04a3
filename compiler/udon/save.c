/* Saves a text and its manifest as a pair. Each file is replaced in one step, and the manifest is
 * put back if the text then fails. Should the process die between the two, the hash in the text
 * keeps the mismatched pair from running. */
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/udon/assembler.h"
#include "compiler/udon/patch.h"

static bool write_pair(Arena *arena, const char *path, Text assembly, Text manifest, Text *error) {
    const char *manifest_path = heap_manifest_path(arena, text_of(path)).bytes;
    bool existed = access(manifest_path, F_OK) == 0;
    Text earlier = {0};
    if ((existed && !file_read(arena, manifest_path, &earlier, error)) ||
        !file_write(arena, manifest_path, manifest, error)) {
        return false;
    }
    if (file_write(arena, path, assembly, error)) {
        return true;
    }
    Text ignored;
    if (existed) {
        file_write(arena, manifest_path, earlier, &ignored);
    } else {
        unlink(manifest_path);
    }
    return false;
}

bool udon_save(Compilation *compilation, const char *path, Text assembly,
               const HeapPatches *patches) {
    UdonProgram *program = udon_assemble(compilation, (UdonSource){assembly, UDON_NO_FILE}, NULL);
    if (!program || !heap_patches_match(compilation, assembly, patches) ||
        !heap_patches_apply(compilation, program, patches)) {
        return false;
    }
    Buffer manifest = {.arena = &compilation->arena};
    heap_manifest_write(patches, &manifest);
    Text error;
    return write_pair(&compilation->arena, path, assembly, buffer_text(&manifest), &error) ||
           report_error(compilation, DIAGNOSTIC_INPUT, (Span){0}, "%s", error.bytes);
}
