// Makes the calls that crates/wayfield-c/examples/c-cases.rs wrote, and writes their answers.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield.h>

enum { MOST = 1 << 17 };

static char command[32], name[32], word[32];
static double numbers[MOST], distances[MOST], doubles[MOST];
static size_t count, cell_count;
static wayfield_cell cells[MOST], listed[MOST];
static FILE *answers;

static wayfield_builder *builder;
static wayfield_options *options;
static wayfield_grid *grid;
static wayfield_field *field;
static wayfield_route *routes[3];
static wayfield_volume *volume;

static void check(wayfield_status status) {
    if (status == WAYFIELD_OK) return;
    fprintf(stderr, "%s %s: %s\n", command, name, wayfield_last_error());
    exit(1);
}

static void put(double number) { fwrite(&number, sizeof number, 1, answers); }

#define PUT_ALL(values, length) \
    for (size_t at = 0; at < (length); at++) put((values)[at])

static void put_cells(const wayfield_cell *all, size_t length) {
    for (size_t at = 0; at < length; at++) put(all[at].row), put(all[at].col);
}

// Writes -1 for a route that is missing.
static bool is_found(wayfield_status status) {
    status == WAYFIELD_NO_ROUTE ? put(-1) : check(status);
    return status == WAYFIELD_OK;
}

static void put_route(const wayfield_route *route) {
    static wayfield_point points[MOST];
    wayfield_route_summary summary;
    size_t length;
    if (!is_found(wayfield_route_summarise(route, &summary))) return;
    put(summary.cost), put(summary.length), put(summary.arrived);
    check(wayfield_route_cells(route, listed, MOST, NULL));
    put_cells(listed, summary.cell_count);
    check(wayfield_route_costs(route, doubles, MOST, &length));
    PUT_ALL(doubles, length);
    check(wayfield_route_turns(route, listed, MOST, &length));
    put_cells(listed, length);
    check(wayfield_route_points(route, points, MOST, &length));
    for (size_t at = 0; at < length; at++) put(points[at].row), put(points[at].col);
}

static bool is(const char *wanted) { return strcmp(command, wanted) == 0; }

static bool set_up(void) {
    const bool is_grid = strcmp(name, "grid") == 0;
    if (is("builder")) {
        wayfield_builder_free(builder);
        cell_count = numbers[0] * numbers[1] * (is_grid ? 1 : numbers[2]);
        check(is_grid ? wayfield_builder_for_grid(numbers[0], numbers[1], &builder)
                      : wayfield_builder_for_volume(numbers[0], numbers[1], numbers[2], &builder));
    } else if (is("rule")) {
        check(wayfield_builder_set_numbers(builder, name, numbers, count));
    } else if (is("rule_text")) {
        check(wayfield_builder_set(builder, name, word));
    } else if (is("layer")) {
        check(wayfield_builder_layer(builder, name, numbers, WAYFIELD_F64, count));
    } else if (is("mask")) {
        static bool mask[MOST];
        for (size_t at = 0; at < count; at++) mask[at] = numbers[at] != 0;
        check(wayfield_builder_layer(builder, name, mask, WAYFIELD_BOOL, count));
    } else if (is("links")) {
        static wayfield_link links[MOST / 5];
        for (size_t at = 0; at < count / 5; at++) {
            const double *link = &numbers[5 * at];
            links[at] = (wayfield_link){{link[0], link[1]}, {link[2], link[3]}, link[4]};
        }
        check(wayfield_builder_links(builder, links, count / 5));
    } else if (is("build") && is_grid) {
        wayfield_grid_free(grid);
        check(wayfield_grid_new(builder, &grid));
    } else if (is("build")) {
        wayfield_volume_free(volume);
        check(wayfield_volume_new(builder, &volume));
    } else if (is("clear")) {
        check(wayfield_options_clear(options));
    } else if (is("option")) {
        check(wayfield_options_set_numbers(options, name, numbers, count));
    } else if (is("option_text")) {
        check(wayfield_options_set(options, name, word));
    } else {
        return false;
    }
    return true;
}

static void solve(void *out, wayfield_type type, wayfield_field *kept) {
    check((strcmp(name, "to") == 0 ? wayfield_grid_field_to : wayfield_grid_field_from)(
        grid, cells, count / 2, options, out, type, cell_count, kept));
}

static void put_plan(void) {
    wayfield_plan *plan = wayfield_plan_new();
    wayfield_plan_summary summary;
    check(wayfield_grid_plan(grid, cells, 3, cells + 3, 3, options, plan));
    check(wayfield_plan_summarise(plan, &summary));
    put(summary.cost), put(summary.lower_bound);
    for (size_t tick = 0; tick <= summary.ticks; tick++) {
        check(wayfield_plan_cells(plan, tick, listed, MOST, NULL));
        put_cells(listed, summary.unit_count);
    }
    wayfield_plan_free(plan);
}

static void put_crowd(void) {
    wayfield_crowd *crowd;
    bool arrived[3];
    check(wayfield_crowd_new(grid, &crowd));
    check(wayfield_crowd_add_each(crowd, cells, 3, cells + 3, 3));
    for (int tick = 0; tick < atoi(name); tick++) check(wayfield_crowd_step(crowd));
    check(wayfield_crowd_cells(crowd, listed, 3, NULL));
    check(wayfield_crowd_arrived(crowd, arrived, 3, NULL));
    put_cells(listed, 3);
    PUT_ALL(arrived, 3);
    wayfield_crowd_free(crowd);
}

static int32_t nearest[MOST];

static void ask_grid(void) {
    for (size_t at = 0; at < count / 2; at++) cells[at] = (wayfield_cell){numbers[2 * at], numbers[2 * at + 1]};
    if (is("cells")) {
        check(wayfield_options_set_cells(options, name, cells, count / 2));
    } else if (is("singles")) {  // Query: "singles"
        static float singles[MOST];
        solve(singles, WAYFIELD_F32, NULL);
        PUT_ALL(singles, cell_count);
    } else if (is("wholes")) {  // Query: "wholes"
        static uint32_t wholes[MOST];
        solve(wholes, WAYFIELD_U32, NULL);
        PUT_ALL(wholes, cell_count);
    } else if (is("field")) {  // Query: "field"
        static uint8_t direction[MOST];
        solve(distances, WAYFIELD_F64, field);
        check(wayfield_field_direction(field, direction, cell_count));
        check(wayfield_field_nearest(field, nearest, cell_count));
        PUT_ALL(distances, cell_count);
        PUT_ALL(direction, cell_count);
        PUT_ALL(nearest, cell_count);
    } else if (is("field_route")) {  // Query: "field_route"
        if (is_found(wayfield_field_route(field, cells[0], routes[0]))) put_route(routes[0]);
    } else if (is("set")) {
        check(wayfield_grid_set(grid, name, cells, count / 2, &numbers[count - 1], 1));
    } else if (is("update")) {  // Query: "update"
        size_t changed;
        check(wayfield_field_update(field, &changed));
        put(changed);
        PUT_ALL(distances, cell_count);
    } else if (is("step")) {  // Query: "step"
        check(wayfield_field_step(field, cells, count / 2, NULL, 0));
        put_cells(cells, count / 2);
    } else if (is("route")) {  // Query: "route"
        if (is_found(wayfield_grid_route(grid, cells[0], cells[1], options, routes[0]))) put_route(routes[0]);
    } else if (is("routes")) {  // Query: "routes"
        check(wayfield_grid_routes(grid, cells, 3, cells + 3, 3, options, routes, 3));
        for (int at = 0; at < 3; at++) put_route(routes[at]);
    } else if (is("matrix")) {  // Query: "matrix"
        check(wayfield_grid_matrix(grid, cells, 3, cells + 3, 3, options, doubles, 9));
        PUT_ALL(doubles, 9);
    } else if (is("plan")) {  // Query: "plan"
        put_plan();
    } else if (is("crowd")) {  // Query: "crowd"
        put_crowd();
    }
}

static void ask_volume(void) {
    const wayfield_voxel ends[2] = {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
    if (is("volume_field")) {  // Query: "volume_field"
        wayfield_volume_field *solved = wayfield_volume_field_new();
        check(wayfield_volume_field_from(volume, ends, 2, options, doubles, WAYFIELD_F64, cell_count, solved));
        check(wayfield_volume_field_nearest(solved, nearest, cell_count));
        PUT_ALL(doubles, cell_count);
        PUT_ALL(nearest, cell_count);
        wayfield_volume_field_free(solved);
    } else if (is("volume_route")) {  // Query: "volume_route"
        static wayfield_voxel path[MOST];
        wayfield_volume_route *route = wayfield_volume_route_new();
        wayfield_route_summary summary;
        if (is_found(wayfield_volume_find_route(volume, ends[0], ends[1], options, route))) {
            check(wayfield_volume_route_summarise(route, &summary));
            check(wayfield_volume_route_cells(route, path, MOST, NULL));
            put(summary.cost), put(summary.length);
            for (size_t at = 0; at < summary.cell_count; at++) put(path[at].i), put(path[at].j), put(path[at].k);
        }
        wayfield_volume_route_free(route);
    } else if (is("volume_matrix")) {  // Query: "volume_matrix"
        check(wayfield_volume_matrix(volume, ends, 2, ends, 2, options, doubles, 4));
        PUT_ALL(doubles, 4);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    FILE *calls = fopen(argv[1], "rb");
    answers = fopen(argv[2], "wb");
    options = wayfield_options_new();
    field = wayfield_field_new();
    for (int at = 0; at < 3; at++) routes[at] = wayfield_route_new();
    while (fscanf(calls, "%31[^|]|%31[^|]|%31[^|]|%zu%*c", command, name, word, &count) == 4) {
        if (count > MOST || fread(numbers, sizeof *numbers, count, calls) != count) return 2;
        if (!set_up()) strncmp(command, "volume", 6) == 0 ? ask_volume() : ask_grid();
    }
    wayfield_builder_free(builder);
    wayfield_options_free(options);
    wayfield_grid_free(grid);
    wayfield_field_free(field);
    wayfield_volume_free(volume);
    for (int at = 0; at < 3; at++) wayfield_route_free(routes[at]);
    return fclose(calls) || fclose(answers);
}
