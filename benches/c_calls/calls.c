// The calls that main.rs times, as a C program makes them. Each gives a figure for Rust to compare.
#include <math.h>
#include <wayfield.h>

static wayfield_builder *builder;
static wayfield_grid *grid;
static wayfield_options *options;
static wayfield_field *field;
static wayfield_route *route;
static wayfield_crowd *crowd;

static const float *costs;
static size_t side;
static double *distances;
static wayfield_cell cells[256];
static size_t count;

static wayfield_status build(wayfield_grid **out) {
    wayfield_builder_free(builder);
    wayfield_builder_for_grid(side, side, &builder);
    wayfield_builder_borrow_layer(builder, "cost", costs, WAYFIELD_F32, side * side);
    wayfield_builder_set(builder, "moves", "8");
    return wayfield_grid_new(builder, out);
}

// `places` are the start, the goal, and any others.
void set_up(const float *layer, size_t layer_side, double *out, const wayfield_cell *places, size_t place_count) {
    costs = layer, side = layer_side, distances = out, count = place_count;
    for (size_t at = 0; at < count; at++) cells[at] = places[at];
    build(&grid);
    options = wayfield_options_new(), field = wayfield_field_new(), route = wayfield_route_new();
    wayfield_options_set(options, "threads", "1");
    wayfield_grid_field_to(grid, cells, 1, options, distances, WAYFIELD_F64, side * side, field);
    wayfield_crowd_new(grid, &crowd);
    wayfield_crowd_add(crowd, cells, count, cells, 1);
}

void tear_down(void) {
    wayfield_crowd_free(crowd), wayfield_route_free(route), wayfield_field_free(field);
    wayfield_options_free(options), wayfield_grid_free(grid);
}

double new_grid(void) {
    wayfield_grid *made;
    bool is_open = false;
    build(&made);
    wayfield_grid_is_open(made, cells[0], &is_open);
    wayfield_grid_free(made);
    return is_open;
}

double solve_field(void) {
    if (wayfield_grid_field_to(grid, cells, 1, options, distances, WAYFIELD_F64, side * side, field)) return NAN;
    return distances[cells[1].row * side + cells[1].col];
}

double step(void) {
    wayfield_cell cell = cells[1];
    return wayfield_field_step(field, &cell, 1, NULL, 0) ? NAN : cell.row * side + cell.col;
}

double find_route(void) {
    static wayfield_cell path[4096];
    size_t length;
    const wayfield_status status = wayfield_grid_route(grid, cells[0], cells[1], options, route);
    if (status == WAYFIELD_NO_ROUTE) return -1;
    return status || wayfield_route_cells(route, path, 4096, &length) ? NAN : length;
}

double matrix(void) {
    return wayfield_grid_matrix(grid, cells, count, cells, count, options, distances, count * count) ? NAN : distances[1];
}

double edit(void) {
    size_t changed = 0;
    for (double cost = 1; cost <= 2; cost++) {
        if (wayfield_grid_set(grid, "cost", &cells[1], 1, &cost, 1) || wayfield_field_update(field, &changed)) return NAN;
    }
    return changed;
}

double tick(void) {
    static wayfield_cell moved[256];
    size_t length;
    return wayfield_crowd_step(crowd) || wayfield_crowd_cells(crowd, moved, 256, &length) ? NAN : length;
}
