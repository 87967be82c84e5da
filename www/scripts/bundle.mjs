// How the viewer and the extension are bundled.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

export const PKG = new URL("../../pkg/", import.meta.url);

/**
 * esbuild's options. An import of `bundled:wasm` gives the wasm's bytes, and `bundled:NAME` one of `texts`.
 * @param {Record<string, string>} texts
 * @returns {import("esbuild").BuildOptions}
 */
export function bundling(texts = {}) {
  /** @type {import("esbuild").Plugin} */
  const bundled = {
    name: "bundled",
    setup(builder) {
      builder.onResolve({ filter: /^bundled:/ }, ({ path }) => ({ path, namespace: "bundled" }));
      builder.onLoad({ filter: /./, namespace: "bundled" }, async ({ path }) =>
        path === "bundled:wasm"
          ? { contents: await readFile(new URL("carrycost_bg.wasm", PKG)), loader: "binary" }
          : { contents: texts[path], loader: "text" },
      );
    },
  };
  return {
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    // The wasm comes as bytes, so its loader never needs an address.
    define: { "import.meta.url": '""' },
    plugins: [bundled],
  };
}
