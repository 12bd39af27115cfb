/*
 * libwayfield: exact shortest-path distance fields and routes on grids. See docs/c.md.
 * Generated from crates/wayfield-c/src by `scripts/bindings`. Do not edit.
 *
 * Errors
 *   A call gives a status, and wayfield_last_error then says why. A NULL pointer, a wrong size or
 *   a bad name is such an error. A call that fails leaves a builder, options, a grid or a crowd as
 *   it was. It leaves a handle that it was to fill empty, and an output array undefined.
 *   Reading a route or a plan that was not found gives WAYFIELD_NO_ROUTE and the reason again.
 *
 * Pointers
 *   A pointer must lead to as many values as its count says, and may be NULL if that is 0. Text is
 *   UTF-8, and ends in a zero. `options` may always be NULL, for the defaults.
 *
 * Ownership
 *   You own each handle, and free it once, with its own _free function, which takes NULL too.
 *   Free them in any order: a field or a crowd keeps what it needs of its grid. No pointer of yours
 *   is kept after a call, but for a borrowed layer and the distances of a field handle.
 *
 * Lists
 *   A function that "lists" writes its values to `out`, which has room for `capacity`, and their
 *   number to `count`, which may be NULL. With NULL and 0, it gives only the number.
 *
 * Threads
 *   Threads may share every handle, in any calls but its _free. Calls that only read a handle run
 *   at once, and one that changes it takes its turn. An edit of a grid does not wait for searches.
 *   Any thread's edit puts a field out of date, so pause edits between an update and its reads.
 *   Your own arrays have no lock: do not read distances while a call solves or updates them.
 *   A large search uses all cores unless the option "threads" says otherwise. Its threads end
 *   with it.
 *
 * Later versions
 *   Rules, layers and options go by name, and no struct or signature changes. So a program that is
 *   compiled against this header runs with any later libwayfield of the same major version.
 */

#ifndef WAYFIELD_H
#define WAYFIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The direction of a cell whose way begins with a link.
#define WAYFIELD_BY_LINK 253

// The direction at a source.
#define WAYFIELD_AT_SOURCE 254

// The direction of a cell that is not reached.
#define WAYFIELD_UNREACHED 255

// How a call ended. After any status but WAYFIELD_OK, wayfield_last_error says why.
// Later versions may add more.
enum wayfield_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did what was asked.
  WAYFIELD_OK = 0,
  // There is no route, or no plan. That is an answer, and no fault.
  WAYFIELD_NO_ROUTE = 1,
  // A pointer, a size, a place, a layer, a rule or an option is wrong.
  WAYFIELD_INVALID = 2,
  // The list does not fit the capacity. Its length was written, and nothing else.
  WAYFIELD_TOO_SMALL = 3,
  // There is not enough memory.
  WAYFIELD_OUT_OF_MEMORY = 4,
  // The timeout brought neither a plan nor a proof that there is none.
  WAYFIELD_TIMED_OUT = 5,
  // See wayfield_options_set_cancelled.
  WAYFIELD_CANCELLED = 6,
  // A bug in wayfield. A handle that the call was changing can only be freed.
  WAYFIELD_INTERNAL = 7,
  // The grid has been edited since. Update the field, or find the route again.
  WAYFIELD_OUT_OF_DATE = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum wayfield_status wayfield_status;
#else
typedef int32_t wayfield_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of the values in an array. Functions take it as the int32_t `value_type`.
typedef enum {
  WAYFIELD_BOOL = 1,
  WAYFIELD_U8 = 2,
  WAYFIELD_I8 = 3,
  WAYFIELD_U16 = 4,
  WAYFIELD_I16 = 5,
  WAYFIELD_U32 = 6,
  WAYFIELD_I32 = 7,
  WAYFIELD_U64 = 8,
  WAYFIELD_I64 = 9,
  WAYFIELD_F32 = 10,
  WAYFIELD_F64 = 11,
} wayfield_type;

// The layers and rules of a grid or a volume that is yet to be built.
typedef struct wayfield_builder wayfield_builder;

// Units that step toward their goals, and never meet, swap cells or cross. They are numbered from 0,
// in the order in which they were added.
typedef struct wayfield_crowd wayfield_crowd;

// Holds a solved field, to follow or to update. It borrows the array of distances: until the field
// is freed or filled again, you may read that array, but must neither change nor free it.
typedef struct wayfield_field wayfield_field;

// A map with its rules of movement. A query sees it as it was when the query began.
typedef struct wayfield_grid wayfield_grid;

// Options for queries, which any number of them may use. A query refuses one that it does not take.
typedef struct wayfield_options wayfield_options;

// Holds a path for each unit, on which none collide. Reading an empty one gives WAYFIELD_NO_ROUTE.
typedef struct wayfield_plan wayfield_plan;

// Holds one route. Reading an empty one gives WAYFIELD_NO_ROUTE.
typedef struct wayfield_route wayfield_route;

// A map in three dimensions, with its rules of movement. It never changes.
typedef struct wayfield_volume wayfield_volume;

// Holds a solved field of a volume. It borrows the array of distances, as a wayfield_field does.
typedef struct wayfield_volume_field wayfield_volume_field;

// Holds one route through a volume. Reading an empty one gives WAYFIELD_NO_ROUTE.
typedef struct wayfield_volume_route wayfield_volume_route;

// One cell of a grid. Both numbers count from 0, and row 0 is the first one stored.
typedef struct {
  int32_t row;
  int32_t col;
} wayfield_cell;

// A one-way jump between any two cells, with its whole cost.
typedef struct {
  wayfield_cell from;
  wayfield_cell to;
  double cost;
} wayfield_link;

// A position on a grid, with the centres of cells at whole numbers.
typedef struct {
  double row;
  double col;
} wayfield_point;

// The figures of a route.
typedef struct {
  // The sum of the costs of its steps, links and turns.
  double cost;
  // Its length on the map.
  double length;
  // How many cells it has, with both ends.
  size_t cell_count;
  // Which start it leaves from, for wayfield_grid_best_route or the option "each". Otherwise 0.
  size_t start_index;
  // Which goal it leads to, likewise.
  size_t goal_index;
  // 1 if it ends at its goal, or 0 if merely at the "closest" cell.
  uint8_t arrived;
} wayfield_route_summary;

// The figures of a plan.
typedef struct {
  // How many units it has.
  size_t unit_count;
  // The tick at which the last unit arrives.
  size_t ticks;
  // The sum of the units' arrivals.
  uint64_t cost;
  // The sum of the fewest ticks that each unit would take alone.
  uint64_t lower_bound;
} wayfield_plan_summary;

// One cell of a volume: that of array[i][j][k].
typedef struct {
  int32_t i;
  int32_t j;
  int32_t k;
} wayfield_voxel;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0". Do not free it.
const char *wayfield_version(void);

// The message, in UTF-8, of this thread's last call that did not give WAYFIELD_OK, or "".
// Do not free it. It lasts until the thread's next such call.
const char *wayfield_last_error(void);

// Starts a grid. Free `*out` with wayfield_builder_free.
wayfield_status wayfield_builder_for_grid(size_t rows, size_t cols, wayfield_builder **out);

// Starts a volume whose arrays are like array[size_i][size_j][size_k].
// Free `*out` with wayfield_builder_free.
wayfield_status wayfield_builder_for_volume(size_t size_i,
                                            size_t size_j,
                                            size_t size_k,
                                            wayfield_builder **out);

// Frees a builder.
void wayfield_builder_free(wayfield_builder *builder);

// Sets a layer to a copy of `values`, which has one for each cell, row after row.
//
// A grid's layers are "passable", "cost", "height", "on_foot", "by_bicycle", "unknown",
// "current east", "current north", and one for each step, such as "step E". A volume's are
// "passable", "cost" and "image".
wayfield_status wayfield_builder_layer(wayfield_builder *builder,
                                       const char *name,
                                       const void *values,
                                       int32_t value_type,
                                       size_t count);

// The same with no copy. You must keep `values`, unchanged, until you have freed the builder, what
// it built, and their fields and crowds. The library never writes to it.
wayfield_status wayfield_builder_borrow_layer(wayfield_builder *builder,
                                              const char *name,
                                              const void *values,
                                              int32_t value_type,
                                              size_t count);

// Sets the layer of a step or of a current to one value for all cells. INFINITY forbids a step.
wayfield_status wayfield_builder_uniform_layer(wayfield_builder *builder,
                                               const char *name,
                                               double value);

// Blocks the cells that hold `value` in a layer that has been set. A layer has only one such value,
// and loses it if it is set again.
wayfield_status wayfield_builder_nodata(wayfield_builder *builder, const char *name, double value);

// Sets a grid's links, in place of any that it had.
wayfield_status wayfield_builder_links(wayfield_builder *builder,
                                       const wayfield_link *links,
                                       size_t count);

// Sets a rule of the manual, such as "corners" to "squeeze", "moves" to "8", or "spacing" to
// "2,0.5". Its range is checked when the map is built.
wayfield_status wayfield_builder_set(wayfield_builder *builder,
                                     const char *name,
                                     const char *value);

// Sets a rule to a number.
wayfield_status wayfield_builder_set_number(wayfield_builder *builder,
                                            const char *name,
                                            double value);

// Sets a rule to several numbers. A table is its pairs, one after the other: the two sizes of each
// row for "spacing", or each slope and its km/h for "walk".
wayfield_status wayfield_builder_set_numbers(wayfield_builder *builder,
                                             const char *name,
                                             const double *values,
                                             size_t count);

// Options that are all at their defaults. Free them with wayfield_options_free.
wayfield_options *wayfield_options_new(void);

// Frees options.
void wayfield_options_free(wayfield_options *options);

// Sets an option of the manual, such as "ties" to "fewest_turns", "closest" to "true", or "limit"
// to "40". Its range is checked by the query.
wayfield_status wayfield_options_set(wayfield_options *options,
                                     const char *name,
                                     const char *value);

// Sets an option to a number. One that is true or false takes 1 or 0.
wayfield_status wayfield_options_set_number(wayfield_options *options,
                                            const char *name,
                                            double value);

// Sets an option to several numbers: one for each source for "start", or each angle and then its
// cost for "turn_cost".
wayfield_status wayfield_options_set_numbers(wayfield_options *options,
                                             const char *name,
                                             const double *values,
                                             size_t count);

// Sets "via", "avoid" or "stop_at", in place of any cells that it had.
wayfield_status wayfield_options_set_cells(wayfield_options *options,
                                           const char *name,
                                           const wayfield_cell *cells,
                                           size_t count);

// Puts every option back to its default. Options that are cancelled stay so.
wayfield_status wayfield_options_clear(wayfield_options *options);

// While this is true, queries with these options end with WAYFIELD_CANCELLED, and so may long work
// on the fields that they gave, until the options are freed. Set it from another thread to stop a
// search within milliseconds.
wayfield_status wayfield_options_set_cancelled(wayfield_options *options, bool cancelled);

// Checks the layers and rules, and builds a grid. The builder may be used again.
// Free `*out` with wayfield_grid_free.
wayfield_status wayfield_grid_new(const wayfield_builder *builder, wayfield_grid **out);

// Frees a grid.
void wayfield_grid_free(wayfield_grid *grid);

// The grid's extent.
wayfield_status wayfield_grid_shape(const wayfield_grid *grid, size_t *rows, size_t *cols);

// Whether neither a layer nor a rule blocks a cell.
wayfield_status wayfield_grid_is_open(const wayfield_grid *grid, wayfield_cell cell, bool *out);

// Whether the straight line between two points is free. With `blocked_ends`, a wall can be seen.
wayfield_status wayfield_grid_line_of_sight(const wayfield_grid *grid,
                                            wayfield_point from,
                                            wayfield_point to,
                                            bool blocked_ends,
                                            bool *out);

// Changes "passable" (1 or 0), "cost" or "height" at some cells. Give one value for all, or one for
// each. Crowds follow by themselves, and fields are out of date until wayfield_field_update.
// Routes and plans keep the cells that they had.
wayfield_status wayfield_grid_set(wayfield_grid *grid,
                                  const char *layer,
                                  const wayfield_cell *cells,
                                  size_t cell_count,
                                  const double *values,
                                  size_t value_count);

// Makes later routes faster, by solving a few dozen fields now.
wayfield_status wayfield_grid_prepare(const wayfield_grid *grid, const wayfield_options *options);

// The cost from each start to each goal, with a row for each start, and INFINITY where there is no
// route. `count` must be start_count * goal_count.
wayfield_status wayfield_grid_matrix(const wayfield_grid *grid,
                                     const wayfield_cell *starts,
                                     size_t start_count,
                                     const wayfield_cell *goals,
                                     size_t goal_count,
                                     const wayfield_options *options,
                                     double *out,
                                     size_t count);

// An empty field, for queries to fill. Free it with wayfield_field_free.
wayfield_field *wayfield_field_new(void);

// Frees a field, but not your array of its distances.
void wayfield_field_free(wayfield_field *field);

// Writes to `out` the cost of travelling from the nearest source to each cell, row after row.
//
// `value_type` is WAYFIELD_F64, WAYFIELD_F32, or WAYFIELD_U32 if all steps are whole numbers. A cell
// that is not reached gets INFINITY, or UINT32_MAX. `field` is NULL if you want only the distances.
wayfield_status wayfield_grid_field_from(const wayfield_grid *grid,
                                         const wayfield_cell *sources,
                                         size_t source_count,
                                         const wayfield_options *options,
                                         void *out,
                                         int32_t value_type,
                                         size_t count,
                                         wayfield_field *field);

// The same, for the cost of travelling from each cell to the nearest source.
wayfield_status wayfield_grid_field_to(const wayfield_grid *grid,
                                       const wayfield_cell *sources,
                                       size_t source_count,
                                       const wayfield_options *options,
                                       void *out,
                                       int32_t value_type,
                                       size_t count,
                                       wayfield_field *field);

// Brings the distances up to date with the grid's edits, in place. `changed` gets the number that
// changed, and may be NULL. With no edit, it does nothing.
//
// From an edit until this succeeds, the distances stay as they were, and each call that reads the
// field gives WAYFIELD_OUT_OF_DATE. It fails if a source is now blocked, unless "snap" moves that.
wayfield_status wayfield_field_update(wayfield_field *field, size_t *changed);

// For each cell, the step toward its source: 0 is east, and 1 to 7 go clockwise, with row 0 to the
// north. The manual's rules list the other codes.
wayfield_status wayfield_field_direction(const wayfield_field *field, uint8_t *out, size_t count);

// For each cell, the index of its nearest source, or -1.
wayfield_status wayfield_field_nearest(const wayfield_field *field, int32_t *out, size_t count);

// Moves each of `cells` one step toward its source, but onto none of `avoid`. One that has no step
// stays. They do not make way for each other, as a crowd does. The two arrays may be the same.
wayfield_status wayfield_field_step(const wayfield_field *field,
                                    wayfield_cell *cells,
                                    size_t count,
                                    const wayfield_cell *avoid,
                                    size_t avoid_count);

// The unit vector, in rows and columns, that leads from `point` toward the source. It is zero in a
// source's cell, at a link to take, and where the field is not reached.
wayfield_status wayfield_field_heading(const wayfield_field *field,
                                       wayfield_point point,
                                       wayfield_point *out);

// An empty route, for queries to fill. Free it with wayfield_route_free.
wayfield_route *wayfield_route_new(void);

// Frees a route.
void wayfield_route_free(wayfield_route *route);

// Fills `route` with a cheapest one from `start` to `goal`, or gives WAYFIELD_NO_ROUTE.
wayfield_status wayfield_grid_route(const wayfield_grid *grid,
                                    wayfield_cell start,
                                    wayfield_cell goal,
                                    const wayfield_options *options,
                                    wayfield_route *route);

// The same, between the best pair of a start and a goal. Blocked ones are passed over.
wayfield_status wayfield_grid_best_route(const wayfield_grid *grid,
                                         const wayfield_cell *starts,
                                         size_t start_count,
                                         const wayfield_cell *goals,
                                         size_t goal_count,
                                         const wayfield_options *options,
                                         wayfield_route *route);

// Fills one of `routes` for each start, on all threads. One that has no route is left empty.
// There is one goal for all, or one for each. With the option "each", a start goes to its best goal.
wayfield_status wayfield_grid_routes(const wayfield_grid *grid,
                                     const wayfield_cell *starts,
                                     size_t start_count,
                                     const wayfield_cell *goals,
                                     size_t goal_count,
                                     const wayfield_options *options,
                                     wayfield_route *const *routes,
                                     size_t count);

// Fills `route` with the one between `cell` and its nearest source, in the order of travel, or gives
// WAYFIELD_NO_ROUTE.
wayfield_status wayfield_field_route(const wayfield_field *field,
                                     wayfield_cell cell,
                                     wayfield_route *route);

// The route's figures.
wayfield_status wayfield_route_summarise(const wayfield_route *route, wayfield_route_summary *out);

// Lists its cells in the order of travel, with both ends.
wayfield_status wayfield_route_cells(const wayfield_route *route,
                                     wayfield_cell *out,
                                     size_t capacity,
                                     size_t *count);

// Lists the cost so far at each of its cells.
wayfield_status wayfield_route_costs(const wayfield_route *route,
                                     double *out,
                                     size_t capacity,
                                     size_t *count);

// Lists only its ends, its bends, and both ends of each link.
wayfield_status wayfield_route_turns(const wayfield_route *route,
                                     wayfield_cell *out,
                                     size_t capacity,
                                     size_t *count);

// Lists where it takes a link: each n such that it jumps from its cell n to the next.
wayfield_status wayfield_route_jumps(const wayfield_route *route,
                                     int64_t *out,
                                     size_t capacity,
                                     size_t *count);

// The heading that it ends with, such as "NE", for the next route's "facing". Do not free it. It is
// NULL if there is none, as after a link or with any-angle moves.
wayfield_status wayfield_route_facing(const wayfield_route *route, const char **out);

// Lists the line of an any-angle route, or else the centres of its cells.
wayfield_status wayfield_route_points(const wayfield_route *route,
                                      wayfield_point *out,
                                      size_t capacity,
                                      size_t *count);

// Lists few points to travel straight between. `grid` is the one that the route was found on. If
// that has been edited since, this gives WAYFIELD_OUT_OF_DATE.
wayfield_status wayfield_route_waypoints(const wayfield_route *route,
                                         const wayfield_grid *grid,
                                         wayfield_point *out,
                                         size_t capacity,
                                         size_t *count);

// Makes a crowd with no units, which follows the grid's edits. Free `*out` with wayfield_crowd_free.
wayfield_status wayfield_crowd_new(const wayfield_grid *grid,
                                   wayfield_crowd **out);

// Frees a crowd.
void wayfield_crowd_free(wayfield_crowd *crowd);

// Puts a unit on each of `cells`. They all head for the nearest of the cells of `goal`.
wayfield_status wayfield_crowd_add(wayfield_crowd *crowd,
                                   const wayfield_cell *cells,
                                   size_t count,
                                   const wayfield_cell *goal,
                                   size_t goal_count);

// Puts a unit on each of `cells`, with its own one of `goals`.
wayfield_status wayfield_crowd_add_each(wayfield_crowd *crowd,
                                        const wayfield_cell *cells,
                                        size_t count,
                                        const wayfield_cell *goals,
                                        size_t goal_count);

// Sends some units to the nearest of the cells of `goal`.
wayfield_status wayfield_crowd_set_goal(wayfield_crowd *crowd,
                                        const int32_t *units,
                                        size_t count,
                                        const wayfield_cell *goal,
                                        size_t goal_count);

// Takes units off the map. The others keep their order, and are numbered anew from 0.
wayfield_status wayfield_crowd_remove(wayfield_crowd *crowd, const int32_t *units, size_t count);

// Moves all units one tick.
wayfield_status wayfield_crowd_step(wayfield_crowd *crowd);

// Lists where each unit is.
wayfield_status wayfield_crowd_cells(const wayfield_crowd *crowd,
                                     wayfield_cell *out,
                                     size_t capacity,
                                     size_t *count);

// Lists whether each unit has been on its goal since that was set.
wayfield_status wayfield_crowd_arrived(const wayfield_crowd *crowd,
                                       bool *out,
                                       size_t capacity,
                                       size_t *count);

// An empty plan, for queries to fill. Free it with wayfield_plan_free.
wayfield_plan *wayfield_plan_new(void);

// Frees a plan.
void wayfield_plan_free(wayfield_plan *plan);

// Fills `plan` with one that brings each unit from its start to its own goal. WAYFIELD_NO_ROUTE is a
// proof that the units block each other.
wayfield_status wayfield_grid_plan(const wayfield_grid *grid,
                                   const wayfield_cell *starts,
                                   size_t start_count,
                                   const wayfield_cell *goals,
                                   size_t goal_count,
                                   const wayfield_options *options,
                                   wayfield_plan *plan);

// The plan's figures.
wayfield_status wayfield_plan_summarise(const wayfield_plan *plan, wayfield_plan_summary *out);

// Lists where each unit is at a tick. They are on their starts at 0, and stay on their goals.
wayfield_status wayfield_plan_cells(const wayfield_plan *plan,
                                    size_t tick,
                                    wayfield_cell *out,
                                    size_t capacity,
                                    size_t *count);

// Lists the tick from which each unit stays on its goal.
wayfield_status wayfield_plan_arrivals(const wayfield_plan *plan,
                                       int64_t *out,
                                       size_t capacity,
                                       size_t *count);

// Checks the layers and rules, and builds a volume. The builder may be used again.
// Free `*out` with wayfield_volume_free.
wayfield_status wayfield_volume_new(const wayfield_builder *builder, wayfield_volume **out);

// Frees a volume.
void wayfield_volume_free(wayfield_volume *volume);

// How many cells lie along each axis.
wayfield_status wayfield_volume_shape(const wayfield_volume *volume, wayfield_voxel *out);

// As wayfield_grid_matrix.
wayfield_status wayfield_volume_matrix(const wayfield_volume *volume,
                                       const wayfield_voxel *starts,
                                       size_t start_count,
                                       const wayfield_voxel *goals,
                                       size_t goal_count,
                                       const wayfield_options *options,
                                       double *out,
                                       size_t count);

// An empty route, for queries to fill. Free it with wayfield_volume_route_free.
wayfield_volume_route *wayfield_volume_route_new(void);

// Frees a route.
void wayfield_volume_route_free(wayfield_volume_route *route);

// As wayfield_grid_route.
wayfield_status wayfield_volume_find_route(const wayfield_volume *volume,
                                           wayfield_voxel start,
                                           wayfield_voxel goal,
                                           const wayfield_options *options,
                                           wayfield_volume_route *route);

// The route's figures.
wayfield_status wayfield_volume_route_summarise(const wayfield_volume_route *route,
                                                wayfield_route_summary *out);

// Lists its cells in the order of travel, with both ends.
wayfield_status wayfield_volume_route_cells(const wayfield_volume_route *route,
                                            wayfield_voxel *out,
                                            size_t capacity,
                                            size_t *count);

// Lists the cost so far at each of its cells.
wayfield_status wayfield_volume_route_costs(const wayfield_volume_route *route,
                                            double *out,
                                            size_t capacity,
                                            size_t *count);

// An empty field, for queries to fill. Free it with wayfield_volume_field_free.
wayfield_volume_field *wayfield_volume_field_new(void);

// Frees a field, but not your array of its distances.
void wayfield_volume_field_free(wayfield_volume_field *field);

// As wayfield_grid_field_from, in WAYFIELD_F64 or WAYFIELD_F32.
wayfield_status wayfield_volume_field_from(const wayfield_volume *volume,
                                           const wayfield_voxel *sources,
                                           size_t source_count,
                                           const wayfield_options *options,
                                           void *out,
                                           int32_t value_type,
                                           size_t count,
                                           wayfield_volume_field *field);

// As wayfield_grid_field_to, in WAYFIELD_F64 or WAYFIELD_F32.
wayfield_status wayfield_volume_field_to(const wayfield_volume *volume,
                                         const wayfield_voxel *sources,
                                         size_t source_count,
                                         const wayfield_options *options,
                                         void *out,
                                         int32_t value_type,
                                         size_t count,
                                         wayfield_volume_field *field);

// As wayfield_field_nearest.
wayfield_status wayfield_volume_field_nearest(const wayfield_volume_field *field,
                                              int32_t *out,
                                              size_t count);

// As wayfield_field_route.
wayfield_status wayfield_volume_field_route(const wayfield_volume_field *field,
                                            wayfield_voxel cell,
                                            wayfield_volume_route *route);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAYFIELD_H */
