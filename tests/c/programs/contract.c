// What the head of wayfield.h promises about ownership, lists and threads.
#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wayfield.h>

#define OK(call) assert((call) == WAYFIELD_OK)
#define OUT_OF_DATE(call) assert((call) == WAYFIELD_OUT_OF_DATE && strstr(wayfield_last_error(), "out of date"))

// An open grid. The array that it came from and its builder are both freed.
static wayfield_grid *open_grid(size_t rows, size_t cols) {
    wayfield_builder *builder;
    wayfield_grid *grid;
    void *open = memset(malloc(rows * cols), 1, rows * cols);
    OK(wayfield_builder_for_grid(rows, cols, &builder));
    OK(wayfield_builder_layer(builder, "passable", open, WAYFIELD_BOOL, rows * cols));
    free(memset(open, 0, rows * cols));
    OK(wayfield_grid_new(builder, &grid));
    wayfield_builder_free(builder);
    return grid;
}

static void set_open(wayfield_grid *grid, wayfield_cell cell, double is_open) {
    OK(wayfield_grid_set(grid, "passable", &cell, 1, &is_open, 1));
}

static void a_field_and_a_crowd_outlive_their_grid(void) {
    const wayfield_cell start = {0, 0}, goal = {0, 2};
    wayfield_grid *grid = open_grid(2, 3);
    wayfield_field *field = wayfield_field_new();
    wayfield_crowd *crowd;
    wayfield_cell cell;
    uint32_t distance[6];
    OK(wayfield_grid_field_to(grid, &goal, 1, NULL, distance, WAYFIELD_U32, 6, field));
    OK(wayfield_crowd_new(grid, &crowd));
    OK(wayfield_crowd_add(crowd, &start, 1, &goal, 1));
    set_open(grid, (wayfield_cell){0, 1}, 0);
    wayfield_grid_free(grid);

    assert(distance[0] == 2);
    OK(wayfield_field_update(field, NULL));
    assert(distance[0] == 4 && distance[1] == UINT32_MAX);
    OK(wayfield_crowd_step(crowd));
    OK(wayfield_crowd_cells(crowd, &cell, 1, NULL));
    assert(cell.row == 1 && cell.col == 0);
    wayfield_crowd_free(crowd);
    wayfield_field_free(field);
}

static void a_field_is_refused_from_an_edit_until_its_update(void) {
    const wayfield_cell start = {0, 0}, wall = {0, 1}, goal = {0, 2};
    wayfield_grid *grid = open_grid(2, 3);
    wayfield_field *field = wayfield_field_new();
    wayfield_route *route = wayfield_route_new();
    wayfield_cell unit = start;
    wayfield_point heading;
    float distance[6];
    uint8_t direction[6];
    int32_t nearest[6];
    size_t count;
    OK(wayfield_grid_field_to(grid, &goal, 1, NULL, distance, WAYFIELD_F32, 6, field));
    OK(wayfield_field_route(field, start, route));
    set_open(grid, wall, 0);

    OK(wayfield_route_cells(route, NULL, 0, &count));
    OUT_OF_DATE(wayfield_route_waypoints(route, grid, NULL, 0, &count));
    OUT_OF_DATE(wayfield_field_step(field, &unit, 1, NULL, 0));
    OUT_OF_DATE(wayfield_field_heading(field, (wayfield_point){0, 0}, &heading));
    OUT_OF_DATE(wayfield_field_direction(field, direction, 6));
    OUT_OF_DATE(wayfield_field_nearest(field, nearest, 6));
    OUT_OF_DATE(wayfield_field_route(field, start, route));
    assert(wayfield_route_cells(route, NULL, 0, &count) == WAYFIELD_NO_ROUTE);
    assert(unit.row == 0 && unit.col == 0 && distance[0] == 2);

    // An update that fails does not lift the refusal.
    set_open(grid, goal, 0);
    assert(wayfield_field_update(field, NULL) == WAYFIELD_INVALID);
    OUT_OF_DATE(wayfield_field_step(field, &unit, 1, NULL, 0));
    set_open(grid, goal, 1);

    OK(wayfield_field_update(field, NULL));
    // An edit that is refused has changed nothing.
    assert(wayfield_grid_set(grid, "cost", &start, 1, &(double){-1}, 1) == WAYFIELD_INVALID);
    OK(wayfield_field_step(field, &unit, 1, NULL, 0));
    OK(wayfield_field_heading(field, (wayfield_point){0, 0}, &heading));
    OK(wayfield_field_direction(field, direction, 6));
    OK(wayfield_field_nearest(field, nearest, 6));
    OK(wayfield_field_route(field, start, route));
    OK(wayfield_route_cells(route, NULL, 0, &count));
    assert(unit.row == 1 && unit.col == 0 && heading.row == 1 && distance[0] == 4);
    assert(direction[0] == 2 && nearest[1] == -1 && count == 5);
    wayfield_route_free(route);
    wayfield_field_free(field);
    wayfield_grid_free(grid);
}

static bool is_missing(const wayfield_route *route, const char *why) {
    size_t count;
    return wayfield_route_cells(route, NULL, 0, &count) == WAYFIELD_NO_ROUTE && strcmp(wayfield_last_error(), why) == 0;
}

static void each_route_of_a_batch_says_why_it_is_missing(void) {
    const wayfield_cell starts[3] = {{0, 0}, {0, 1}, {0, 4}}, goals[3] = {{0, 3}, {0, 2}, {0, 3}};
    wayfield_grid *grid = open_grid(1, 5);
    wayfield_options *options = wayfield_options_new();
    wayfield_route *routes[3] = {wayfield_route_new(), wayfield_route_new(), wayfield_route_new()};
    set_open(grid, goals[1], 0);
    assert(is_missing(routes[0], "no route has been found"));
    OK(wayfield_grid_routes(grid, starts, 3, goals, 3, NULL, routes, 3));
    assert(is_missing(routes[0], "(0, 0) and (0, 3) are not connected"));
    assert(is_missing(routes[1], "the goal at (0, 2) is blocked"));
    OK(wayfield_route_summarise(routes[2], &(wayfield_route_summary){0}));
    OK(wayfield_grid_routes(grid, starts, 3, goals, 1, NULL, routes, 3));
    assert(is_missing(routes[1], "(0, 1) and (0, 3) are not connected"));
    OK(wayfield_options_set(options, "each", "true"));
    OK(wayfield_grid_routes(grid, starts, 3, goals, 2, options, routes, 3));
    assert(is_missing(routes[1], "(0, 1) and the 2 goals are not connected"));
    OK(wayfield_options_clear(options));
    OK(wayfield_options_set_cells(options, "via", starts + 2, 1));
    OK(wayfield_grid_routes(grid, starts, 3, goals, 1, options, routes, 3));
    assert(is_missing(routes[1], "(0, 1) and (0, 4) are not connected"));
    for (int at = 0; at < 3; at++) wayfield_route_free(routes[at]);
    wayfield_options_free(options);
    wayfield_grid_free(grid);
}

static void a_borrowed_layer_is_never_written_to(void) {
    // It is in memory that cannot be written.
    static const float cost[3] = {1, 2, 3};
    const wayfield_cell cell = {0, 1};
    wayfield_builder *builder;
    wayfield_grid *grid;
    double distance[3];
    OK(wayfield_builder_for_grid(1, 3, &builder));
    OK(wayfield_builder_borrow_layer(builder, "cost", cost, WAYFIELD_F32, 3));
    OK(wayfield_grid_new(builder, &grid));
    wayfield_builder_free(builder);
    OK(wayfield_grid_set(grid, "cost", &cell, 1, &(double){7}, 1));
    OK(wayfield_grid_field_to(grid, &cell, 1, NULL, distance, WAYFIELD_F64, 3, NULL));
    assert(distance[0] == 7);
    wayfield_grid_free(grid);
}

static void a_list_tells_its_length_and_a_failed_query_empties_its_route(void) {
    wayfield_grid *grid = open_grid(1, 4);
    wayfield_route *route = wayfield_route_new();
    const wayfield_cell start = {0, 0}, goal = {0, 3};
    size_t count = 0;
    OK(wayfield_grid_route(grid, start, goal, NULL, route));
    OK(wayfield_route_cells(route, NULL, 0, &count));
    wayfield_cell *cells = calloc(count, sizeof *cells);
    assert(wayfield_route_cells(route, cells, count - 1, NULL) == WAYFIELD_TOO_SMALL && cells[1].col == 0);
    OK(wayfield_route_cells(route, cells, count, NULL));
    assert(count == 4 && cells[3].col == 3);

    wayfield_route *batch[2] = {NULL, route};
    assert(wayfield_grid_routes(grid, cells, 2, &goal, 1, NULL, batch, 2) == WAYFIELD_INVALID);
    assert(wayfield_route_cells(route, NULL, 0, &count) == WAYFIELD_NO_ROUTE);
    OK(wayfield_grid_route(grid, start, goal, NULL, route));

    set_open(grid, cells[1], 0);
    assert(wayfield_grid_route(grid, start, goal, NULL, route) == WAYFIELD_NO_ROUTE);
    assert(strcmp(wayfield_last_error(), "(0, 0) and (0, 3) are not connected") == 0);
    assert(is_missing(route, "(0, 0) and (0, 3) are not connected"));
    free(cells);
    wayfield_route_free(route);
    wayfield_grid_free(grid);
}

enum { SIDE = 20, THREADS = 4, ROUNDS = 300 };

// One of each handle, for all threads.
static wayfield_grid *grid;
static wayfield_options *options;
static wayfield_field *field;
static wayfield_route *route;
static wayfield_crowd *crowd;

// A door in the first row opens and shuts, so its ends are SIDE - 1 or SIDE + 1 apart.
static void *use_everything(void *number) {
    const wayfield_cell start = {0, 0}, door = {0, SIDE / 2}, goal = {0, SIDE - 1};
    // A refusal would empty the shared route under the other threads.
    wayfield_route *own = wayfield_route_new();
    char name[16];
    snprintf(name, sizeof name, "thread%d", *(int *)number);
    for (int round = 0; round < ROUNDS; round++) {
        double distance[SIDE * SIDE];
        wayfield_route_summary summary;
        wayfield_cell cell = start;
        wayfield_status status;
        do {
            OK(wayfield_field_update(field, NULL));
        } while ((status = wayfield_field_step(field, &cell, 1, NULL, 0)) == WAYFIELD_OUT_OF_DATE);
        assert(status == WAYFIELD_OK && cell.row + cell.col == 1);
        do {
            OK(wayfield_field_update(field, NULL));
        } while ((status = wayfield_field_route(field, start, own)) == WAYFIELD_OUT_OF_DATE);
        OK(status);
        assert(wayfield_options_set(options, name, "1") == WAYFIELD_INVALID);
        set_open(grid, door, round % 2);
        OK(wayfield_options_set_number(options, "limit", 100 + round));
        OK(wayfield_grid_field_from(grid, &start, 1, options, distance, WAYFIELD_F64, SIDE * SIDE, NULL));
        assert(distance[goal.col] == (isinf(distance[door.col]) ? SIDE + 1 : SIDE - 1));
        OK(wayfield_grid_route(grid, start, goal, options, route));
        OK(wayfield_route_summarise(round % 3 ? route : own, &summary));
        assert(summary.cost + 1 == summary.cell_count && fabs(summary.cost - SIDE) == 1);
        OK(wayfield_crowd_step(crowd));
        assert(strstr(wayfield_last_error(), name));
    }
    wayfield_route_free(own);
    return NULL;
}

static void threads_share_every_handle_but_not_their_errors(void) {
    static double distance[SIDE * SIDE];
    const wayfield_cell start = {SIDE - 1, 0}, goal = {0, SIDE - 1};
    pthread_t threads[THREADS];
    int numbers[THREADS];
    bool arrived;
    grid = open_grid(SIDE, SIDE);
    options = wayfield_options_new();
    field = wayfield_field_new();
    route = wayfield_route_new();
    OK(wayfield_grid_field_to(grid, &goal, 1, NULL, distance, WAYFIELD_F64, SIDE * SIDE, field));
    OK(wayfield_crowd_new(grid, &crowd));
    OK(wayfield_crowd_add(crowd, &start, 1, &goal, 1));
    for (int at = 0; at < THREADS; at++) {
        numbers[at] = at;
        assert(pthread_create(&threads[at], NULL, use_everything, &numbers[at]) == 0);
    }
    for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
    OK(wayfield_crowd_arrived(crowd, &arrived, 1, NULL));
    assert(arrived);
    wayfield_crowd_free(crowd);
    wayfield_route_free(route);
    wayfield_field_free(field);
    wayfield_options_free(options);
    wayfield_grid_free(grid);
}

// It would improve its plan for an hour: these two can never both take their shortest ways.
static void *plan_for_long(void *status) {
    const wayfield_cell ends[3] = {{0, 0}, {0, 2}, {0, 0}};
    wayfield_plan *plan = wayfield_plan_new();
    *(wayfield_status *)status = wayfield_grid_plan(grid, ends, 2, ends + 1, 2, options, plan);
    wayfield_plan_free(plan);
    return NULL;
}

static void another_thread_edits_during_a_search_and_cancels_it(void) {
    pthread_t thread;
    wayfield_status status;
    grid = open_grid(3, 3);
    options = wayfield_options_new();
    OK(wayfield_options_set_number(options, "improve", 3600));
    assert(pthread_create(&thread, NULL, plan_for_long, &status) == 0);
    for (int edit = 0; edit < 2000; edit++) set_open(grid, (wayfield_cell){2, 2}, edit % 2);
    OK(wayfield_options_set_cancelled(options, true));
    pthread_join(thread, NULL);
    assert(status == WAYFIELD_CANCELLED);

    OK(wayfield_options_clear(options));
    assert(wayfield_grid_prepare(grid, options) == WAYFIELD_CANCELLED);
    OK(wayfield_options_set_cancelled(options, false));
    OK(wayfield_grid_prepare(grid, options));
    wayfield_options_free(options);
    wayfield_grid_free(grid);
}

int main(void) {
    a_field_and_a_crowd_outlive_their_grid();
    a_field_is_refused_from_an_edit_until_its_update();
    each_route_of_a_batch_says_why_it_is_missing();
    a_borrowed_layer_is_never_written_to();
    a_list_tells_its_length_and_a_failed_query_empties_its_route();
    threads_share_every_handle_but_not_their_errors();
    another_thread_edits_during_a_search_and_cancels_it();
    puts("ok");
    return 0;
}
