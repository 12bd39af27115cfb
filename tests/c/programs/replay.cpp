// Makes the calls that crates/wayfield-c/examples/c-cases.rs wrote, and writes their answers.
#include <fstream>
#include <wayfield.hpp>

using namespace wayfield;

static std::ofstream answers;

static void put(double number) { answers.write(reinterpret_cast<const char *>(&number), sizeof number); }
static void put(Cell cell) { put(cell.row), put(cell.col); }
static void put(Point point) { put(point.row), put(point.col); }
static void put(Voxel cell) { put(cell.i), put(cell.j), put(cell.k); }
static void put(const std::optional<Route> &route);

template <class T>
static void put(const std::vector<T> &values) {
    for (const T &value : values) put(value);
}

static void put(const std::optional<Route> &route) {
    if (!route) return put(-1);
    put(route->cost()), put(route->length()), put(route->arrived());
    put(route->cells()), put(route->costs()), put(route->turns()), put(route->points());
}

struct Replay {
    std::string command, name, word;
    std::vector<double> numbers;
    Options options;
    std::optional<Builder> builder;
    std::optional<Grid> grid;
    std::optional<Field<>> field;
    std::optional<Volume> volume;

    int whole(std::size_t at) const { return static_cast<int>(numbers[at]); }
    Cell cell(std::size_t at) const { return {whole(at), whole(at + 1)}; }

    bool set_up() {
        const char *key = name.c_str();
        if (command == "builder") {
            builder = name == "grid" ? Builder(whole(0), whole(1)) : Builder(whole(0), whole(1), whole(2));
        } else if (command == "rule") {
            builder->set_numbers(key, numbers);
        } else if (command == "rule_text") {
            builder->set(key, word.c_str());
        } else if (command == "layer") {
            builder->layer(key, numbers);
        } else if (command == "mask") {
            builder->layer(key, std::vector<std::uint8_t>(numbers.begin(), numbers.end()));
        } else if (command == "links") {
            std::vector<Link> links;
            for (std::size_t at = 0; at < numbers.size(); at += 5) links.push_back({cell(at), cell(at + 2), numbers[at + 4]});
            builder->links(links);
        } else if (command == "build" && name == "grid") {
            grid = Grid(*builder);
        } else if (command == "build") {
            volume = Volume(*builder);
        } else if (command == "clear") {
            options.clear();
        } else if (command == "option") {
            options.set_numbers(key, numbers);
        } else if (command == "option_text") {
            options.set(key, word.c_str());
        } else {
            return false;
        }
        return true;
    }

    template <class T>
    void put_distances(View<Cell> sources) {
        std::vector<T> out(grid->rows() * grid->cols());
        name == "to" ? grid->distances_to(sources, out, options) : grid->distances_from(sources, out, options);
        put(out);
    }

    void ask_grid() {
        std::vector<Cell> cells;
        for (std::size_t at = 0; at + 1 < numbers.size(); at += 2) cells.push_back(cell(at));
        const std::size_t half = cells.size() / 2;
        const View<Cell> starts(cells.data(), half), goals(cells.data() + half, half);
        if (command == "cells") options.set_cells(name.c_str(), cells);
        if (command == "singles") put_distances<float>(cells);
        if (command == "wholes") put_distances<std::uint32_t>(cells);
        if (command == "field") {
            field = name == "to" ? grid->field_to(cells, options) : grid->field_from(cells, options);
            put(field->distances()), put(field->direction()), put(field->nearest());
        }
        if (command == "field_route") put(field->route(cells[0]));
        if (command == "set") grid->set(name.c_str(), cells, numbers.back());
        if (command == "update") put(field->update()), put(field->distances());
        if (command == "step") field->step_all(cells), put(cells);
        if (command == "route") put(grid->route(cells[0], cells[1], options));
        if (command == "routes") put(grid->routes(starts, goals, options));
        if (command == "matrix") put(grid->matrix(starts, goals, options));
        if (command == "plan") {
            const Plan plan = grid->plan(starts, goals, options).value();
            put(plan.cost()), put(plan.lower_bound());
            for (std::size_t tick = 0; tick <= plan.ticks(); tick++) put(plan.cells(tick));
        }
        if (command == "crowd") {
            Crowd crowd(*grid);
            crowd.add_each(starts, goals);
            for (int tick = 0; tick < std::stoi(name); tick++) crowd.step();
            put(crowd.cells()), put(crowd.arrived());
        }
    }

    void ask_volume() {
        const Voxel ends[] = {{whole(0), whole(1), whole(2)}, {whole(3), whole(4), whole(5)}};
        if (command == "volume_field") {
            const auto solved = volume->field_from(ends, options);
            put(solved.distances()), put(solved.nearest());
        }
        if (command == "volume_route") {
            const auto route = volume->route(ends[0], ends[1], options);
            route ? (put(route->cost()), put(route->length()), put(route->cells())) : put(-1);
        }
        if (command == "volume_matrix") put(volume->matrix(ends, ends, options));
    }
};

int main(int, char **argv) {
    std::ifstream calls(argv[1], std::ios::binary);
    answers.open(argv[2], std::ios::binary);
    Replay replay;
    for (std::string count; std::getline(calls, replay.command, '|');) {
        std::getline(std::getline(std::getline(calls, replay.name, '|'), replay.word, '|'), count);
        replay.numbers.resize(std::stoul(count));
        calls.read(reinterpret_cast<char *>(replay.numbers.data()), replay.numbers.size() * sizeof(double));
        if (!replay.set_up()) replay.command.rfind("volume", 0) == 0 ? replay.ask_volume() : replay.ask_grid();
    }
}
