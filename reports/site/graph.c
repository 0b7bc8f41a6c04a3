/* Control-flow graphs as inline SVG: a box for each block, with its instructions. */
#include <ctype.h>
#include <math.h>

#include "compiler/mir/text.h"
#include "reports/site/layout.h"
#include "reports/site/pages.h"
#include "reports/text/table.h"

enum { MOST_FUNCTIONS = 20, MOST_BLOCKS = 300, MOST_LINES = 30, MOST_LINE_BYTES = 56 };
/* In pixels, for the font that site.css gives a graph. */
enum { CHARACTER_WIDTH = 7, LINE_HEIGHT = 15, PADDING = 10, ARROW_LENGTH = 7 };

typedef struct {
    Arena *arena;
    Layout layout;
    VECTOR(TextList) lines; /* of each box */
} Graph;

/* Drops a final " @LINE:COLUMN:FILE", which would only crowd the picture. */
static Text without_span(Text line) {
    size_t end = line.length;
    while (end && (isdigit((unsigned char)line.bytes[end - 1]) || line.bytes[end - 1] == ':')) {
        end--;
    }
    return text_ends_with(text_slice(line, 0, end), TEXT(" @")) ? text_slice(line, 0, end - 2)
                                                                : line;
}

/* A long block keeps its start and its terminator. */
static TextList block_lines(Arena *arena, Text text) {
    TextList lines = {0};
    for (Text line; text_next_piece(&text, '\n', &line);) {
        line = without_span(text_slice(line, strspn(line.bytes, " "), line.length));
        Text kept = text_clip(line, MOST_LINE_BYTES);
        VECTOR_PUSH(
            arena, &lines,
            text_format(arena, "%s%s", as_line(arena, kept), kept.length < line.length ? "…" : ""));
    }
    if (lines.count > MOST_LINES) {
        lines.items[MOST_LINES - 2] = text_format(arena, "… %u more", lines.count - MOST_LINES + 1);
        lines.items[MOST_LINES - 1] = VECTOR_LAST(&lines);
        lines.count = MOST_LINES;
    }
    return lines;
}

static void add_box(Graph *graph, Text text) {
    TextList lines = block_lines(graph->arena, text);
    double columns = 0;
    for (uint32_t index = 0; index < lines.count; index++) {
        columns = fmax(columns, display_width(lines.items[index].bytes));
    }
    VECTOR_PUSH(graph->arena, &graph->lines, lines);
    VECTOR_PUSH(
        graph->arena, &graph->layout.boxes,
        (LayoutBox){columns * CHARACTER_WIDTH + 2 * PADDING, lines.count * LINE_HEIGHT + PADDING});
}

static void build_graph(Graph *graph, const MirModule *module, const MirFunction *function) {
    uint32_t *box_of = ARENA_ARRAY(graph->arena, uint32_t, function->blocks.count);
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        box_of[block] = NO_ID;
        if (mir_block(function, block)->instructions.count) {
            box_of[block] = graph->layout.boxes.count;
            Buffer text = {.arena = graph->arena};
            mir_print_block(module, function, block, &text);
            add_box(graph, buffer_text(&text));
        }
    }
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        /* Broken MIR may lack a terminator, or jump to a block that is not there. */
        uint8_t last =
            box_of[block] == NO_ID ? MIR_RETURN : mir_terminator(function, block)->opcode;
        MirEdges edges =
            last == MIR_JUMP || last == MIR_BRANCH ? mir_out_edges(function, block) : (MirEdges){0};
        for (uint32_t arm = 0; arm < edges.count; arm++) {
            MirBlockId target = edges.items[arm].target;
            if (target < function->blocks.count && box_of[target] != NO_ID) {
                VECTOR_PUSH(graph->arena, &graph->layout.edges,
                            (LayoutEdge){box_of[block], box_of[target], (arm + 0.5) / edges.count});
            }
        }
    }
}

/* In each gap the line leaves one piece and joins the next along their own directions. */
static void render_edge(const LayoutEdge *edge, Buffer *out) {
    const Point *points = edge->route.items;
    const char *arm = edge->port < 0.5 ? "then" : edge->port > 0.5 ? "else" : "jump";
    buffer_format(out, "<g class=\"%s%s\"><path class=\"edge\" d=\"M%.0f %.0fV%.0f", arm,
                  edge->goes_back ? " back" : "", points[0].x, points[0].y, points[1].y);
    for (uint32_t at = 2; at < edge->route.count; at += 2) {
        bool is_last = at + 2 == edge->route.count;
        double leaving = edge->goes_back && at > 2 ? -0.5 : 0.5;
        double arriving = edge->goes_back && !is_last ? -0.5 : 0.5;
        double top = points[at].y - (is_last ? ARROW_LENGTH : 0);
        buffer_format(out, "C%.0f %.0f %.0f %.0f %.0f %.0fV%.0f", points[at - 1].x,
                      points[at - 1].y + leaving * LAYOUT_ROW_GAP, points[at].x,
                      top - arriving * LAYOUT_ROW_GAP, points[at].x, top,
                      is_last ? top : points[at + 1].y);
    }
    Point end = VECTOR_LAST(&edge->route);
    buffer_format(out, "\"/><path class=\"head\" d=\"M%.0f %.0fl-4 -%dh8z\"/></g>\n", end.x, end.y,
                  ARROW_LENGTH);
}

static void render_box(const LayoutBox *box, const TextList *lines, Buffer *out) {
    buffer_format(out,
                  "<g transform=\"translate(%.0f %.0f)\"><rect width=\"%.0f\" height=\"%.0f\"/>",
                  box->corner.x, box->corner.y, box->width, box->height);
    for (uint32_t index = 0; index < lines->count; index++) {
        buffer_format(out, "<text x=\"%d\" y=\"%u\"%s>%s</text>", PADDING,
                      (index + 1) * LINE_HEIGHT + 1, index ? "" : " class=\"label\"",
                      as_markup(out->arena, lines->items[index]));
    }
    buffer_append_string(out, "</g>\n");
}

static void render_graph(const Graph *graph, Buffer *out) {
    const Layout *layout = &graph->layout;
    buffer_format(out,
                  "<div class=\"canvas\"><svg class=\"graph\" width=\"%.0f\" height=\"%.0f\" "
                  "role=\"img\" aria-label=\"control-flow graph\">\n",
                  layout->size.x, layout->size.y);
    for (uint32_t index = 0; index < layout->boxes.count; index++) {
        render_box(&layout->boxes.items[index], &graph->lines.items[index], out);
    }
    for (uint32_t index = 0; index < layout->edges.count; index++) {
        render_edge(&layout->edges.items[index], out);
    }
    buffer_append_string(out, "</svg></div>\n");
}

static void render_function(const MirModule *module, const MirFunction *function, Buffer *out) {
    Graph graph = {.arena = out->arena};
    build_graph(&graph, module, function);
    uint32_t blocks = graph.layout.boxes.count;
    buffer_format(out,
                  "<details class=\"card\" open><summary><code>%s</code> "
                  "<span class=\"faint\">%s%s</span></summary>\n",
                  as_markup(out->arena, function->name->text),
                  as_count(out->arena, blocks, "block"),
                  blocks > MOST_BLOCKS ? ", too many to draw" : "");
    if (blocks && blocks <= MOST_BLOCKS) {
        layout_arrange(out->arena, &graph.layout);
        render_graph(&graph, out);
    }
    buffer_append_string(out, "</details>\n");
}

void graphs_render(Text mir, Buffer *out) {
    Compilation compilation = {0};
    const MirModule *module = mir_parse_text(&compilation, TEXT("finding.mir"), mir);
    uint32_t count = module ? module->functions.count : 0;
    buffer_format(out, "<p class=\"lead\">%s</p>\n",
                  module ? "A branch's true edge is green and its false edge red. A dashed edge "
                           "closes a loop."
                         : as_markup(out->arena, compilation.error.message));
    for (uint32_t index = 0; index < count && index < MOST_FUNCTIONS; index++) {
        render_function(module, module->functions.items[index], out);
    }
    if (count > MOST_FUNCTIONS) {
        buffer_format(out, "<p class=\"faint\">And %s.</p>\n",
                      as_count(out->arena, count - MOST_FUNCTIONS, "more function"));
    }
    compilation_destroy(&compilation);
}
