import { defineConfig } from "vite";

// The server holds exactly these four files, and serves them under its token, so their paths are fixed and relative.
export default defineConfig({
  base: "./",
  publicDir: "src/public",
  logLevel: "warn",
  build: {
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { output: { entryFileNames: "studio.js", assetFileNames: "studio[extname]" } },
  },
});
