/* `sql`: a read-only query, printed as a table or as JSON. */
#include "cli/database.h"
#include "compiler/support/json.h"
#include "reports/text/table.h"

static Text value_text(Arena *arena, const json_t *value) {
    if (json_is_integer(value)) {
        return text_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    }
    return json_is_real(value) ? text_format(arena, "%.15g", json_real_value(value))
                               : json_text(value);
}

static bool add_to_table(void *context, const TextList *columns, const json_t *values) {
    Table *table = context;
    for (uint32_t index = 0; index < columns->count; index++) {
        if (values) {
            table_add_cell(table, value_text(table->arena, json_array_get(values, index)));
        } else {
            table_add_column(table, columns->items[index]);
        }
    }
    return true;
}

static bool print_as_json(void *context, const TextList *columns, const json_t *values) {
    if (!values) {
        return true;
    }
    DatabaseJob *job = context;
    json_t *row = json_object();
    for (uint32_t index = 0; index < columns->count; index++) {
        /* A join may give two columns one name, and neither may be lost. */
        Text key = columns->items[index];
        while (json_object_get(row, key.bytes)) {
            key = text_format(job->arena, "%s:%u", key.bytes, index + 1);
        }
        json_object_set(row, key.bytes, json_array_get(values, index));
    }
    job_print_json(job, row);
    return !stdout_is_lost();
}

static int query(DatabaseJob *job) {
    const char *sql = job->invocation->operands.items[0].bytes;
    Table table = {.arena = job->arena};
    bool answered = option_given(job->invocation, "json")
                        ? history_query(job->store, sql, print_as_json, job)
                        : history_query(job->store, sql, add_to_table, &table);
    if (!answered) {
        return complain_of_store(&job->error);
    }
    table_render(&table, &job->out);
    return EXIT_CLEAN;
}

static int run_sql(const Invocation *invocation) {
    return with_database(invocation, STORE_READ, query);
}

const Command sql_command = {
    .name = "sql",
    .operands = "QUERY",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "run a read-only query on the results database",
    .examples = "hakodiff sql 'SELECT stage, count(*) FROM findings GROUP BY stage'\n"
                "hakodiff sql \"SELECT name FROM sqlite_schema WHERE type = 'view'\"\n",
    .options = {json_options, database_options},
    .run = run_sql,
};
