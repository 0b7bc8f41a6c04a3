/* The two trends as inline SVG. Each point is a run, or all the shards of a campaign. */
#include <math.h>

#include "compiler/support/memory.h"
#include "reports/site/pages.h"

enum { WIDTH = 560, HEIGHT = 190, LEFT = 48, TOP = 10, BOTTOM = HEIGHT - 24 };
enum { GRID_LINES = 4, WIDEST_BAR = 36 };

typedef struct {
    const TrendPoint *points;
    uint32_t count;
    double ceiling; /* the value at the top grid line */
} Plot;

/* The least of 1, 2 or 5 times a power of ten for which the grid holds `most`. */
static double grid_step(double most) {
    static const double multiples[] = {1, 2, 5};
    for (size_t index = 0;; index++) {
        size_t exponent = index / COUNT_OF(multiples);
        double step = multiples[index % COUNT_OF(multiples)] * pow(10, (double)exponent);
        if (step * GRID_LINES >= most) {
            return step;
        }
    }
}

static double slot_width(const Plot *plot) {
    return (double)(WIDTH - LEFT) / plot->count;
}

static double x_of(const Plot *plot, uint32_t index) {
    return LEFT + slot_width(plot) * (index + 0.5);
}

static double y_of(const Plot *plot, double value) {
    return BOTTOM - (BOTTOM - TOP) * value / plot->ceiling;
}

static void chart_begin(Plot *plot, const char *title, const char *legend, double most,
                        Buffer *out) {
    double step = grid_step(most);
    plot->ceiling = step * GRID_LINES;
    buffer_format(out,
                  "<section class=\"card\"><div class=\"bar\"><h3>%s</h3><div class=\"legend\">%s"
                  "</div></div>\n<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" "
                  "aria-label=\"%s\">\n",
                  title, legend, WIDTH, HEIGHT, title);
    for (int line = 0; line <= GRID_LINES; line++) {
        double y = y_of(plot, step * line);
        buffer_format(out,
                      "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                      LEFT, y, WIDTH, LEFT - 8, y + 4,
                      as_grouped(out->arena, (uint64_t)step * line));
    }
    buffer_format(out,
                  "<text x=\"%d\" y=\"%d\">%.16s</text>"
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%.16s</text>\n",
                  LEFT, HEIGHT - 5, plot->points[0].time.bytes, WIDTH, HEIGHT - 5,
                  plot->count > 1 ? plot->points[plot->count - 1].time.bytes : "");
}

static void chart_end(Buffer *out) {
    buffer_append_string(out, "</svg></section>\n");
}

static void render_stack(const Plot *plot, uint32_t index, Buffer *out) {
    const TrendPoint *point = &plot->points[index];
    const struct {
        const char *kind;
        uint64_t count;
    } parts[] = {
        {"known", point->seen_again}, {"new", point->first_seen}, {"fixed", point->passed}};
    buffer_format(out, "<g><title>%s %s: %ju new, %ju seen again, %ju passing</title>",
                  point->time.bytes, as_markup(out->arena, point->command),
                  (uintmax_t)point->first_seen, (uintmax_t)point->seen_again,
                  (uintmax_t)point->passed);
    double width = fmin(slot_width(plot) * 0.72, WIDEST_BAR);
    double total = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        double base = y_of(plot, total);
        total += (double)parts[part].count;
        if (parts[part].count) {
            buffer_format(
                out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                parts[part].kind, x_of(plot, index) - width / 2, y_of(plot, total), width,
                base - y_of(plot, total));
        }
    }
    buffer_append_string(out, "</g>\n");
}

void chart_findings(const HistoryOverview *overview, Buffer *out) {
    Plot plot = {overview->trend.items, overview->trend.count};
    double most = 0;
    for (uint32_t index = 0; index < plot.count; index++) {
        const TrendPoint *point = &plot.points[index];
        most = fmax(most, (double)(point->first_seen + point->seen_again + point->passed));
    }
    chart_begin(&plot, "Findings over time",
                "<span class=\"new\">new</span><span class=\"known\">seen again</span>"
                "<span class=\"fixed\">passing</span>",
                most, out);
    for (uint32_t index = 0; index < plot.count; index++) {
        render_stack(&plot, index, out);
    }
    chart_end(out);
}

/* Only campaigns, if there are any: the rate of `check` says more about its programs' sizes. */
static Plot campaigns_of(const HistoryOverview *overview, Arena *arena) {
    VECTOR(TrendPoint) campaigns = {0};
    for (uint32_t index = 0; index < overview->trend.count; index++) {
        if (text_is(overview->trend.items[index].command, "fuzz")) {
            VECTOR_PUSH(arena, &campaigns, overview->trend.items[index]);
        }
    }
    return campaigns.count ? (Plot){campaigns.items, campaigns.count}
                           : (Plot){overview->trend.items, overview->trend.count};
}

void chart_throughput(const HistoryOverview *overview, Buffer *out) {
    Plot plot = campaigns_of(overview, out->arena);
    double most = 0;
    for (uint32_t index = 0; index < plot.count; index++) {
        most = fmax(most, plot.points[index].programs_per_cpu_second);
    }
    chart_begin(&plot, "Throughput", "programs a CPU second", most, out);
    Buffer line = {.arena = out->arena};
    Buffer dots = {.arena = out->arena};
    for (uint32_t index = 0; index < plot.count; index++) {
        const TrendPoint *point = &plot.points[index];
        double x = x_of(&plot, index);
        double y = y_of(&plot, point->programs_per_cpu_second);
        buffer_format(&line, " %.1f,%.1f", x, y);
        buffer_format(
            &dots,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s: %s, %.0f a CPU second</title>"
            "</circle>\n",
            x, y, point->time.bytes, as_count(out->arena, point->programs, "program"),
            point->programs_per_cpu_second);
    }
    const char *points = buffer_text(&line).bytes;
    buffer_format(out, "<polygon points=\"%.1f,%d%s %.1f,%d\"/><polyline points=\"%s\"/>\n%s",
                  x_of(&plot, 0), BOTTOM, points, x_of(&plot, plot.count - 1), BOTTOM, points,
                  buffer_text(&dots).bytes);
    chart_end(out);
}
