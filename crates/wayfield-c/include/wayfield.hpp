// wayfield for C++17: owning types over wayfield.h, which describes each call and what threads may share.
//
// Every type frees what it holds, and can be moved but not copied. A fault throws wayfield::Error.
// A missing route or plan is std::nullopt. Unless it is one of a batch, last_error() then says why.

#ifndef WAYFIELD_HPP
#define WAYFIELD_HPP

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "wayfield.h"

// These lie beside the structs, outside the namespace, so that std::find and the like see them.
constexpr bool operator==(wayfield_cell a, wayfield_cell b) noexcept { return a.row == b.row && a.col == b.col; }
constexpr bool operator!=(wayfield_cell a, wayfield_cell b) noexcept { return !(a == b); }
constexpr bool operator==(wayfield_voxel a, wayfield_voxel b) noexcept { return a.i == b.i && a.j == b.j && a.k == b.k; }
constexpr bool operator!=(wayfield_voxel a, wayfield_voxel b) noexcept { return !(a == b); }

namespace wayfield {

using Cell = wayfield_cell;
using Link = wayfield_link;
using Point = wayfield_point;
using Voxel = wayfield_voxel;

inline std::string last_error() { return wayfield_last_error(); }

class Error : public std::runtime_error {
public:
    explicit Error(wayfield_status cause, const std::string &message = last_error())
        : std::runtime_error(message), status_(cause) {}
    wayfield_status status() const noexcept { return status_; }

private:
    wayfield_status status_;
};

// An argument that is an array: a vector, an array, a span, a list in braces, {pointer, count}, or one value.
template <class T>
class View {
public:
    View() = default;
    View(const std::initializer_list<T> &values) : View(values.begin(), values.size()) {}
    // As a template, it does not take the cell {0, 0} for a null pointer and a count.
    template <class U>
    View(U *first, std::size_t count) : data_(first), size_(count) {}
    template <class C, class = std::enable_if_t<
                           std::is_convertible_v<decltype(std::data(std::declval<const C &>())), const T *>>>
    View(const C &values) : View(std::data(values), std::size(values)) {}
    template <class U, std::enable_if_t<std::is_same_v<U, T>, int> = 0>
    View(const U &value) : View(&value, 1) {}

    const T *data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }

private:
    const T *data_ = nullptr;
    std::size_t size_ = 0;
};

namespace detail {

inline void check(wayfield_status status) {
    if (status != WAYFIELD_OK) throw Error(status);
}

inline bool is_found(wayfield_status status) {
    if (status != WAYFIELD_NO_ROUTE) check(status);
    return status == WAYFIELD_OK;
}

template <class T>
constexpr wayfield_type type_of(const T *) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "values must be numbers of up to 64 bits");
    constexpr bool is_signed = std::is_signed_v<T>;
    if (std::is_same_v<T, bool>) return WAYFIELD_BOOL;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? WAYFIELD_F32 : WAYFIELD_F64;
    if (sizeof(T) == 1) return is_signed ? WAYFIELD_I8 : WAYFIELD_U8;
    if (sizeof(T) == 2) return is_signed ? WAYFIELD_I16 : WAYFIELD_U16;
    if (sizeof(T) == 4) return is_signed ? WAYFIELD_I32 : WAYFIELD_U32;
    return is_signed ? WAYFIELD_I64 : WAYFIELD_U64;
}

// What a function lists, after its first `arguments`. It runs once if `guess` values are enough.
template <class T, class Function, class... Arguments>
std::vector<T> list(std::size_t guess, Function function, Arguments... arguments) {
    std::vector<T> values(guess + 1);
    std::size_t count = 0;
    wayfield_status status;
    while ((status = function(arguments..., values.data(), values.size(), &count)) == WAYFIELD_TOO_SMALL) {
        values.resize(count);
    }
    check(status);
    values.resize(count);
    return values;
}

template <class T, auto Free>
class Owner {
public:
    // The C handle, which stays this object's.
    T *get() const noexcept { return handle_.get(); }

protected:
    explicit Owner(T *handle) noexcept : handle_(handle) {}

    // Takes the handle that a function writes after its `arguments`.
    template <class Function, class... Arguments>
    static T *made(Function function, Arguments... arguments) {
        T *handle = nullptr;
        check(function(arguments..., &handle));
        return handle;
    }

private:
    struct Deleter {
        void operator()(T *handle) const noexcept { Free(handle); }
    };
    std::unique_ptr<T, Deleter> handle_;
};

}  // namespace detail

class Options : public detail::Owner<wayfield_options, wayfield_options_free> {
public:
    Options() : Owner(wayfield_options_new()) {}

    Options &set(const char *name, const char *value) { return done(wayfield_options_set(get(), name, value)); }
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Options &set(const char *name, Number value) {
        return done(wayfield_options_set_number(get(), name, static_cast<double>(value)));
    }
    Options &set_numbers(const char *name, View<double> values) {
        return done(wayfield_options_set_numbers(get(), name, values.data(), values.size()));
    }
    Options &set_cells(const char *name, View<Cell> cells) {
        return done(wayfield_options_set_cells(get(), name, cells.data(), cells.size()));
    }
    Options &clear() { return done(wayfield_options_clear(get())); }
    Options &set_cancelled(bool cancelled) { return done(wayfield_options_set_cancelled(get(), cancelled)); }

private:
    Options &done(wayfield_status status) {
        detail::check(status);
        return *this;
    }
};

// An argument that is some options, or {} for the defaults.
struct OptionsRef {
    OptionsRef() = default;
    OptionsRef(const Options &options) : handle(options.get()) {
        // To C, no handle means the defaults.
        if (!handle) throw Error(WAYFIELD_INVALID, "the options have been moved from");
    }
    const wayfield_options *handle = nullptr;
};

// The layers and rules of a Grid or a Volume.
class Builder : public detail::Owner<wayfield_builder, wayfield_builder_free> {
public:
    Builder(std::size_t rows, std::size_t cols) : Owner(made(wayfield_builder_for_grid, rows, cols)) {}
    Builder(std::size_t size_i, std::size_t size_j, std::size_t size_k)
        : Owner(made(wayfield_builder_for_volume, size_i, size_j, size_k)) {}

    // Copies the values.
    template <class T>
    Builder &layer(const char *name, const T *values, std::size_t count) {
        return done(wayfield_builder_layer(get(), name, values, detail::type_of(values), count));
    }
    template <class Container>
    Builder &layer(const char *name, const Container &values) {
        return layer(name, std::data(values), std::size(values));
    }
    // A vector of bool has no array to read.
    Builder &layer(const char *name, const std::vector<bool> &values) {
        const std::vector<unsigned char> bytes(values.begin(), values.end());
        return done(wayfield_builder_layer(get(), name, bytes.data(), WAYFIELD_BOOL, bytes.size()));
    }
    // The values must stay, unchanged, for as long as anything that is made from this builder.
    template <class T>
    Builder &borrow_layer(const char *name, const T *values, std::size_t count) {
        return done(wayfield_builder_borrow_layer(get(), name, values, detail::type_of(values), count));
    }
    Builder &uniform_layer(const char *name, double value) {
        return done(wayfield_builder_uniform_layer(get(), name, value));
    }
    Builder &nodata(const char *name, double value) { return done(wayfield_builder_nodata(get(), name, value)); }
    Builder &links(View<Link> all) { return done(wayfield_builder_links(get(), all.data(), all.size())); }

    Builder &set(const char *name, const char *value) { return done(wayfield_builder_set(get(), name, value)); }
    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Builder &set(const char *name, Number value) {
        return done(wayfield_builder_set_number(get(), name, static_cast<double>(value)));
    }
    Builder &set_numbers(const char *name, View<double> values) {
        return done(wayfield_builder_set_numbers(get(), name, values.data(), values.size()));
    }

private:
    Builder &done(wayfield_status status) {
        detail::check(status);
        return *this;
    }
};

namespace detail {

// What routes on grids and through volumes have in common.
class RouteFigures {
public:
    double cost() const noexcept { return summary_.cost; }
    double length() const noexcept { return summary_.length; }

protected:
    wayfield_route_summary summary_{};
};

}  // namespace detail

class Grid;

class Route : public detail::Owner<wayfield_route, wayfield_route_free>, public detail::RouteFigures {
public:
    bool arrived() const noexcept { return summary_.arrived != 0; }
    std::size_t start_index() const noexcept { return summary_.start_index; }
    std::size_t goal_index() const noexcept { return summary_.goal_index; }
    std::vector<Cell> cells() const { return list<Cell>(wayfield_route_cells); }
    std::vector<double> costs() const { return list<double>(wayfield_route_costs); }
    std::vector<Cell> turns() const { return list<Cell>(wayfield_route_turns); }
    std::vector<Point> points() const { return list<Point>(wayfield_route_points); }
    std::vector<Point> waypoints(const Grid &grid) const;
    std::vector<std::int64_t> jumps() const { return list<std::int64_t>(wayfield_route_jumps); }
    // A name such as "NE", or nullptr.
    const char *facing() const {
        const char *name = nullptr;
        detail::check(wayfield_route_facing(get(), &name));
        return name;
    }

private:
    friend class Grid;
    template <class>
    friend class Field;

    Route() : Owner(wayfield_route_new()) {}

    // The route that a function fills after its `arguments`.
    template <class Function, class... Arguments>
    static std::optional<Route> find(Function function, Arguments... arguments) {
        Route route;
        if (!detail::is_found(function(arguments..., route.get()))) return std::nullopt;
        return if_filled(std::move(route));
    }
    static std::optional<Route> if_filled(Route route) {
        if (!detail::is_found(wayfield_route_summarise(route.get(), &route.summary_))) return std::nullopt;
        return route;
    }
    template <class T, class Function, class... Arguments>
    std::vector<T> list(Function function, Arguments... arguments) const {
        return detail::list<T>(summary_.cell_count, function, get(), arguments...);
    }
};

// A field with its own distances, as double, float or std::uint32_t.
template <class T = double>
class Field : public detail::Owner<wayfield_field, wayfield_field_free> {
public:
    // Row after row.
    const std::vector<T> &distances() const & noexcept { return distances_; }
    // A temporary gives a copy, since it would end before a loop over its distances.
    std::vector<T> distances() const && { return distances_; }

    // After an edit of the grid, all but distances() throws until this is called.
    std::size_t update() {
        std::size_t changed = 0;
        detail::check(wayfield_field_update(get(), &changed));
        return changed;
    }
    std::vector<std::uint8_t> direction() const {
        std::vector<std::uint8_t> codes(distances_.size());
        detail::check(wayfield_field_direction(get(), codes.data(), codes.size()));
        return codes;
    }
    std::vector<std::int32_t> nearest() const {
        std::vector<std::int32_t> sources(distances_.size());
        detail::check(wayfield_field_nearest(get(), sources.data(), sources.size()));
        return sources;
    }
    // The next cell, or `cell` itself if it has no step.
    Cell step(Cell cell, View<Cell> avoid = {}) const {
        detail::check(wayfield_field_step(get(), &cell, 1, avoid.data(), avoid.size()));
        return cell;
    }
    void step_all(std::vector<Cell> &cells, View<Cell> avoid = {}) const {
        detail::check(wayfield_field_step(get(), cells.data(), cells.size(), avoid.data(), avoid.size()));
    }
    Point heading(Point point) const {
        detail::check(wayfield_field_heading(get(), point, &point));
        return point;
    }
    std::optional<Route> route(Cell cell) const { return Route::find(wayfield_field_route, get(), cell); }

private:
    friend class Grid;
    explicit Field(std::size_t cells) : Owner(wayfield_field_new()), distances_(cells) {}
    std::vector<T> distances_;
};

class Plan : public detail::Owner<wayfield_plan, wayfield_plan_free> {
public:
    std::size_t ticks() const noexcept { return summary_.ticks; }
    std::uint64_t cost() const noexcept { return summary_.cost; }
    std::uint64_t lower_bound() const noexcept { return summary_.lower_bound; }
    std::vector<Cell> cells(std::size_t tick) const {
        return detail::list<Cell>(summary_.unit_count, wayfield_plan_cells, get(), tick);
    }
    std::vector<std::int64_t> arrivals() const {
        return detail::list<std::int64_t>(summary_.unit_count, wayfield_plan_arrivals, get());
    }

private:
    friend class Grid;
    Plan() : Owner(wayfield_plan_new()) {}
    wayfield_plan_summary summary_{};
};

namespace detail {

// The queries that grids and volumes have in common. `Map` derives from it, and gives field().
template <class Map, class Place, template <class> class FieldOf, auto From, auto To, auto Matrix>
class Queries {
public:
    template <class T = double>
    FieldOf<T> field_from(View<Place> sources, OptionsRef options = {}) const {
        return map().template field<T>(From, sources, options);
    }
    template <class T = double>
    FieldOf<T> field_to(View<Place> sources, OptionsRef options = {}) const {
        return map().template field<T>(To, sources, options);
    }
    // Only the distances, into a vector, an array or a span of yours.
    template <class Container>
    void distances_from(View<Place> sources, Container &&out, OptionsRef options = {}) const {
        solve(From, sources, options, out, nullptr);
    }
    template <class Container>
    void distances_to(View<Place> sources, Container &&out, OptionsRef options = {}) const {
        solve(To, sources, options, out, nullptr);
    }
    std::vector<double> matrix(View<Place> starts, View<Place> goals, OptionsRef options = {}) const {
        std::vector<double> costs(starts.size() * goals.size());
        check(Matrix(map().get(), starts.data(), starts.size(), goals.data(), goals.size(), options.handle,
                     costs.data(), costs.size()));
        return costs;
    }

protected:
    template <class Function, class Container, class Handle>
    void solve(Function function, View<Place> sources, OptionsRef options, Container &out, Handle field) const {
        check(function(map().get(), sources.data(), sources.size(), options.handle, std::data(out),
                       type_of(std::data(out)), std::size(out), field));
    }

private:
    const Map &map() const { return static_cast<const Map &>(*this); }
};

}  // namespace detail

class Grid : public detail::Owner<wayfield_grid, wayfield_grid_free>,
             public detail::Queries<Grid, Cell, Field, wayfield_grid_field_from, wayfield_grid_field_to,
                                    wayfield_grid_matrix> {
public:
    explicit Grid(const Builder &builder) : Owner(made(wayfield_grid_new, builder.get())) {
        detail::check(wayfield_grid_shape(get(), &rows_, &cols_));
    }

    std::size_t rows() const noexcept { return rows_; }
    std::size_t cols() const noexcept { return cols_; }
    bool is_open(Cell cell) const {
        bool answer = false;
        detail::check(wayfield_grid_is_open(get(), cell, &answer));
        return answer;
    }
    bool line_of_sight(Point from, Point to, bool blocked_ends = false) const {
        bool answer = false;
        detail::check(wayfield_grid_line_of_sight(get(), from, to, blocked_ends, &answer));
        return answer;
    }

    void set(const char *layer, View<Cell> cells, double value) { set_each(layer, cells, {value}); }
    void set_each(const char *layer, View<Cell> cells, View<double> values) {
        detail::check(wayfield_grid_set(get(), layer, cells.data(), cells.size(), values.data(), values.size()));
    }
    void prepare(OptionsRef options = {}) const { detail::check(wayfield_grid_prepare(get(), options.handle)); }

    std::optional<Route> route(Cell start, Cell goal, OptionsRef options = {}) const {
        return Route::find(wayfield_grid_route, get(), start, goal, options.handle);
    }
    std::optional<Route> best_route(View<Cell> starts, View<Cell> goals, OptionsRef options = {}) const {
        return Route::find(wayfield_grid_best_route, get(), starts.data(), starts.size(), goals.data(),
                           goals.size(), options.handle);
    }
    // One for each start.
    std::vector<std::optional<Route>> routes(View<Cell> starts, View<Cell> goals, OptionsRef options = {}) const {
        std::vector<Route> all;
        std::vector<wayfield_route *> handles;
        while (all.size() < starts.size()) handles.push_back(all.emplace_back(Route()).get());
        detail::check(wayfield_grid_routes(get(), starts.data(), starts.size(), goals.data(), goals.size(),
                                           options.handle, handles.data(), handles.size()));
        std::vector<std::optional<Route>> found;
        for (Route &each : all) found.push_back(Route::if_filled(std::move(each)));
        return found;
    }
    std::optional<Plan> plan(View<Cell> starts, View<Cell> goals, OptionsRef options = {}) const {
        Plan found;
        const wayfield_status status = wayfield_grid_plan(get(), starts.data(), starts.size(), goals.data(),
                                                          goals.size(), options.handle, found.get());
        if (!detail::is_found(status)) return std::nullopt;
        detail::check(wayfield_plan_summarise(found.get(), &found.summary_));
        return found;
    }

private:
    friend Queries;
    template <class T, class Function>
    Field<T> field(Function function, View<Cell> sources, OptionsRef options) const {
        Field<T> solved(rows_ * cols_);
        solve(function, sources, options, solved.distances_, solved.get());
        return solved;
    }
    std::size_t rows_ = 0, cols_ = 0;
};

inline std::vector<Point> Route::waypoints(const Grid &grid) const {
    return list<Point>(wayfield_route_waypoints, grid.get());
}

class Crowd : public detail::Owner<wayfield_crowd, wayfield_crowd_free> {
public:
    explicit Crowd(const Grid &grid) : Owner(made(wayfield_crowd_new, grid.get())) {}

    void add(View<Cell> starts, View<Cell> goal) {
        detail::check(wayfield_crowd_add(get(), starts.data(), starts.size(), goal.data(), goal.size()));
    }
    void add_each(View<Cell> starts, View<Cell> goals) {
        detail::check(wayfield_crowd_add_each(get(), starts.data(), starts.size(), goals.data(), goals.size()));
    }
    void set_goal(View<std::int32_t> units, View<Cell> goal) {
        detail::check(wayfield_crowd_set_goal(get(), units.data(), units.size(), goal.data(), goal.size()));
    }
    void remove(View<std::int32_t> units) { detail::check(wayfield_crowd_remove(get(), units.data(), units.size())); }
    void step() { detail::check(wayfield_crowd_step(get())); }

    std::vector<Cell> cells() const { return detail::list<Cell>(0, wayfield_crowd_cells, get()); }
    std::vector<bool> arrived() const {
        // A vector of bool has no array to write to.
        const auto as_bytes = [this](unsigned char *out, std::size_t capacity, std::size_t *count) {
            static_assert(sizeof(bool) == 1);
            return wayfield_crowd_arrived(get(), reinterpret_cast<bool *>(out), capacity, count);
        };
        const auto bytes = detail::list<unsigned char>(0, as_bytes);
        return std::vector<bool>(bytes.begin(), bytes.end());
    }
};

class VolumeRoute : public detail::Owner<wayfield_volume_route, wayfield_volume_route_free>,
                    public detail::RouteFigures {
public:
    std::vector<Voxel> cells() const {
        return detail::list<Voxel>(summary_.cell_count, wayfield_volume_route_cells, get());
    }
    std::vector<double> costs() const {
        return detail::list<double>(summary_.cell_count, wayfield_volume_route_costs, get());
    }

private:
    friend class Volume;
    template <class>
    friend class VolumeField;

    VolumeRoute() : Owner(wayfield_volume_route_new()) {}

    template <class Function, class... Arguments>
    static std::optional<VolumeRoute> find(Function function, Arguments... arguments) {
        VolumeRoute route;
        if (!detail::is_found(function(arguments..., route.get()))) return std::nullopt;
        detail::check(wayfield_volume_route_summarise(route.get(), &route.summary_));
        return route;
    }
};

// A volume's field with its own distances, as double or float.
template <class T = double>
class VolumeField : public detail::Owner<wayfield_volume_field, wayfield_volume_field_free> {
public:
    const std::vector<T> &distances() const & noexcept { return distances_; }
    // A temporary gives a copy, since it would end before a loop over its distances.
    std::vector<T> distances() const && { return distances_; }
    std::vector<std::int32_t> nearest() const {
        std::vector<std::int32_t> sources(distances_.size());
        detail::check(wayfield_volume_field_nearest(get(), sources.data(), sources.size()));
        return sources;
    }
    std::optional<VolumeRoute> route(Voxel cell) const {
        return VolumeRoute::find(wayfield_volume_field_route, get(), cell);
    }

private:
    friend class Volume;
    explicit VolumeField(std::size_t cells) : Owner(wayfield_volume_field_new()), distances_(cells) {}
    std::vector<T> distances_;
};

class Volume : public detail::Owner<wayfield_volume, wayfield_volume_free>,
               public detail::Queries<Volume, Voxel, VolumeField, wayfield_volume_field_from,
                                      wayfield_volume_field_to, wayfield_volume_matrix> {
public:
    explicit Volume(const Builder &builder) : Owner(made(wayfield_volume_new, builder.get())) {
        detail::check(wayfield_volume_shape(get(), &shape_));
    }

    Voxel shape() const noexcept { return shape_; }
    std::optional<VolumeRoute> route(Voxel start, Voxel goal, OptionsRef options = {}) const {
        return VolumeRoute::find(wayfield_volume_find_route, get(), start, goal, options.handle);
    }

private:
    friend Queries;
    template <class T, class Function>
    VolumeField<T> field(Function function, View<Voxel> sources, OptionsRef options) const {
        const auto size = [](std::int32_t side) { return static_cast<std::size_t>(side); };
        VolumeField<T> solved(size(shape_.i) * size(shape_.j) * size(shape_.k));
        solve(function, sources, options, solved.distances_, solved.get());
        return solved;
    }
    Voxel shape_{};
};

}  // namespace wayfield

#endif  // WAYFIELD_HPP
