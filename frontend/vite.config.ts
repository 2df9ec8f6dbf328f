import type { ClientRequest, IncomingMessage } from "node:http";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const server = "http://127.0.0.1:8765";

/** The server refuses a foreign Origin. Vouch for Vite's own pages, and for no others. */
function vouch(outgoing: ClientRequest, { headers }: IncomingMessage) {
  if (headers.origin === `http://${headers.host}`) outgoing.setHeader("origin", server);
}

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../backend/layerdiff/api/canvas",
    emptyOutDir: true,
    // Inlined fonts would be downloaded for every alphabet, used or not.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    // React Flow ships directives for the React Compiler, which mean nothing to a bundle.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  worker: { format: "es" },
  server: {
    proxy: {
      "/captures/": {
        target: server,
        changeOrigin: true,
        configure: (proxy) => proxy.on("proxyReq", vouch),
      },
      "^/(graphql|captures/)": {
        target: server,
        changeOrigin: true,
        ws: true,
        configure: (proxy) => proxy.on("proxyReq", vouch).on("proxyReqWs", vouch),
      },
    },
  },
  test: { include: ["tests/unit/**/*.test.ts"] },
});
