// Null pointers, wrong sizes and bad options give a status and a message.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <wayfield.h>

static int failures;

static void expect(int line, wayfield_status status, wayfield_status wanted, const char *words) {
    if (status == wanted && strstr(wayfield_last_error(), words)) return;
    printf("line %d: status %d: %s\n", line, status, wayfield_last_error());
    failures++;
}

#define OK(call) expect(__LINE__, call, WAYFIELD_OK, "")
#define REFUSED(call, words) expect(__LINE__, call, WAYFIELD_INVALID, words)
#define MISSING(call, name) REFUSED(call, name " is NULL")

static const double ones[6] = {1, 1, 1, 1, 1, 1};
static const wayfield_cell a = {0, 0}, b = {1, 2}, both[2] = {{0, 0}, {1, 2}};
static const wayfield_point point = {0, 0};
static const wayfield_voxel v = {0, 0, 0};
static const int32_t unit = 0;

static wayfield_builder *builder, *volume_builder;
static wayfield_options *options;
static wayfield_grid *grid;
static wayfield_field *field;
static wayfield_route *route;
static wayfield_plan *plan;
static wayfield_crowd *crowd;
static wayfield_volume *volume;
static wayfield_volume_field *volume_field;
static wayfield_volume_route *volume_route;

static double distances[6], volume_distances[6], out[6];
static size_t count;

static void null_handles(void) {
    bool flag;
    wayfield_grid *no_grid = grid;
    wayfield_crowd *no_crowd;
    wayfield_volume *no_volume;
    wayfield_point heading;
    wayfield_voxel shape;
    wayfield_cell cell = a;
    wayfield_route_summary summary;
    wayfield_plan_summary plan_summary;
    MISSING(wayfield_builder_layer(NULL, "cost", ones, WAYFIELD_F64, 6), "builder");
    MISSING(wayfield_builder_borrow_layer(NULL, "cost", ones, WAYFIELD_F64, 6), "builder");
    MISSING(wayfield_builder_uniform_layer(NULL, "step E", 1), "builder");
    MISSING(wayfield_builder_nodata(NULL, "cost", 0), "builder");
    MISSING(wayfield_builder_links(NULL, NULL, 0), "builder");
    MISSING(wayfield_builder_set(NULL, "moves", "8"), "builder");
    MISSING(wayfield_builder_set_number(NULL, "moves", 8), "builder");
    MISSING(wayfield_builder_set_numbers(NULL, "spacing", ones, 2), "builder");
    MISSING(wayfield_options_set(NULL, "limit", "1"), "options");
    MISSING(wayfield_options_set_number(NULL, "limit", 1), "options");
    MISSING(wayfield_options_set_numbers(NULL, "start", ones, 2), "options");
    MISSING(wayfield_options_set_cells(NULL, "avoid", &a, 1), "options");
    MISSING(wayfield_options_clear(NULL), "options");
    MISSING(wayfield_options_set_cancelled(NULL, true), "options");
    MISSING(wayfield_grid_new(NULL, &no_grid), "builder");
    failures += no_grid != NULL;
    MISSING(wayfield_grid_shape(NULL, &count, &count), "grid");
    MISSING(wayfield_grid_is_open(NULL, a, &flag), "grid");
    MISSING(wayfield_grid_line_of_sight(NULL, point, point, false, &flag), "grid");
    MISSING(wayfield_grid_set(NULL, "cost", &a, 1, ones, 1), "grid");
    MISSING(wayfield_grid_prepare(NULL, options), "grid");
    MISSING(wayfield_grid_matrix(NULL, &a, 1, &b, 1, options, out, 1), "grid");
    MISSING(wayfield_grid_field_from(NULL, &a, 1, options, out, WAYFIELD_F64, 6, NULL), "grid");
    MISSING(wayfield_grid_field_to(NULL, &a, 1, options, out, WAYFIELD_F64, 6, NULL), "grid");
    MISSING(wayfield_grid_route(grid, a, b, options, NULL), "route");
    MISSING(wayfield_grid_best_route(grid, &a, 1, &b, 1, options, NULL), "route");
    MISSING(wayfield_grid_routes(grid, &a, 1, &b, 1, options, NULL, 1), "routes");
    MISSING(wayfield_grid_routes(grid, &a, 1, &b, 1, options, (wayfield_route *[]){NULL}, 1), "one of routes");
    MISSING(wayfield_grid_plan(grid, &a, 1, &b, 1, options, NULL), "plan");
    MISSING(wayfield_field_update(NULL, &count), "field");
    MISSING(wayfield_field_direction(NULL, (uint8_t *)out, 6), "field");
    MISSING(wayfield_field_nearest(NULL, (int32_t *)out, 6), "field");
    MISSING(wayfield_field_step(NULL, &cell, 1, &a, 1), "field");
    MISSING(wayfield_field_heading(NULL, point, &heading), "field");
    MISSING(wayfield_field_route(field, a, NULL), "route");
    MISSING(wayfield_route_summarise(NULL, &summary), "route");
    MISSING(wayfield_route_cells(NULL, &cell, 1, &count), "route");
    MISSING(wayfield_route_costs(NULL, out, 6, &count), "route");
    MISSING(wayfield_route_turns(NULL, &cell, 1, &count), "route");
    MISSING(wayfield_route_jumps(NULL, NULL, 0, &count), "route");
    MISSING(wayfield_route_facing(NULL, &(const char *){NULL}), "route");
    MISSING(wayfield_route_points(NULL, &heading, 1, &count), "route");
    MISSING(wayfield_route_waypoints(route, NULL, &heading, 1, &count), "grid");
    MISSING(wayfield_plan_summarise(NULL, &plan_summary), "plan");
    MISSING(wayfield_plan_cells(NULL, 0, &cell, 1, &count), "plan");
    MISSING(wayfield_plan_arrivals(NULL, (int64_t *)out, 1, &count), "plan");
    MISSING(wayfield_crowd_new(NULL, &no_crowd), "grid");
    MISSING(wayfield_crowd_add(NULL, &a, 1, &b, 1), "crowd");
    MISSING(wayfield_crowd_add_each(NULL, &a, 1, &b, 1), "crowd");
    MISSING(wayfield_crowd_set_goal(NULL, &unit, 1, &b, 1), "crowd");
    MISSING(wayfield_crowd_remove(NULL, &unit, 1), "crowd");
    MISSING(wayfield_crowd_step(NULL), "crowd");
    MISSING(wayfield_crowd_cells(NULL, &cell, 1, &count), "crowd");
    MISSING(wayfield_crowd_arrived(NULL, &flag, 1, &count), "crowd");
    MISSING(wayfield_volume_new(NULL, &no_volume), "builder");
    MISSING(wayfield_volume_shape(NULL, &shape), "volume");
    MISSING(wayfield_volume_matrix(NULL, &v, 1, &v, 1, options, out, 1), "volume");
    MISSING(wayfield_volume_find_route(volume, v, v, options, NULL), "route");
    MISSING(wayfield_volume_route_summarise(NULL, &summary), "route");
    MISSING(wayfield_volume_route_cells(NULL, &shape, 1, &count), "route");
    MISSING(wayfield_volume_route_costs(NULL, out, 1, &count), "route");
    MISSING(wayfield_volume_field_from(NULL, &v, 1, options, out, WAYFIELD_F64, 6, NULL), "volume");
    MISSING(wayfield_volume_field_to(NULL, &v, 1, options, out, WAYFIELD_F64, 6, NULL), "volume");
    MISSING(wayfield_volume_field_nearest(NULL, (int32_t *)out, 6), "field");
    MISSING(wayfield_volume_field_route(NULL, v, volume_route), "field");
    wayfield_builder_free(NULL);
    wayfield_options_free(NULL);
    wayfield_grid_free(NULL);
    wayfield_field_free(NULL);
    wayfield_route_free(NULL);
    wayfield_plan_free(NULL);
    wayfield_crowd_free(NULL);
    wayfield_volume_free(NULL);
    wayfield_volume_field_free(NULL);
    wayfield_volume_route_free(NULL);
}

static void null_arguments(void) {
    MISSING(wayfield_builder_for_grid(2, 3, NULL), "out");
    MISSING(wayfield_builder_for_volume(1, 2, 3, NULL), "out");
    MISSING(wayfield_builder_layer(builder, NULL, ones, WAYFIELD_F64, 6), "name");
    MISSING(wayfield_builder_layer(builder, "cost", NULL, WAYFIELD_F64, 6), "values");
    MISSING(wayfield_builder_links(builder, NULL, 1), "links");
    MISSING(wayfield_builder_set(builder, "moves", NULL), "value");
    MISSING(wayfield_options_set_numbers(options, "start", NULL, 2), "values");
    MISSING(wayfield_options_set_cells(options, "avoid", NULL, 1), "cells");
    MISSING(wayfield_grid_new(builder, NULL), "out");
    MISSING(wayfield_grid_is_open(grid, a, NULL), "out");
    MISSING(wayfield_grid_set(grid, NULL, &a, 1, ones, 1), "layer");
    MISSING(wayfield_grid_set(grid, "cost", &a, 1, NULL, 1), "values");
    MISSING(wayfield_grid_field_from(grid, NULL, 1, NULL, out, WAYFIELD_F64, 6, NULL), "sources");
    MISSING(wayfield_grid_field_from(grid, &a, 1, NULL, NULL, WAYFIELD_F64, 6, NULL), "out");
    MISSING(wayfield_grid_matrix(grid, &a, 1, NULL, 1, NULL, out, 1), "goals");
    MISSING(wayfield_grid_matrix(grid, &a, 1, &b, 1, NULL, NULL, 1), "out");
    MISSING(wayfield_field_step(field, NULL, 1, NULL, 0), "cells");
    MISSING(wayfield_route_summarise(route, NULL), "out");
    MISSING(wayfield_route_cells(route, NULL, 9, &count), "out");
    MISSING(wayfield_crowd_remove(crowd, NULL, 1), "units");
    MISSING(wayfield_volume_field_to(volume, &v, 1, NULL, NULL, WAYFIELD_F32, 6, NULL), "out");
}

static void wrong_sizes(void) {
    const size_t most = INT32_MAX, root = (size_t)1 << (4 * sizeof(size_t));
    wayfield_builder *other;
    wayfield_cell cell;
    REFUSED(wayfield_builder_for_grid(0, 3, &other), "not 0 × 3");
    REFUSED(wayfield_builder_for_grid((size_t)-1, (size_t)-1, &other), "each side needs");
    REFUSED(wayfield_builder_for_volume(most, most, most, &other), "no array can hold");
    // These sides multiply to 2^64, which would wrap to 0.
    REFUSED(wayfield_builder_for_volume(1 << 30, 1 << 30, 16, &other), "no array can hold");
    OK(wayfield_builder_for_grid(most, most, &other));
    REFUSED(wayfield_builder_layer(other, "cost", ones, WAYFIELD_F64, most * most), "no array is so large");
    wayfield_builder_free(other);
    REFUSED(wayfield_builder_layer(builder, "cost", ones, WAYFIELD_F64, 5), "cost has 5 values, but there are 6");
    REFUSED(wayfield_builder_layer(builder, "cost", (const char *)ones + 1, WAYFIELD_I32, 6), "not aligned");
    REFUSED(wayfield_grid_field_from(grid, &a, 1, NULL, out, WAYFIELD_F64, 5, NULL), "has 5 values");
    REFUSED(wayfield_grid_field_from(grid, &a, (size_t)-1, NULL, out, WAYFIELD_F64, 6, NULL), "so large");
    REFUSED(wayfield_grid_matrix(grid, both, 2, both, 2, NULL, out, 3), "out has 3 values, but the result has 4");
    REFUSED(wayfield_grid_matrix(grid, both, root, both, root, NULL, out, 0), "no array can hold");
    REFUSED(wayfield_volume_matrix(volume, &v, root, &v, root, NULL, out, 0), "no array can hold");
    REFUSED(wayfield_volume_field_from(volume, &v, 1, NULL, out, WAYFIELD_F64, 5, NULL), "has 5 values");
    REFUSED(wayfield_grid_set(grid, "cost", both, 2, ones, 3), "3 values for 2 cells");
    REFUSED(wayfield_grid_routes(grid, both, 2, both, 2, NULL, (wayfield_route *[]){route}, 1), "but 1 routes");
    REFUSED(wayfield_grid_routes(grid, both, 1, both, 2, NULL, &route, 1), "but 2 goals");
    REFUSED(wayfield_grid_plan(grid, both, 2, both, 1, NULL, plan), "goal");
    REFUSED(wayfield_field_nearest(field, (int32_t *)out, 5), "out has 5 values");

    OK(wayfield_grid_route(grid, a, b, NULL, route));
    expect(__LINE__, wayfield_route_cells(route, &cell, 1, &count), WAYFIELD_TOO_SMALL, "the list has 4");
    failures += count != 4;
}

static void bad_layers_and_rules(void) {
    const uint8_t mask[6] = {1, 0, 1, 1, 1, 1};
    wayfield_grid *other;
    wayfield_volume *other_volume;
    REFUSED(wayfield_builder_layer(builder, "costs", ones, WAYFIELD_F64, 6), "no layer named costs");
    REFUSED(wayfield_builder_layer(builder, "cost", ones, 0, 6), "0 is not a wayfield_type");
    const uint8_t loose[6] = {0, 255, 1, 1, 1, 1};
    REFUSED(wayfield_builder_layer(builder, "step E", loose, WAYFIELD_BOOL, 6), "a byte above 1");
    REFUSED(wayfield_builder_layer(builder, "step E", mask, WAYFIELD_U8, 6), "give WAYFIELD_BOOL");
    REFUSED(wayfield_builder_layer(volume_builder, "height", ones, WAYFIELD_F64, 6), "no layer named height");
    REFUSED(wayfield_builder_uniform_layer(builder, "cost", 1), "a value for each cell");
    REFUSED(wayfield_builder_nodata(builder, "height", 0), "no array has been given as height");
    REFUSED(wayfield_builder_links(builder, &(wayfield_link){{0, 0}, {2, 0}, 1}, 1), "(2, 0) is outside");
    REFUSED(wayfield_builder_links(volume_builder, NULL, 0), "no links");
    REFUSED(wayfield_builder_set(builder, "move", "8"), "no rule named move");
    REFUSED(wayfield_builder_set(builder, "\xff", "8"), "not UTF-8");
    REFUSED(wayfield_builder_set(builder, "moves", "5"), "moves");
    REFUSED(wayfield_builder_set(builder, "clearance", "0,5"), "clearance must be a number");
    REFUSED(wayfield_builder_set_numbers(builder, "spacing", ones, 3), "not 3 numbers");
    REFUSED(wayfield_builder_set(volume_builder, "hex", "odd-r"), "no rule named hex");
    REFUSED(wayfield_grid_new(volume_builder, &other), "for a volume");
    REFUSED(wayfield_volume_new(builder, &other_volume), "for a grid");

    OK(wayfield_builder_set(builder, "charge", "enter"));
    REFUSED(wayfield_builder_set(builder, "moves", "any"), "\"charge\" = \"enter\" does not go with");
    // None of those refusals has changed the builder.
    OK(wayfield_grid_new(builder, &other));
    wayfield_grid_free(other);
    OK(wayfield_builder_set_number(builder, "clearance", NAN));
    REFUSED(wayfield_grid_new(builder, &other), "clearance");
    OK(wayfield_builder_uniform_layer(builder, "current east", 1));
    REFUSED(wayfield_grid_new(builder, &other), "both layers");
}

static void bad_places_and_options(void) {
    const wayfield_cell outside = {2, 1}, negative = {-1, 0};
    REFUSED(wayfield_grid_route(grid, a, outside, NULL, route), "(2, 1) is outside the grid");
    REFUSED(wayfield_grid_route(grid, negative, a, NULL, route), "(-1, 0) is outside the grid");
    REFUSED(wayfield_volume_find_route(volume, v, (wayfield_voxel){0, -1, 0}, NULL, volume_route), "outside");
    REFUSED(wayfield_volume_find_route(volume, v, (wayfield_voxel){1, 0, 0}, NULL, volume_route), "outside");
    REFUSED(wayfield_field_heading(field, (wayfield_point){NAN, 0}, &(wayfield_point){0, 0}), "outside");
    REFUSED(wayfield_grid_field_to(grid, &a, 1, NULL, out, WAYFIELD_I16, 6, NULL), "not WAYFIELD_I16");
    REFUSED(wayfield_volume_field_to(volume, &v, 1, NULL, out, WAYFIELD_U32, 6, NULL), "not WAYFIELD_U32");
    REFUSED(wayfield_grid_set(grid, "walls", &a, 1, ones, 1), "not walls");
    REFUSED(wayfield_grid_set(grid, "passable", &a, 1, &(double){2}, 1), "1 or 0");
    REFUSED(wayfield_grid_set(grid, "cost", &a, 1, &(double){-1}, 1), "negative");
    REFUSED(wayfield_crowd_remove(crowd, &(int32_t){-1}, 1), "no unit -1");
    REFUSED(wayfield_crowd_set_goal(crowd, &(int32_t){7}, 1, &a, 1), "unit 7");

    REFUSED(wayfield_options_set(options, "limits", "3"), "no option named limits");
    REFUSED(wayfield_options_set(options, "limit", "far"), "limit must be a number");
    REFUSED(wayfield_options_set(options, "seed", "9007199254740993"), "below 2^53");
    REFUSED(wayfield_options_set_number(options, "closest", 2), "closest must be a boolean");
    REFUSED(wayfield_options_set_number(options, "threads", -1), "whole number");
    REFUSED(wayfield_options_set_number(options, "threads", NAN), "whole number");
    REFUSED(wayfield_options_set_number(options, "avoid", 1), "avoid takes cells");
    REFUSED(wayfield_options_set_cells(options, "limit", &a, 1), "takes cells");
    REFUSED(wayfield_options_set_cells(options, "avoid", &negative, 1), "outside");
    OK(wayfield_grid_plan(grid, &a, 1, &b, 1, options, plan));

    OK(wayfield_options_set_cells(options, "avoid", &outside, 1));
    REFUSED(wayfield_grid_route(grid, a, b, options, route), "(2, 1) is outside");
    REFUSED(wayfield_grid_plan(grid, &a, 1, &b, 1, options, plan), "a plan does not take the option avoid");
    REFUSED(wayfield_volume_find_route(volume, v, v, options, volume_route), "does not take the option avoid");
    OK(wayfield_options_clear(options));
    OK(wayfield_options_set(options, "closest", "true"));
    REFUSED(wayfield_grid_matrix(grid, &a, 1, &b, 1, options, out, 1), "a matrix does not take the option closest");
    REFUSED(wayfield_grid_field_to(grid, &a, 1, options, out, WAYFIELD_F64, 6, NULL), "a field does not take");
    OK(wayfield_options_clear(options));
    OK(wayfield_options_set_numbers(options, "start", ones, 3));
    REFUSED(wayfield_grid_route(grid, a, b, options, route), "a route does not take the option start");
    REFUSED(wayfield_grid_field_to(grid, both, 2, options, distances, WAYFIELD_F64, 6, field), "start has 3 values");
    REFUSED(wayfield_field_update(field, NULL), "has not been solved");
}

int main(void) {
    options = wayfield_options_new();
    field = wayfield_field_new();
    route = wayfield_route_new();
    plan = wayfield_plan_new();
    volume_field = wayfield_volume_field_new();
    volume_route = wayfield_volume_route_new();
    OK(wayfield_builder_for_grid(2, 3, &builder));
    OK(wayfield_builder_layer(builder, "cost", ones, WAYFIELD_F64, 6));
    OK(wayfield_grid_new(builder, &grid));
    OK(wayfield_grid_field_from(grid, &a, 1, NULL, distances, WAYFIELD_F64, 6, field));
    OK(wayfield_grid_route(grid, a, b, NULL, route));
    OK(wayfield_crowd_new(grid, &crowd));
    OK(wayfield_builder_for_volume(1, 2, 3, &volume_builder));
    OK(wayfield_builder_layer(volume_builder, "cost", ones, WAYFIELD_F64, 6));
    OK(wayfield_volume_new(volume_builder, &volume));
    OK(wayfield_volume_field_from(volume, &v, 1, NULL, volume_distances, WAYFIELD_F64, 6, volume_field));

    null_handles();
    null_arguments();
    wrong_sizes();
    bad_layers_and_rules();
    bad_places_and_options();

    wayfield_builder_free(builder);
    wayfield_builder_free(volume_builder);
    wayfield_options_free(options);
    wayfield_grid_free(grid);
    wayfield_field_free(field);
    wayfield_route_free(route);
    wayfield_plan_free(plan);
    wayfield_crowd_free(crowd);
    wayfield_volume_free(volume);
    wayfield_volume_field_free(volume_field);
    wayfield_volume_route_free(volume_route);
    if (!failures) puts("ok");
    return failures != 0;
}
