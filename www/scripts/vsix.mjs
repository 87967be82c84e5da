// Builds the VS Code extension, dist/carrycost.vsix, from vscode/ and pkg/.

import { cp, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { bundling, PKG } from "./bundle.mjs";

const STAGE = "dist/extension";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
await rm(STAGE, { recursive: true, force: true });
await build({ ...bundling(), entryPoints: { panel: "vscode/src/panel/main.tsx" }, outdir: `${STAGE}/out` });
await build({
  ...bundling(),
  entryPoints: { editor: "vscode/src/editor/main.ts", reader: "vscode/src/reader/main.ts" },
  outdir: `${STAGE}/out`,
  platform: "node",
  format: "cjs",
  external: ["vscode"],
});
for (const name of ["package.json", "README.md", "media"]) {
  await cp(`vscode/${name}`, `${STAGE}/${name}`, { recursive: true });
}
await cp("../LICENSE", `${STAGE}/LICENSE`);
await cp(new URL("carrycost_bg.wasm", PKG), `${STAGE}/out/carrycost_bg.wasm`);
await createVSIX({
  cwd: `${process.cwd()}/${STAGE}`,
  packagePath: "dist/carrycost.vsix",
  dependencies: false,
  allowMissingRepository: true,
});
