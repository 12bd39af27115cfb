import { defineConfig } from "vite";

export default defineConfig({
  // The built page works from any folder of a site.
  base: "./",
  // The WebAssembly module is part of the worker's script.
  build: { chunkSizeWarningLimit: 2500 },
  worker: { format: "es" },
  server: { fs: { allow: ["..", "../../examples"] } },
});
