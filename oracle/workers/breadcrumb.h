/* What a process is doing, in memory that it shares with its parent. After a crash or a hang the
 * parent reads the lane, the stage and the stack from here. Both run one image at one address, so
 * its pointers hold in both. */
#pragma once

#include "oracle/lanes/stage.h"
#include "oracle/outcome.h"

enum { MOST_FRAMES = 48 };

typedef struct {
    const char *lane; /* NULL between lanes */
    Stage stage;
    _Atomic double deadline; /* by monotonic_seconds; 0 for none */
    int frame_count;
    void *frames[MOST_FRAMES];
} Breadcrumb;

double monotonic_seconds(void);

/* Zeroed memory that stays shared across fork. */
void *shared_allocate(size_t size);
void shared_release(void *memory, size_t size);

/* Asks the parent to end this process if the lane is still running after `seconds`. */
void breadcrumb_enter_lane(Breadcrumb *breadcrumb, const char *lane, double seconds);
void breadcrumb_extend(Breadcrumb *breadcrumb, double seconds);
void breadcrumb_leave_lane(Breadcrumb *breadcrumb);

/* From now on a fatal signal in this process leaves its stack in `breadcrumb`. */
void breadcrumb_catch_crashes(Breadcrumb *breadcrumb);

/* The outcome of the lane in which a child died. `wait_status` is from waitpid. */
Outcome breadcrumb_outcome(Arena *arena, const Breadcrumb *breadcrumb, int wait_status,
                           bool timed_out);
