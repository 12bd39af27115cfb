// What the codes in a field's `direction` mean.

import { directionCodes, stepOffsets } from "./native.js";
import { type Cell, pairs } from "./places.js";

const codes = directionCodes();

/** The `[rows, cols]` offset of the step that each code below 16 stands for. */
export const STEPS: readonly Readonly<Cell>[] = pairs(stepOffsets());
/** The direction of a cell from which a link leads on. */
export const BY_LINK: number = codes[0];
/** The direction of a source. */
export const AT_SOURCE: number = codes[1];
/** The direction of a cell that the field does not reach. */
export const UNREACHED: number = codes[2];
