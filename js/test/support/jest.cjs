// Jest runs this against the installed tarball, for package.test.js.

const { runInNewContext } = require("node:vm");
const { Grid } = require("wayfield");

test("text goes in and comes out", () => {
  const grid = Grid.fromText("é≈🏁", { legend: { "≈": 5 } });
  expect(grid.route("é", "🏁").cost).toBe(6);
  expect(() => Grid.fromText("..\n.", { name: "Köln" })).toThrow(/Köln:2/);
});

test("matchers see a route's cells", () => {
  const grid = Grid.fromText("S.\n.E");
  expect(grid.route("S", "E")).toEqual(grid.route("S", "E"));
  expect(grid.route("S", [0, 1])).not.toEqual(grid.route("S", [1, 0]));
});

test("arrays may come from another realm", () => {
  const [cost, W, whole, real] = runInNewContext(
    "[Uint8Array.of(9, 1, 2).subarray(1), Float32Array.of(1, 0), new Uint32Array(2), new Float64Array(2)]",
  );
  const grid = new Grid({ cost, shape: [1, 2], steps: { W } });
  expect(grid.fieldFrom([0, 0], { out: whole }).distance).toBe(whole);
  grid.matrix([0, 1], Buffer.of(0, 0, 0, 1), { out: real });
  expect([...whole, ...real]).toEqual([0, 2, 0, 0]);
});

test("it loads again after the modules are reset", () => {
  jest.resetModules();
  expect(require("wayfield").Grid.fromText("S.E").route("S", "E").cost).toBe(2);
});
