// The colours of the map. A pixel is 0xAABBGGRR, as a canvas stores it.

export const INK = "#1d2436";
export const ROUTE = "#f43f56";
export const SOURCE = "#ffd53d";
export const UNIT = "#27305a";
export const PARCEL = "#ff9d2e";
/** From the sources to the farthest cell. */
export const RAMP = ["#fffbd6", "#e2f4ae", "#9fe0b0", "#5cc8c4", "#4aa0d6", "#5d78d6", "#8060c4"];

function pixel(colour: string): number {
  const rgb = Number.parseInt(colour.slice(1), 16);
  return (255 << 24) | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

export const PIXELS = {
  wall: pixel(INK),
  unreached: pixel("#dcdfe7"),
  sea: pixel("#e6eef8"),
  mud: pixel("#b98a4e"),
  hatch: pixel("#6b4a22"),
  white: pixel("#ffffff"),
};

/** Mixes `share` 256ths of `other` into `base`. */
export function mix(base: number, other: number, share: number): number {
  const kept = 256 - share;
  const outer = Math.imul(base & 0xff00ff, kept) + Math.imul(other & 0xff00ff, share);
  const middle = Math.imul(base & 0xff00, kept) + Math.imul(other & 0xff00, share);
  return (255 << 24) | ((outer >>> 8) & 0xff00ff) | ((middle >>> 8) & 0xff00);
}

/** The ramp in fine steps. */
export const SHADES = Int32Array.from({ length: 512 }, (_, index) => {
  const at = (index / 512) * (RAMP.length - 1);
  const [below, above] = RAMP.slice(Math.floor(at)).map(pixel);
  return mix(below, above, Math.round((at % 1) * 256));
});
