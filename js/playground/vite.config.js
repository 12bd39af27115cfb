import { defineConfig } from "vite";

export default defineConfig({
  // The built page works from any folder of a site.
  base: "./",
  // The WebAssembly module is part of the script.
  build: { chunkSizeWarningLimit: 2500 },
  server: { fs: { allow: ["..", "../../examples"] } },
});
