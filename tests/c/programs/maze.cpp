// Labels each cell of a wrap-around maze with its distance from S, as `wayfield maze` does.
#include <fstream>
#include <iostream>
#include <wayfield.hpp>

int main(int, char **argv) {
    std::ifstream file(argv[1]);
    int rows = 0, cols = 0;
    file >> cols >> rows;
    std::string text(std::istream_iterator<char>(file), {});
    std::vector<std::uint8_t> open;
    for (char cell : text) open.push_back(cell != '#');
    const int start = static_cast<int>(text.find('S'));

    wayfield::Grid grid(wayfield::Builder(rows, cols).layer("passable", open).set("wrap", "xy"));
    const auto field = grid.field_from<std::uint32_t>({{start / cols, start % cols}});
    for (int at = 0; at < rows * cols; at++) {
        const std::uint32_t distance = field.distances()[at];
        std::cout << (distance == UINT32_MAX ? text[at] : static_cast<char>('0' + distance));
        if (at % cols == cols - 1) std::cout << '\n';
    }
}
