// Starts the WebAssembly module, whose bytes are embedded as text. With no file to find and nothing
// to await, the import works alike in Node, in pages, in workers and under any bundler.

import { initSync } from "./generated/native.js";
import text from "./generated/wasm.js";
import { decoded } from "./wasm-text.js";

initSync({ module: decoded(text) });

export * from "./generated/native.js";
