/* What every page shares. */
#include "compiler/support/memory.h"
#include "reports/site/pages.h"

void page_begin(Buffer *out, const char *root, Text title) {
    buffer_format(out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>%s · hakodiff</title>\n<link rel=\"icon\" href=\"data:,\">\n"
                  "<link rel=\"stylesheet\" href=\"%ssite.css\">\n</head>\n<body>\n"
                  "<header><nav><a class=\"brand\" href=\"%sindex.html\">hako<b>diff</b></a>",
                  as_markup(out->arena, title), root, root);
    static const char *const sections[] = {"Findings", "Coverage", "Runs"};
    for (size_t index = 0; index < COUNT_OF(sections); index++) {
        buffer_format(out, "<a href=\"%sindex.html#%s\">%s</a>", root, sections[index],
                      sections[index]);
    }
    buffer_append_string(out, "</nav></header>\n<main>\n");
}

void page_end(Buffer *out, const char *root) {
    buffer_format(out,
                  "</main>\n<footer>hakodiff " HAKODIFF_VERSION " · times are UTC</footer>\n"
                  "<script src=\"%ssite.js\"></script>\n</body>\n</html>\n",
                  root);
}

void page_badge(Buffer *out, const char *name) {
    buffer_format(out, "<span class=\"badge %s\">%s</span>", name, name);
}
