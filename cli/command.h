/* A command and its options. One description gives the parsing, the help, the man page and the
 * shell completions. */
#pragma once

#include "cli/output.h"

typedef struct {
    const char *name;  /* without dashes; NULL ends a list */
    char letter;       /* or 0 */
    const char *value; /* its name in the help, such as "FILE"; NULL for a flag */
    const char *help;
} OptionSpec;

typedef struct Command Command;

typedef struct {
    const OptionSpec *spec;
    const char *value;
} GivenOption;

typedef struct {
    const Command *command;
    Arena *arena; /* lasts as long as the command */
    VECTOR(GivenOption) options;
    TextList operands;     /* NUL-terminated */
    uint32_t after_dashes; /* how many of the last operands followed `--` */
    Text command_line;
} Invocation;

enum { MOST_OPTION_GROUPS = 8 };

struct Command {
    const char *name;     /* one or two words, such as "db merge" */
    const char *operands; /* such as "PATH..." */
    uint32_t least_operands;
    uint32_t most_operands; /* NO_ID for any number */
    const char *summary;
    const char *examples; /* command lines, each ending in an LF */
    const OptionSpec *options[MOST_OPTION_GROUPS];
    int (*run)(const Invocation *invocation); /* returns the exit status */
    /* If set, gives the exit status for a command line that does not parse. */
    int (*misuse_status)(const TextList *words);
};

/* Groups that several commands share. */
extern const OptionSpec json_options[];     /* --json */
extern const OptionSpec database_options[]; /* --db FILE */
/* -j and --no-db, for a command that has neither workers nor a record. */
extern const OptionSpec unrecorded_options[];

bool option_given(const Invocation *invocation, const char *name);
/* The last value given, or `fallback`. */
const char *option_value(const Invocation *invocation, const char *name, const char *fallback);
/* Leaves `number` alone if the option is absent. Takes the suffixes k, M and G (powers of 1000),
 * and KiB, MiB and GiB. On a bad or out-of-range value it prints the cause and returns false. */
bool option_number(const Invocation *invocation, const char *name, uint64_t least, uint64_t most,
                   uint64_t *number);
/* The same for a duration such as 90, 1.5s, 10m, 8h or 2d. */
bool option_seconds(const Invocation *invocation, const char *name, double *seconds);
const char *database_path(const Invocation *invocation);
