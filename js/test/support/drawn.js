import { Grid } from "wayfield";

/** The grid of a map that is drawn row by row. */
export const drawn = (rows, options) => Grid.fromText(rows.join("\n"), options);
