// Converts links to the five numbers each that the module takes, and back.

import { required, wrongType } from "./checks.js";
import { asCell, type Cell, type CellLike } from "./places.js";

/** A one-way jump between any two cells, with its whole cost. */
export type Link<End = CellLike> = readonly [from: End, to: End, cost: number];

export function packLinks(links: unknown): Float64Array | undefined {
  if (links == null) return undefined;
  if (!Array.isArray(links)) throw wrongType("links", "an array", links);
  const numbers = new Float64Array(5 * links.length);
  for (const [index, link] of links.entries()) {
    const name = `links[${index}]`;
    if (!Array.isArray(link) || link.length !== 3) throw wrongType(name, "[from, to, cost]", link);
    const ends = [...asCell(`${name}[0]`, link[0]), ...asCell(`${name}[1]`, link[1])];
    numbers.set([...ends, required(`the cost of ${name}`, link[2], "number")], 5 * index);
  }
  return numbers;
}

export function unpackLinks(numbers: Float64Array): Link<Cell>[] {
  return Array.from({ length: numbers.length / 5 }, (_, index) => {
    const [fromRow, fromCol, toRow, toCol, cost] = numbers.subarray(5 * index, 5 * index + 5);
    return [[fromRow, fromCol], [toRow, toCol], cost];
  });
}
