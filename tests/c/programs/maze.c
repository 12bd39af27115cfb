// Labels each cell of a wrap-around maze with its distance from S, as `wayfield maze` does.
#include <stdio.h>
#include <wayfield.h>

enum { MOST = 4096 };

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    int rows, cols;
    if (!file || fscanf(file, "%d %d", &cols, &rows) != 2 || rows * cols > MOST) return 2;
    char text[MOST];
    bool open[MOST];
    wayfield_cell start = {-1, -1};
    for (int at = 0; at < rows * cols; at++) {
        if (fscanf(file, " %c", &text[at]) != 1) return 2;
        open[at] = text[at] != '#';
        if (text[at] == 'S') start = (wayfield_cell){at / cols, at % cols};
    }
    fclose(file);

    wayfield_builder *builder;
    wayfield_grid *grid;
    uint32_t distance[MOST];
    if (wayfield_builder_for_grid(rows, cols, &builder) ||
        wayfield_builder_layer(builder, "passable", open, WAYFIELD_BOOL, rows * cols) ||
        wayfield_builder_set(builder, "wrap", "xy") || wayfield_grid_new(builder, &grid) ||
        wayfield_grid_field_from(grid, &start, 1, NULL, distance, WAYFIELD_U32, rows * cols, NULL)) {
        fputs(wayfield_last_error(), stderr);
        return 1;
    }
    for (int at = 0; at < rows * cols; at++) {
        putchar(distance[at] == UINT32_MAX ? text[at] : '0' + (char)distance[at]);
        if (at % cols == cols - 1) putchar('\n');
    }
    wayfield_grid_free(grid);
    wayfield_builder_free(builder);
    return 0;
}
