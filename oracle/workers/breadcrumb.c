#include "oracle/workers/breadcrumb.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "compiler/support/memory.h"

enum { SIGNATURE_FRAMES = 2, SIGNAL_STACK_BYTES = 128 * 1024 };

/* A signal handler can be given no context. */
static Breadcrumb *crash_breadcrumb;

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *shared_allocate(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        memory_exhausted();
    }
    return memory;
}

void shared_release(void *memory, size_t size) {
    munmap(memory, size);
}

void breadcrumb_enter_lane(Breadcrumb *breadcrumb, const char *lane, double seconds) {
    breadcrumb->lane = lane;
    breadcrumb->deadline = monotonic_seconds() + seconds;
}

void breadcrumb_extend(Breadcrumb *breadcrumb, double seconds) {
    double deadline = breadcrumb->deadline;
    if (deadline > 0) {
        breadcrumb->deadline = deadline + seconds;
    }
}

void breadcrumb_leave_lane(Breadcrumb *breadcrumb) {
    breadcrumb->lane = NULL;
    breadcrumb->deadline = 0;
}

/* backtrace is not formally safe here, but the process is lost anyway, and if it hangs the
 * watchdog ends it. The handler is already reset, so the signal is then fatal. */
static void record_stack(int signal_number) {
    crash_breadcrumb->frame_count = backtrace(crash_breadcrumb->frames, MOST_FRAMES);
    raise(signal_number);
}

#ifdef HAKODIFF_ADDRESS_SANITIZER
/* A sanitizer's report must end in a signal, like any other crash. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
const char *__ubsan_default_options(void);

const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

const char *__ubsan_default_options(void) {
    return "abort_on_error=1";
}
/* NOLINTEND(bugprone-reserved-identifier) */
#endif

void breadcrumb_catch_crashes(Breadcrumb *breadcrumb) {
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    static char signal_stack[SIGNAL_STACK_BYTES];
    crash_breadcrumb = breadcrumb;
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    }
    struct sigaction action = {.sa_handler = record_stack, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t index = 0; index < COUNT_OF(fatal_signals); index++) {
        sigaction(fatal_signals[index], &action, NULL);
    }
    /* Reducing one crash would otherwise dump hundreds of cores. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/* Only our own exported functions are named: static ones come and go with inlining. */
static Text name_frames(Arena *arena, const Breadcrumb *breadcrumb, size_t most) {
    Dl_info ours;
    dladdr(&crash_breadcrumb, &ours);
    Buffer names = {.arena = arena};
    for (int index = 0; index < breadcrumb->frame_count && most > 0; index++) {
        Dl_info frame;
        if (dladdr((char *)breadcrumb->frames[index] - 1, &frame) && frame.dli_sname &&
            frame.dli_fbase == ours.dli_fbase && frame.dli_sname[0] != '_') {
            if (strcmp(frame.dli_sname, "run_lane") == 0) {
                break;
            }
            buffer_format(&names, "%s%s", names.length ? " < " : "", frame.dli_sname);
            most--;
        }
    }
    return buffer_text(&names);
}

Outcome breadcrumb_outcome(Arena *arena, const Breadcrumb *breadcrumb, int wait_status,
                           bool timed_out) {
    Outcome outcome = {.lane = text_of(breadcrumb->lane ? breadcrumb->lane : ""),
                       .ending = timed_out ? ENDING_TIMEOUT : ENDING_CRASH,
                       .status = STATUS_BROKEN,
                       .stage = stage_name(arena, breadcrumb->stage)};
    if (timed_out) {
        outcome.message = TEXT("stopped by --timeout");
    } else if (WIFSIGNALED(wait_status)) {
        Text stack = name_frames(arena, breadcrumb, MOST_FRAMES);
        outcome.code = name_frames(arena, breadcrumb, SIGNATURE_FRAMES);
        outcome.message = text_format(arena, "%s%s%s", strsignal(WTERMSIG(wait_status)),
                                      stack.length ? " in " : "", stack.bytes);
    } else {
        outcome.message =
            text_format(arena, "the process exited with %d", WEXITSTATUS(wait_status));
    }
    return outcome;
}
