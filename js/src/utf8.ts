// As much of `TextEncoder` and `TextDecoder` as the package and its glue use. Those are no part of the
// language, and Jest's jsdom lacks them. The language's own UTF-8 is in its functions for URIs.

/** Fewer than any engine's limit on a call's arguments. */
const BYTES_PER_CALL = 8192;
/** Only such runs need converting, which is slow. */
const NOT_ASCII = /\P{ASCII}+/gu;

/** `text` with U+FFFD for each lone surrogate, which UTF-8 cannot hold. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

export class TextEncoder {
  encode(text: string): Uint8Array {
    const codes = text.replace(NOT_ASCII, (run) => unescape(encodeURIComponent(wellFormed(run))));
    const bytes = new Uint8Array(codes.length);
    for (let at = 0; at < codes.length; at++) bytes[at] = codes.charCodeAt(at);
    return bytes;
  }
}

export class TextDecoder {
  decode(bytes = new Uint8Array()): string {
    let codes = "";
    for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
      codes += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + BYTES_PER_CALL));
    }
    return codes.replace(NOT_ASCII, (run) => decodeURIComponent(escape(run)));
  }
}
