// The parts of wayfield.hpp that the seeded maps and the manual do not reach.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <iostream>
#include <wayfield.hpp>

using namespace wayfield;
using Numbers = std::vector<double>;

static const double inf = INFINITY;

static Grid open_grid(std::size_t rows, std::size_t cols) {
    return Grid(Builder(rows, cols).layer("passable", std::vector<char>(rows * cols, 1)));
}

template <class... Types>
static void a_layer_may_have_each_type() {
    const auto distances = [](auto cost) {
        using T = decltype(cost);
        const std::array<T, 3> costs = {1, cost, 5};
        return Grid(Builder(1, 3).layer("cost", costs).nodata("cost", 5)).field_from({{0, 0}}).distances();
    };
    // This would be negative if an unsigned type were read as a signed one.
    const auto large = [](auto zero) {
        return static_cast<decltype(zero)>(std::is_unsigned_v<decltype(zero)> ? std::ldexp(1.5, 8 * sizeof zero - 1) : 100);
    };
    assert(((distances(large(Types())) == Numbers{0, static_cast<double>(large(Types())), inf}) && ...));
}

static void false_and_infinity_forbid_a_step() {
    const bool open[] = {true, true, true}, east[] = {true, false, true};
    Builder builder(1, 3);
    builder.borrow_layer("passable", open, 3).layer("step E", east).uniform_layer("step W", 2);
    assert((Grid(builder).field_from({{0, 1}}).distances() == Numbers{2, 0, inf}));
    builder.uniform_layer("step W", inf);
    assert((Grid(builder).field_from({{0, 1}}).distances() == Numbers{inf, 0, inf}));
}

template <class Call>
static bool is_refused(const char *words, Call call, wayfield_status status = WAYFIELD_INVALID) {
    try {
        call();
    } catch (const Error &error) {
        return error.status() == status && std::string(error.what()).find(words) != std::string::npos;
    }
    return false;
}

static void a_second_nodata_opens_no_cell() {
    const std::uint8_t cost[] = {1, 1, 254, 255};
    const bool east[] = {false, true, true, true};
    Builder builder(1, 4);
    builder.layer("cost", cost).nodata("cost", 254).nodata("cost", 254).layer("step E", east);
    assert(is_refused("has the nodata 254", [&] { builder.nodata("cost", 255); }));
    assert(is_refused("has the nodata 0", [&] { builder.nodata("step E", 255); }));
    assert(!Grid(builder).is_open({0, 2}) && !Grid(builder).route({0, 0}, {0, 1}));
    const Grid anew(builder.layer("cost", cost).nodata("cost", 255));
    assert(anew.is_open({0, 2}) && !anew.is_open({0, 3}));
}

static void options_are_never_passed_over() {
    const Grid grid = open_grid(1, 3);
    Options options;
    const Options taken = std::move(options.set_numbers("start", {}));
    assert(is_refused("moved from", [&] { grid.route({0, 0}, {0, 2}, options); }));
    assert(is_refused("start has 0 values", [&] { grid.field_from({{0, 0}}, taken); }));
    assert(grid.field_from({}, taken).distances()[0] == inf);
}

static void a_field_outlives_its_cancelled_options() {
    Grid grid = open_grid(300, 300);
    std::optional<Options> options(std::in_place);
    auto field = grid.field_to({{0, 0}}, *options);
    options->set_cancelled(true);
    grid.set("cost", {{0, 0}}, 9);
    try {
        field.update();
        assert(false);
    } catch (const Error &error) {
        assert(error.status() == WAYFIELD_CANCELLED);
    }
    options.reset();
    assert(field.update() == 300 * 300 - 1);
}

static void a_loop_may_run_over_the_distances_of_a_temporary() {
    double sum = 0;
    for (double each : open_grid(1, 3).field_from({{0, 0}}).distances()) sum += each;
    const Volume volume(Builder(1, 1, 3).layer("cost", Numbers{1, 2, 3}));
    for (double each : volume.field_from({{0, 0, 0}}).distances()) sum += each;
    assert(sum == 3 + 7);
}

static void a_route_tells_its_jumps_and_its_facing() {
    const Grid grid(Builder(1, 5).layer("cost", Numbers(5, 1)).links({{{0, 1}, {0, 2}, 0.5}}));
    assert(grid.route({0, 0}, {0, 4})->jumps() == std::vector<std::int64_t>{1});
    assert(grid.route({0, 4}, {0, 0})->jumps().empty());
    assert(grid.route({0, 4}, {0, 0})->facing() == std::string("W") && !grid.route({0, 0}, {0, 2})->facing());
}

static void a_fault_is_an_exception_with_its_status() {
    try {
        open_grid(2, 2).route({0, 0}, {5, 5});
        assert(false);
    } catch (const Error &error) {
        assert(error.status() == WAYFIELD_INVALID);
        assert(std::string(error.what()).find("(5, 5) is outside") == 0);
    }
    assert(!open_grid(1, 3).plan({{0, 0}, {0, 2}}, {{0, 2}, {0, 0}}));
    assert(last_error() == "the units block each other");
}

static void a_field_keeps_its_distances_when_it_moves() {
    Grid grid = open_grid(2, 3);
    std::vector<Field<float>> fields;
    for (int col = 0; col < 3; col++) fields.push_back(grid.field_to<float>({{0, col}}));
    fields[0] = std::move(fields[2]);
    grid.set_each("cost", {{0, 1}, {1, 1}}, {9, 2});
    assert(fields[0].update() > 0 && fields[0].distances()[0] == 5);
    assert(fields[0].step({1, 1}).col == 2 && fields[0].step({1, 1}, {{1, 2}}).row == 0);
    assert(fields[0].heading({1, 2}).row == -1);
}

static void waypoints_keep_off_the_cells_that_the_query_avoided() {
    const Grid grid = open_grid(3, 5);
    Options options;
    options.set_cells("avoid", {{1, 0}, {1, 2}});
    assert(grid.line_of_sight({1, 0}, {1, 4}) && grid.is_open({1, 2}));
    assert(grid.route({1, 0}, {1, 4})->waypoints(grid).size() == 2);
    assert(grid.route({1, 0}, {1, 4}, options)->waypoints(grid).size() > 2);
    assert(grid.field_from({{1, 0}}, options).route({1, 4})->waypoints(grid).size() > 2);
    assert(grid.routes({{1, 0}}, {{1, 4}}, options)[0]->waypoints(grid).size() > 2);
}

static void routes_take_their_options_by_name() {
    const Grid grid = open_grid(3, 3);
    grid.prepare(Options().set("memory", 1000).set("threads", 1));
    const auto best = grid.best_route({{0, 0}, {2, 0}}, {{0, 2}, {2, 1}});
    assert(best->start_index() == 1 && best->goal_index() == 1 && best->cost() == 1);
    assert(grid.routes({{0, 0}}, {{2, 2}, {0, 1}}, Options().set("each", true))[0]->goal_index() == 1);
    assert(grid.route({0, 0}, {2, 2}, Options().set_numbers("turn_cost", {90, 3}))->cost() == 7);
    assert(grid.route({0, 0}, {0, 2}, Options().set("turn_cost", 3).set("facing", "S"))->cost() == 5);
    assert((grid.matrix({{0, 0}}, {{0, 2}, {2, 2}}, Options().set("limit", 3)) == Numbers{2, inf}));
    assert(!grid.route({0, 0}, {2, 2}, Options().set("limit", 0)));
    assert(last_error() == "(0, 0) and (2, 2) are not within \"limit\" of each other");
    assert(!grid.route({0, 0}, {2, 2}, Options().set_cells("via", {{1, 1}}).set_cells("avoid", {{1, 1}})));
    assert(last_error().find("the stop at (1, 1) is") == 0);
}

static void units_come_and_go() {
    const Grid grid = open_grid(2, 4);
    Crowd crowd(grid);
    crowd.add({{0, 0}, {1, 0}}, {{0, 3}, {1, 3}});
    crowd.remove({0});
    crowd.set_goal({0}, {{0, 0}});
    crowd.step();
    assert(crowd.cells().size() == 1 && crowd.cells()[0].row == 0 && crowd.arrived()[0]);
    assert((grid.plan({{0, 0}, {1, 0}}, {{0, 3}, {1, 1}})->arrivals() == std::vector<std::int64_t>{3, 1}));
}

static void a_volume_has_fields_and_routes() {
    const Volume volume(Builder(1, 1, 3).layer("cost", Numbers{1, 2, 3}));
    const auto field = volume.field_to<float>({{0, 0, 2}}, Options().set("start", 10).set("limit", 13));
    assert((field.distances() == std::vector<float>{INFINITY, 13, 10}) && volume.shape().k == 3);
    assert((field.route({0, 0, 1})->costs() == Numbers{0, 3}) && !field.route({0, 0, 0}));
}

static void a_unit_never_steps_into_a_new_wall() {
    Grid grid(Builder(2, 3).layer("passable", std::vector<bool>{true, true, true, true, true, true}));
    const Cell unit{0, 0}, door{0, 1}, goal{0, 2}, below{1, 0};
    auto field = grid.field_to(goal);
    assert(field.step(unit) == door && field.step(unit, door) != door);
    grid.set("passable", door, false);
    assert(is_refused("out of date", [&] { field.step(unit); }, WAYFIELD_OUT_OF_DATE));
    assert(is_refused("out of date", [&] { field.route(unit); }, WAYFIELD_OUT_OF_DATE));
    assert(field.distances()[0] == 2 && field.update() == 2 && field.step(unit) == below);
    const auto cells = field.route(unit)->cells();
    assert(std::count(cells.begin(), cells.end(), door) == 0 && cells.back() == goal);

    auto snapped = grid.field_to(goal, Options().set("snap", 1));
    grid.set("passable", goal, false);
    assert(is_refused("is blocked", [&] { field.update(); }));
    assert(snapped.update() > 0 && snapped.distances()[0] == 3);
}

static void a_volume_says_why_it_has_no_route() {
    Builder builder(1, 1, 5);
    builder.layer("passable", std::vector<bool>{true, true, false, true, true});
    const auto why = [&](int start, int goal, OptionsRef options = {}) {
        assert(!Volume(builder).route({0, 0, start}, {0, 0, goal}, options));
        return last_error();
    };
    assert(why(0, 4) == "(0, 0, 0) and (0, 0, 4) are not connected");
    assert(why(0, 2) == "the goal at (0, 0, 2) is blocked");
    assert(why(0, 1, Options().set("limit", 0.5)) == "(0, 0, 0) and (0, 0, 1) are not within \"limit\" of each other");
    const Voxel end{0, 0, 1};
    assert(Volume(builder).field_from(end).route({0, 0, 0})->cells().front() == end);
    builder.set("clearance", 1.5);
    assert(why(1, 0) == "the start at (0, 0, 1) is blocked; \"clearance\" blocks the cells near walls too");
}

int main() {
    a_layer_may_have_each_type<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t,
                               std::uint64_t, std::int64_t, float, double>();
    false_and_infinity_forbid_a_step();
    a_second_nodata_opens_no_cell();
    options_are_never_passed_over();
    a_field_outlives_its_cancelled_options();
    a_loop_may_run_over_the_distances_of_a_temporary();
    a_route_tells_its_jumps_and_its_facing();
    a_fault_is_an_exception_with_its_status();
    a_field_keeps_its_distances_when_it_moves();
    waypoints_keep_off_the_cells_that_the_query_avoided();
    routes_take_their_options_by_name();
    units_come_and_go();
    a_volume_has_fields_and_routes();
    a_unit_never_steps_into_a_new_wall();
    a_volume_says_why_it_has_no_route();
    std::cout << "ok\n";
}
