/* Expands rows into signatures. A look-up expands only the rows with the wanted owner and name, so
 * nothing is built at start-up. */
#include <assert.h>
#include <stdlib.h>

#include "compiler/support/memory.h"
#include "oracle/udon/externs/families.h"

#define VALUES                                                                                     \
    (SCALARS | ONLY(OBJECT) | ONLY(STRING) | ONLY(TYPE) | ONLY(TOKEN) | ONLY(LIST) |               \
     ONLY(DICTIONARY) | ONLY(VECTOR3))
#define ELEMENTS (VALUES | ONLY(GAME_OBJECT) | ONLY(TRANSFORM))

typedef struct {
    const NetRow *rows;
    NetTypeSet owners;
    NetTypeSet array_owners; /* by their elements */
} Family;

static const Family families[] = {
    {net_primitive_rows, SCALARS},
    {net_decimal_rows, ONLY(DECIMAL)},
    {net_decimal_math_rows, ONLY(DECIMAL) | ONLY(MATH)},
    {net_character_rows, ONLY(CHAR)},
    {net_convert_rows, ONLY(CONVERT)},
    {net_bit_converter_rows, ONLY(BIT_CONVERTER)},
    {net_math_rows, ONLY(MATH)},
    {net_mathf_rows, ONLY(MATHF)},
    {net_string_rows, ONLY(STRING)},
    {net_string_search_rows, ONLY(STRING)},
    {net_builder_rows, ONLY(BUILDER)},
    {net_any_array_rows, ONLY(ARRAY), ELEMENTS},
    {net_typed_array_rows, 0, ELEMENTS},
    {net_array_class_rows, ONLY(ARRAY)},
    {net_object_rows, ONLY(OBJECT) | ONLY(TYPE)},
    {net_inherited_rows, VALUES | ONLY(ARRAY) | ONLY(BUILDER), ELEMENTS},
    {net_host_rows, ONLY(DEBUG) | ONLY(BEHAVIOUR) | ONLY(CULTURE) | ONLY(VECTOR3)},
    {net_token_rows, ONLY(TOKEN)},
    {net_list_rows, ONLY(LIST)},
    {net_dictionary_rows, ONLY(DICTIONARY)},
};

typedef struct {
    Arena *arena;
    NetType owner;
    Text name; /* of the rows to expand; empty for all */
    VECTOR(NetExtern) externs;
} Expansion;

static bool set_has(NetTypeSet set, NetType type) {
    return type < NET_TYPE_COUNT && set >> type & 1;
}

static Text next_word(const char **at) {
    *at += strspn(*at, " (),?&^*");
    Text word = {*at, strcspn(*at, " (),?&^*")};
    *at += word.length;
    return word;
}

static NetType type_of_word(Text word, NetType owner, NetType each) {
    switch (word.length == 1 ? word.bytes[0] : 0) {
    case 'T':
        return owner;
    case 'P':
        return owner < NET_INT32 ? NET_INT32 : owner;
    case 'E':
        return net_element_type(owner);
    case 'N':
        return each;
    default:
        assert(net_type_named(word, NET_SHORT_NAME) != NET_NULL);
        return net_type_named(word, NET_SHORT_NAME);
    }
}

static void append_type(Buffer *signature, const char *separator, NetType type) {
    buffer_append_string(signature, separator);
    buffer_append_string(signature, net_type_name(type, NET_UDON_NAME).text);
}

static void add_extern(Expansion *expansion, NetExtern entry) {
    Buffer signature = {.arena = expansion->arena};
    append_type(&signature, "", expansion->owner);
    buffer_append_string(&signature, ".__");
    buffer_append(&signature, entry.name);
    for (uint32_t index = entry.has_instance; index < entry.input_count; index++) {
        append_type(&signature, index == entry.has_instance ? "__" : "_", entry.inputs[index]);
        buffer_append_string(&signature, entry.by_reference >> index & 1 ? "Ref" : "");
    }
    bool empty_field = entry.input_count == 0 && text_is(entry.name, "ctor");
    append_type(&signature, empty_field ? "____" : "__", entry.result);
    entry.signature = buffer_text(&signature);
    VECTOR_PUSH(expansion->arena, &expansion->externs, entry);
}

/* `each` is what N stands for. */
static void expand_row(Expansion *expansion, const NetRow *row, NetType each) {
    const char *at = row->declaration;
    Text result = next_word(&at);
    NetExtern entry = {row->function, row->variant, .out_parameter = NO_ID,
                       .has_instance = !text_is(result, "static")};
    result = entry.has_instance ? result : next_word(&at);
    entry.name = next_word(&at);
    if (expansion->name.length && !text_equals(entry.name, expansion->name)) {
        return;
    }
    entry.result = type_of_word(result, expansion->owner, each);
    entry.inputs[0] = expansion->owner;
    entry.input_count = entry.has_instance;
    for (Text word; (word = next_word(&at)).length;) {
        if (*at == '?') {
            add_extern(expansion, entry);
        }
        assert(entry.input_count < NET_MOST_INPUTS);
        bool is_written = *at == '&' || *at == '^';
        entry.by_reference |= (is_written || *at == '*' ? 1U : 0U) << entry.input_count;
        entry.out_parameter = is_written ? entry.input_count : entry.out_parameter;
        entry.reads_out_parameter |= *at == '^';
        entry.inputs[entry.input_count++] = type_of_word(word, expansion->owner, each);
    }
    add_extern(expansion, entry);
}

static bool mentions_each(const char *declaration) {
    for (Text word; (word = next_word(&declaration)).length;) {
        if (text_is(word, "N")) {
            return true;
        }
    }
    return false;
}

static void expand_family(Expansion *expansion, const NetRow *rows) {
    for (const NetRow *row = rows; row->declaration; row++) {
        if (!text_contains(text_of(row->declaration), expansion->name)) {
            continue;
        }
        if (mentions_each(row->declaration)) {
            for (NetType each = 0; each < NET_TYPE_COUNT; each++) {
                if (set_has(row->types, each)) {
                    expand_row(expansion, row, each);
                }
            }
        } else if (!row->types || set_has(row->types, expansion->owner)) {
            expand_row(expansion, row, NET_NULL);
        }
    }
}

static void expand_owner(Expansion *expansion) {
    NetType owner = expansion->owner;
    for (size_t index = 0; index < COUNT_OF(families); index++) {
        if (net_is_array(owner) ? set_has(families[index].array_owners, net_element_type(owner))
                                : set_has(families[index].owners, owner)) {
            expand_family(expansion, families[index].rows);
        }
    }
}

static bool search(Arena *scratch, Text signature, NetExtern *found) {
    const char *dot = memmem(signature.bytes, signature.length, ".__", 3);
    Text rest = text_slice(signature, dot ? (size_t)(dot - signature.bytes) + 3 : SIZE_MAX,
                           signature.length);
    const char *name_end = memmem(rest.bytes, rest.length, "__", 2);
    if (!name_end) {
        return false;
    }
    Expansion expansion = {
        scratch, net_type_named(text_slice(signature, 0, dot - signature.bytes), NET_UDON_NAME),
        text_slice(rest, 0, name_end - rest.bytes)};
    expand_owner(&expansion);
    for (uint32_t index = 0; index < expansion.externs.count; index++) {
        *found = expansion.externs.items[index];
        if (text_equals(found->signature, signature)) {
            return true;
        }
    }
    return false;
}

const NetExtern *net_find_extern(NetExternCache *cache, Text signature) {
    const Symbol *known = symbol_find(&cache->signatures, signature);
    if (known) {
        return cache->externs.items[known->id];
    }
    NetExtern found;
    ArenaMark mark = arena_mark(&cache->arena);
    bool exists = search(&cache->arena, signature, &found);
    arena_rewind(&cache->arena, mark);
    if (!exists) {
        return NULL;
    }
    found.id = cache->externs.count;
    found.signature = symbol_intern(&cache->arena, &cache->signatures, signature)->text;
    VECTOR_PUSH(&cache->arena, &cache->externs, arena_copy(&cache->arena, &found, sizeof found));
    return VECTOR_LAST(&cache->externs);
}

static int by_signature(const void *left, const void *right) {
    return text_compare(((const NetExtern *)left)->signature,
                        ((const NetExtern *)right)->signature);
}

void udon_list_externs(Buffer *out) {
    Arena arena = {0};
    Expansion expansion = {&arena, .name = TEXT("")};
    for (; expansion.owner < NET_ARRAY_OF + NET_TYPE_COUNT; expansion.owner++) {
        expand_owner(&expansion);
    }
    qsort(expansion.externs.items, expansion.externs.count, sizeof(NetExtern), by_signature);
    for (uint32_t index = 0; index < expansion.externs.count; index++) {
        buffer_format(out, "%s\n", expansion.externs.items[index].signature.bytes);
    }
    arena_destroy(&arena);
}
