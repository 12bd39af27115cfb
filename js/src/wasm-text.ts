// Bytes as ASCII text that gzips nearly as well as they do. Base64 would cost a third more, because
// it writes the same bytes in three ways.
//
// The low six bits of a byte are one character. Its top two, if set, are another before that.

/** The codes of the first characters that stand for the low bits, and for the top ones. */
const [LOW, TOP] = [40, 104];

/** Only the build calls this. */
export function encoded(bytes: Uint8Array): string {
  const top = (byte: number) => (byte < 64 ? "" : String.fromCharCode(TOP + (byte >> 6)));
  return Array.from(bytes, (byte) => top(byte) + String.fromCharCode(LOW + (byte & 63))).join("");
}

export function decoded(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= TOP) bytes[count] = (code - TOP) << 6;
    else bytes[count++] |= code - LOW;
  }
  return bytes.subarray(0, count);
}
