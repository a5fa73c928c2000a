import { defineConfig } from "vite";

/** With these, threads share a counter of the work done. Without them they still run, by messages. */
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  base: "./",
  server: { headers },
  preview: { headers },
  worker: { format: "es" },
  // A dependency that only a worker imports would otherwise be found late, and reload the page.
  optimizeDeps: { entries: ["index.html", "worker/main.ts"] },
});
