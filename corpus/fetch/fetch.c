/* Each fixture is looked for in the target folder, then in the cache, then on the server. */
#include "corpus/fetch/fetch.h"

#include <sys/stat.h>

#include "compiler/support/file.h"
#include "corpus/fetch/download.h"

/* One file may redirect to a dead host; this many in a row mean that the server is down. */
enum { MOST_UNANSWERED = 2 };

typedef struct {
    const Manifest *manifest;
    const FetchOptions *options;
    Arena scratch; /* for one fixture */
    IdList wanted; /* from the server */
    uint32_t started;
    uint32_t unanswered; /* in a row */
} Fetch;

static const char *path_in(Fetch *fetch, const char *folder, Text name) {
    return text_format(&fetch->scratch, "%s/%.*s", folder, TEXT_ARGUMENTS(name)).bytes;
}

static void settle(Fetch *fetch, const Fixture *fixture, FixtureState state, Text cause) {
    fetch->options->report(fetch->options->context, fixture, state, cause);
    arena_reset(&fetch->scratch);
}

/* A link below the target folder could lead a write out of it. */
static bool passes_through_link(Fetch *fetch, Text path) {
    for (size_t end = 1; end <= path.length; end++) {
        struct stat status;
        if ((end == path.length || path.bytes[end] == '/') &&
            lstat(path_in(fetch, fetch->options->folder, text_slice(path, 0, end)), &status) == 0 &&
            S_ISLNK(status.st_mode)) {
            return true;
        }
    }
    return false;
}

static bool read_pinned(Fetch *fetch, const char *path, const Fixture *fixture, Text *content) {
    Text error;
    return file_read(&fetch->scratch, path, content, &error) &&
           text_equals(sha256_of(&fetch->scratch, *content), fixture->sha256);
}

static bool write_with_folders(Fetch *fetch, const char *path, Text content, Text *error) {
    Text folder = text_copy(&fetch->scratch, (Text){path, (size_t)(strrchr(path, '/') - path)});
    return file_make_folders(&fetch->scratch, folder.bytes, error) &&
           file_write(&fetch->scratch, path, content, error);
}

static void install(Fetch *fetch, const Fixture *fixture, Text content, FixtureState state) {
    Text error = TEXT("");
    const char *path = path_in(fetch, fetch->options->folder, fixture->path);
    bool written = write_with_folders(fetch, path, content, &error);
    settle(fetch, fixture, written ? state : FIXTURE_FAILED, error);
}

static bool settle_locally(Fetch *fetch, const Fixture *fixture) {
    const FetchOptions *options = fetch->options;
    Text content;
    if (passes_through_link(fetch, fixture->path)) {
        settle(fetch, fixture, FIXTURE_WRONG, TEXT("its path goes through a symbolic link"));
    } else if (read_pinned(fetch, path_in(fetch, options->folder, fixture->path), fixture,
                           &content)) {
        settle(fetch, fixture, FIXTURE_PRESENT, TEXT(""));
    } else if (options->cache && read_pinned(fetch, path_in(fetch, options->cache, fixture->sha256),
                                             fixture, &content)) {
        install(fetch, fixture, content, FIXTURE_CACHED);
    } else {
        arena_reset(&fetch->scratch);
        return false;
    }
    return true;
}

static bool next_download(void *context, Text *path, uint32_t *tag) {
    Fetch *fetch = context;
    if (fetch->unanswered >= MOST_UNANSWERED || fetch->started == fetch->wanted.count) {
        return false;
    }
    *tag = fetch->wanted.items[fetch->started++];
    *path = fetch->manifest->fixtures.items[*tag].path;
    return true;
}

static void finish_download(void *context, uint32_t tag, DownloadEnding ending, Text result) {
    Fetch *fetch = context;
    const Fixture *fixture = &fetch->manifest->fixtures.items[tag];
    fetch->unanswered = ending == DOWNLOAD_UNREACHABLE ? fetch->unanswered + 1 : 0;
    if (ending != DOWNLOAD_DONE) {
        settle(fetch, fixture, ending == DOWNLOAD_REJECTED ? FIXTURE_WRONG : FIXTURE_FAILED,
               result);
        return;
    }
    Text sha256 = sha256_of(&fetch->scratch, result);
    if (!text_equals(sha256, fixture->sha256)) {
        settle(fetch, fixture, FIXTURE_WRONG,
               text_format(&fetch->scratch, "its SHA-256 is %s, not the pinned %s", sha256.bytes,
                           fixture->sha256.bytes));
        return;
    }
    if (fetch->options->cache) {
        Text ignored; /* a cache that cannot be written costs only time */
        write_with_folders(fetch, path_in(fetch, fetch->options->cache, sha256), result, &ignored);
    }
    install(fetch, fixture, result, FIXTURE_DOWNLOADED);
}

bool fetch_fixtures(Arena *arena, const Manifest *manifest, const FetchOptions *options,
                    Text *error) {
    Fetch fetch = {manifest, options};
    for (uint32_t index = 0; index < manifest->fixtures.count; index++) {
        if (!settle_locally(&fetch, &manifest->fixtures.items[index])) {
            VECTOR_PUSH(arena, &fetch.wanted, index);
        }
    }
    Downloads downloads = {options->url, options->jobs, options->retries, options->most_bytes,
                           &fetch,       next_download, finish_download};
    bool ran = fetch.wanted.count == 0 || downloads_run(arena, &downloads, error);
    if (ran && fetch.started < fetch.wanted.count) {
        *error = text_format(arena, "the server does not answer, so %u more went untried",
                             fetch.wanted.count - fetch.started);
        ran = false;
    }
    arena_destroy(&fetch.scratch);
    return ran;
}
