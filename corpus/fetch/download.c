/* One libcurl multi handle drives a fixed number of slots. A slot is idle, active, or waiting to
 * try its download again. */
#include "corpus/fetch/download.h"

#include <math.h>

#include "compiler/support/memory.h"
#include "corpus/fetch/curl_library.h"
#include "oracle/workers/breadcrumb.h"

enum {
    MOST_REDIRECTS = 10,
    CONNECT_SECONDS = 30,
    STALL_SECONDS = 60,
    LONGEST_PAUSE_SECONDS = 60,
    POLL_MILLISECONDS = 50,
};

static const double FIRST_PAUSE_SECONDS = 0.2;

typedef enum { SLOT_IDLE, SLOT_ACTIVE, SLOT_WAITING } SlotState;

typedef struct {
    SlotState state;
    CURL *handle;
    uint32_t tag;
    uint32_t attempts;
    double retry_at;
    Buffer body;
    uint64_t most_bytes;
    char message[CURL_ERROR_SIZE];
} Slot;

typedef struct {
    Arena *arena;
    const Downloads *downloads;
    CurlLibrary curl;
    CURLM *multi;
    Slot *slots;
} Downloader;

/* libcurl's own limit sees only a stated length, and not what a compressed body grows to. */
static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    Slot *slot = context;
    if (slot->body.length + size * count > slot->most_bytes) {
        return 0;
    }
    buffer_append(&slot->body, (Text){bytes, size * count});
    return size * count;
}

static bool slot_create(const Downloader *downloader, Slot *slot) {
    const CurlLibrary *curl = &downloader->curl;
    CURL *handle = slot->handle = curl->easy_init();
    slot->most_bytes = downloader->downloads->most_bytes;
    return handle && !curl->easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https,file") &&
           !curl->easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, "http,https") &&
           !curl->easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L) &&
           !curl->easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS) &&
           !curl->easy_setopt(handle, CURLOPT_FAILONERROR, 1L) &&
           !curl->easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS) &&
           !curl->easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L) &&
           !curl->easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS) &&
           !curl->easy_setopt(handle, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)slot->most_bytes) &&
           !curl->easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "") &&
           !curl->easy_setopt(handle, CURLOPT_USERAGENT, "hakodiff/" HAKODIFF_VERSION) &&
           !curl->easy_setopt(handle, CURLOPT_ERRORBUFFER, slot->message) &&
           !curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive) &&
           !curl->easy_setopt(handle, CURLOPT_WRITEDATA, slot) &&
           !curl->easy_setopt(handle, CURLOPT_PRIVATE, slot);
}

static void slot_attempt(const Downloader *downloader, Slot *slot) {
    slot->state = SLOT_ACTIVE;
    slot->attempts++;
    slot->body.length = 0;
    slot->message[0] = '\0';
    if (downloader->curl.multi_add_handle(downloader->multi, slot->handle) != CURLM_OK) {
        memory_exhausted(); /* a sound handle has no other way to fail */
    }
}

static void slot_start(const Downloader *downloader, Slot *slot, Text path) {
    const CurlLibrary *curl = &downloader->curl;
    Text base = downloader->downloads->base_url;
    Buffer url = {.arena = downloader->arena};
    buffer_append(&url, text_slice(base, 0, base.length - text_ends_with(base, TEXT("/"))));
    for (Text part; text_next_piece(&path, '/', &part);) {
        char *escaped = curl->easy_escape(slot->handle, part.bytes, (int)part.length);
        if (!escaped) {
            memory_exhausted();
        }
        buffer_format(&url, "/%s", escaped);
        curl->free(escaped);
    }
    curl->easy_setopt(slot->handle, CURLOPT_URL, buffer_text(&url).bytes);
    slot->attempts = 0;
    slot_attempt(downloader, slot);
}

static DownloadEnding classify(CURLcode code, long status) {
    switch (code) {
    case CURLE_OK:
        return DOWNLOAD_DONE;
    case CURLE_HTTP_RETURNED_ERROR:
        return status >= 500 || status == 408 || status == 429 ? DOWNLOAD_BROKE : DOWNLOAD_REJECTED;
    case CURLE_FILESIZE_EXCEEDED:
    case CURLE_WRITE_ERROR:
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_FILE_COULDNT_READ_FILE:
        return DOWNLOAD_REJECTED;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_PEER_FAILED_VERIFICATION:
        return DOWNLOAD_UNREACHABLE;
    default:
        return status ? DOWNLOAD_BROKE : DOWNLOAD_UNREACHABLE;
    }
}

static Text describe_failure(const Downloader *downloader, const Slot *slot, CURLcode code) {
    if (code == CURLE_FILESIZE_EXCEEDED || code == CURLE_WRITE_ERROR) {
        return text_format(downloader->arena, "it is over the size limit of %ju bytes",
                           (uintmax_t)slot->most_bytes);
    }
    return text_of(slot->message[0] ? slot->message : downloader->curl.easy_strerror(code));
}

/* The pause doubles with each attempt, unless the server asks for a longer one. */
static void slot_wait(const Downloader *downloader, Slot *slot) {
    curl_off_t asked = 0;
    downloader->curl.easy_getinfo(slot->handle, CURLINFO_RETRY_AFTER, &asked);
    double pause = fmax(ldexp(FIRST_PAUSE_SECONDS, (int)slot->attempts - 1), (double)asked);
    slot->state = SLOT_WAITING;
    slot->retry_at = monotonic_seconds() + fmin(pause, LONGEST_PAUSE_SECONDS);
}

static void slot_complete(const Downloader *downloader, CURL *handle, CURLcode code) {
    const Downloads *downloads = downloader->downloads;
    char *address = NULL;
    long status = 0;
    downloader->curl.easy_getinfo(handle, CURLINFO_PRIVATE, &address);
    downloader->curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    downloader->curl.multi_remove_handle(downloader->multi, handle);
    Slot *slot = (Slot *)address;
    DownloadEnding ending = classify(code, status);
    if (ending >= DOWNLOAD_BROKE && slot->attempts <= downloads->retries) {
        slot_wait(downloader, slot);
        return;
    }
    slot->state = SLOT_IDLE;
    downloads->finish(downloads->context, slot->tag, ending,
                      ending == DOWNLOAD_DONE ? buffer_text(&slot->body)
                                              : describe_failure(downloader, slot, code));
}

/* Returns whether any slot has work. */
static bool fill_slots(const Downloader *downloader) {
    const Downloads *downloads = downloader->downloads;
    bool busy = false;
    for (Slot *slot = downloader->slots; slot < downloader->slots + downloads->jobs; slot++) {
        Text path;
        if (slot->state == SLOT_IDLE && downloads->next(downloads->context, &path, &slot->tag)) {
            slot_start(downloader, slot, path);
        } else if (slot->state == SLOT_WAITING && monotonic_seconds() >= slot->retry_at) {
            slot_attempt(downloader, slot);
        }
        busy |= slot->state != SLOT_IDLE;
    }
    return busy;
}

static bool drive(const Downloader *downloader) {
    const CurlLibrary *curl = &downloader->curl;
    int count = 0;
    while (fill_slots(downloader)) {
        if (curl->multi_poll(downloader->multi, NULL, 0, POLL_MILLISECONDS, NULL) != CURLM_OK ||
            curl->multi_perform(downloader->multi, &count) != CURLM_OK) {
            return false;
        }
        for (CURLMsg *message; (message = curl->multi_info_read(downloader->multi, &count));) {
            if (message->msg == CURLMSG_DONE) {
                slot_complete(downloader, message->easy_handle, message->data.result);
            }
        }
    }
    return true;
}

bool downloads_run(Arena *arena, const Downloads *downloads, Text *error) {
    Downloader downloader = {arena, downloads, .slots = ARENA_ARRAY(arena, Slot, downloads->jobs)};
    const CurlLibrary *curl = &downloader.curl;
    if (!curl_library_load(arena, &downloader.curl, error)) {
        return false;
    }
    bool working = curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK &&
                   (downloader.multi = curl->multi_init());
    for (uint32_t index = 0; working && index < downloads->jobs; index++) {
        working = slot_create(&downloader, &downloader.slots[index]);
    }
    working = working && drive(&downloader);
    for (uint32_t index = 0; index < downloads->jobs; index++) {
        curl->multi_remove_handle(downloader.multi, downloader.slots[index].handle);
        curl->easy_cleanup(downloader.slots[index].handle);
        buffer_destroy(&downloader.slots[index].body);
    }
    curl->multi_cleanup(downloader.multi);
    curl->global_cleanup();
    if (!working) {
        *error = TEXT("libcurl failed; fetching needs version 7.85 or later");
    }
    return working;
}
