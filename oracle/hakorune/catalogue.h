/* The bugs of upstream that have been told apart. One of them shows in many ways: as a wrong value,
 * an error, a hang or broken MIR, with whatever else it takes to make it seen. Each way would be a
 * finding of its own, and the catalogue gives them one name.
 *
 * Merging two bugs hides one. So an entry takes only a reduced program that has its bug's trigger
 * and no telling trait beyond those that it lists, and only while the binary under test still fails
 * the entry's reproducer. */
#pragma once

#include "oracle/hakorune/blame.h"

#define PART_BIT(part) (1U << (part))

typedef struct {
    const char *name; /* of its reproducer in corpus/programs/upstream-bugs */
    uint32_t parts;   /* those that blame may name for it; one must be its reproducer's */
    /* Traits and triggers, between spaces. Each that it needs must be there, where `a|b` is either.
     */
    const char *needs;
    const char *allows; /* the other telling ones that may be there; `*` is any */
    /* What the code must hold, where `a|b` is either. NULL takes any failure but a panic. */
    const char *symptom;
} CatalogueEntry;

/* A bug may have several entries. Ends with a NULL name. */
extern const CatalogueEntry catalogue[];

/* Empty if there is none of that name. */
Text catalogue_reproducer(const char *name);

/* Whether it fits but for exactly `unlisted` telling traits. */
bool catalogue_entry_fits(const CatalogueEntry *entry, Part part, Text code, TextList traits,
                          uint32_t unlisted);

/* The first entry that so fits the blamed divergence and whose bug the binary has, or NULL. */
const CatalogueEntry *catalogue_identify(const Divergence *divergence, TextList traits,
                                         uint32_t unlisted);
