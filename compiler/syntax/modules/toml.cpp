#include "compiler/syntax/modules/toml.h"

#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

static void visit(const toml::node &node, std::string &key, const TomlVisitor &visitor) {
    if (const auto *text = node.as_string()) {
        visitor.string(visitor.context, key.c_str(), text->get().c_str());
    } else if (const auto *array = node.as_array()) {
        for (const toml::node &element : *array) {
            visit(element, key, visitor);
        }
    } else if (const auto *table = node.as_table()) {
        const size_t length = key.size();
        for (const auto &[name, value] : *table) {
            key.append(length ? "." : "").append(name.str());
            visit(value, key, visitor);
            key.resize(length);
        }
    }
}

bool toml_visit(const char *bytes, size_t length, const TomlVisitor *visitor) {
    const toml::parse_result result = toml::parse(std::string_view(bytes, length));
    if (!result) {
        visitor->error(visitor->context, result.error().source().begin.line,
                       std::string(result.error().description()).c_str());
        return false;
    }
    std::string key;
    visit(result.table(), key, *visitor);
    return true;
}
