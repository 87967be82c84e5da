// The parts of the extension that need no editor, on the package that the tests have loaded.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "./package.mjs";

const loadedPackage = {
  name: "loaded package",
  setup: (builder) =>
    builder.onResolve({ filter: /pkg\/carrycost\.js$/ }, () => ({
      path: pathToFileURL(join(root, "pkg/carrycost.js")).href,
      external: true,
    })),
};
const contents = [
  "../../src/signal",
  "host",
  "editor/alerts",
  "reader/history",
  "reader/reader",
  "reader/overrides",
].map((name) => `export * from "./${name}.ts";`);
const { outputFiles } = await build({
  stdin: { contents: contents.join(""), resolveDir: join(root, "www/vscode/src") },
  bundle: true,
  format: "esm",
  platform: "node",
  plugins: [loadedPackage],
  write: false,
});
export const { Alerts, changeOverrides, History, NodeHost, Reader, signalOf } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);
