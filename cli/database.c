#include "cli/database.h"

#include "compiler/support/json.h"

void session_flush(Session *session) {
    write_result(session->invocation, NULL, buffer_text(&session->out));
    session->out.length = 0;
}

int complain_of_store(const StoreError *error) {
    return complain(error->is_bad_input ? EXIT_BAD_INPUT : EXIT_HARNESS_FAILED, "%s",
                    error->message);
}

int with_database(const Invocation *invocation, StoreAccess access, int (*action)(Session *)) {
    Session session = {invocation, invocation->arena, .out = {.arena = invocation->arena}};
    session.store = store_open(database_path(invocation), access, &session.error);
    if (!session.store) {
        return complain_of_store(&session.error);
    }
    if (access == STORE_READ) {
        store_hold_snapshot(session.store);
    }
    int status = action(&session);
    store_close(session.store);
    session_flush(&session);
    return status;
}

Text option_text(const Invocation *invocation, const char *name) {
    return text_of(option_value(invocation, name, ""));
}

bool session_load_finding(Session *session, FindingRecord *record) {
    const Invocation *invocation = session->invocation;
    Text id;
    return history_resolve(session->store, invocation->operands.items[0], session->arena, &id) &&
           history_record(session->store, id, option_text(invocation, "branch"), session->arena,
                          record);
}

void session_print_json(Session *session, json_t *value) {
    buffer_append_json(&session->out, value, JSON_COMPACT);
    session_flush(session);
}
