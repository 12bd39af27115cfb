// A stopwatch for a noisy machine, and tables in Markdown.

/** The least milliseconds of several runs: at least `runs`, and more for the first second. */
export function bestOf(runs, work) {
  const end = performance.now() + 1000;
  let best = Infinity;
  for (let run = 0; run < runs || performance.now() < end; run++) {
    const began = performance.now();
    work();
    best = Math.min(best, performance.now() - began);
  }
  return best;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });
export const times = (ratio) => `${figure(ratio)}×`;

export function row(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function heading(title, ...columns) {
  console.log(`\n${title}\n`);
  row(...columns);
  row("---", ...columns.slice(1).map(() => "---:"));
}
