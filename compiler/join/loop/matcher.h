/* The state of one attempt to recognise a scan. A match records what it finds in `scan`. */
#pragma once

#include "compiler/join/loop/shape.h"

/* `local found = 0`, and then `if ch == " " { found = 1 }` for each character of a set. */
typedef struct {
    uint32_t variable;
    const Node *lowered; /* the two literals */
    const Node *raised;
    Buffer set;
} Flag;

typedef struct {
    Compilation *compilation;
    IdList carriers;
    const IdMap *properties;
    LoopScan scan;
    Flag flag;
    bool has_updated;
    bool has_stepped;
} Matcher;

static inline bool is_int(const Node *node, int64_t value) {
    return node->kind == NODE_INT && node->integer == value;
}

static inline bool is_method_call(const Node *node, const char *name, uint32_t argument_count) {
    return node->kind == NODE_METHOD_CALL && !(node->flags & FLAG_OPTIONAL) &&
           node->children.count == argument_count + 1 && text_is(node->name->text, name);
}

static inline bool is_length(const Node *node) {
    return node->kind == NODE_METHOD_CALL && !(node->flags & FLAG_OPTIONAL) &&
           node->children.count == 1 && names_length_method(node->name->text);
}

static inline bool is_flag_literal(const Node *node) {
    return node->kind == NODE_INT || node->kind == NODE_BOOL;
}

static inline bool same_flag_literal(const Node *left, const Node *right) {
    return left->kind == right->kind && left->integer == right->integer;
}

/* Keeps the first reason, and returns false. */
bool matcher_refuse(Matcher *matcher, const Node *node, const char *reason);
bool matcher_carries(const Matcher *matcher, const Node *node);
bool match_scan_limit(Matcher *matcher, const Node *test);
/* Whether `node` is the index plus `offset`, which is -1, 0 or 1. */
bool match_index_plus(const Matcher *matcher, const Node *node, int offset);
/* The character of this pass: its local, or `substring` or `charAt` written in place. */
bool match_scan_character(Matcher *matcher, const Node *node);
/* The character's position among the digits: its local, or `indexOf` written in place. */
bool match_scan_digit(Matcher *matcher, const Node *node);
/* Whether `node` has the truth `truth` just when the character is one of some literals. */
bool match_character_set(Matcher *matcher, const Node *node, bool truth, Buffer *set);
bool match_scan_test(Matcher *matcher, const Node *condition, bool stays_when);
bool same_invariant(const Node *left, const Node *right);
