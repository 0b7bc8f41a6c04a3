/* Cells. Containers that meet in one variable share one cell for their elements, by union-find. */
#include "compiler/mir/inference/solver.h"

/* Stands for a box in the key of the cell that takes every store of a name. NO_ID stands for one in
 * the key of the cell that takes the stores whose box is not known. */
#define EVERY_BOX (NO_ID - 1)

void solver_mark_stale(Solver *solver, MirFunctionId function) {
    if (!solver->functions[function].is_stale) {
        solver->functions[function].is_stale = true;
        VECTOR_PUSH(solver->arena, &solver->stale, function);
    }
}

CellId solver_new_cell(Solver *solver) {
    CellId id = solver->cells.count;
    VECTOR_PUSH(solver->arena, &solver->cells, (Cell){.value = inferred_of(0), .merged_into = id});
    return id;
}

static CellId find(Solver *solver, CellId id) {
    Cell *cells = solver->cells.items;
    while (cells[id].merged_into != id) {
        cells[id].merged_into = cells[cells[id].merged_into].merged_into;
        id = cells[id].merged_into;
    }
    return id;
}

static void wake_readers(Solver *solver, const Cell *cell) {
    solver->work_left -= cell->readers.count;
    for (uint32_t index = 0; index < cell->readers.count; index++) {
        solver_mark_stale(solver, cell->readers.items[index]);
    }
}

/* Leaves two different cells of contents for the caller to merge. */
static bool widen(MirInferred *into, MirInferred value) {
    bool grew = !mir_type_within(value.type, into->type) || (!into->contents && value.contents);
    into->type = mir_type_join(into->type, value.type);
    if (!into->contents) {
        into->contents = value.contents;
    }
    return grew;
}

/* The readers of the cell that goes run again, and so come to read the one that stays. */
static void merge(Solver *solver, CellId left, CellId right) {
    while (left && right && (left = find(solver, left)) != (right = find(solver, right))) {
        Cell *kept = &solver->cells.items[left < right ? left : right];
        Cell *gone = &solver->cells.items[left < right ? right : left];
        gone->merged_into = kept->merged_into;
        wake_readers(solver, gone);
        if (widen(&kept->value, gone->value)) {
            wake_readers(solver, kept);
        }
        left = kept->value.contents;
        right = gone->value.contents;
    }
}

bool solver_join(Solver *solver, MirInferred *into, MirInferred value) {
    merge(solver, into->contents, value.contents);
    return widen(into, value);
}

MirInferred solver_read(Solver *solver, const Activation *reader, CellId cell) {
    cell = find(solver, cell);
    if (id_map_get(&solver->readings, id_pair(cell, reader->id)) == NO_ID) {
        id_map_set(solver->arena, &solver->readings, id_pair(cell, reader->id), 0);
        VECTOR_PUSH(solver->arena, &solver->cells.items[cell].readers, reader->id);
    }
    return solver->cells.items[cell].value;
}

void solver_write(Solver *solver, CellId cell, MirInferred value) {
    Cell *target = &solver->cells.items[find(solver, cell)];
    if (cell && widen(&target->value, value)) {
        wake_readers(solver, target);
    }
    merge(solver, target->value.contents, value.contents);
}

static CellId field_cell(Solver *solver, MirBoxId box, const Symbol *name) {
    CellId cell = id_map_get(&solver->fields, id_pair(box, name->id));
    if (cell == NO_ID) {
        cell = solver_new_cell(solver);
        id_map_set(solver->arena, &solver->fields, id_pair(box, name->id), cell);
    }
    return cell;
}

MirInferred solver_read_field(Solver *solver, const Activation *reader, MirBoxId box,
                              const Symbol *name) {
    if (box == NO_ID) {
        return solver_read(solver, reader, field_cell(solver, EVERY_BOX, name));
    }
    MirInferred value = solver_read(solver, reader, field_cell(solver, box, name));
    solver_join(solver, &value, solver_read(solver, reader, field_cell(solver, NO_ID, name)));
    return value;
}

void solver_write_field(Solver *solver, MirBoxId box, const Symbol *name, MirInferred value) {
    solver_write(solver, field_cell(solver, box, name), value);
    solver_write(solver, field_cell(solver, EVERY_BOX, name), value);
}
