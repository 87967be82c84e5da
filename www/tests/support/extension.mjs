// The parts of the extension that need no editor, on the package that the tests have loaded.

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "./package.mjs";
import { sandbox } from "./sandbox.mjs";
import { rollout } from "./transcript.mjs";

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
  "editor/binary",
  "editor/line",
  "editor/renewal",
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
export const { Alerts, askBinary, changeOverrides, History, lineOf, NodeHost, Reader, Renewal, signalOf } =
  await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

/** A sandbox, with ways to add sessions to it and to open a reader on it. */
export function workspace(t) {
  const box = sandbox(t);
  const host = Object.assign(new NodeHost({}), { home: () => box.home });
  const claude = (id, rows) => box.write(`home/.claude/projects/shop/${id}.jsonl`, rows);
  const codex = (options) =>
    box.write(
      `home/.codex/sessions/12/01/rollout-${options.id}.jsonl`,
      rollout({ cwd: box.project, ...options }),
    );
  const open = (folders = [box.project]) => {
    const reader = new Reader(host, folders);
    return {
      reader,
      look: (...changed) =>
        reader.refresh(changed, { pinned: null, isShown: true, cursor: null, muted: null }),
    };
  };
  return { box, host, claude, codex, open };
}

/** Installs the binary by a link in the home folder, which it returns, so that a test can take the binary away. */
export function installLinked(box, ...options) {
  const folder = join(box.home, "bin");
  mkdirSync(folder);
  symlinkSync(box.shell("command -v carrycost").trim(), join(folder, "carrycost"));
  box.shell(`PATH="$HOME/bin:$PATH" carrycost install --yes ${options.join(" ")}`);
  return join(folder, "carrycost");
}

/** The row that Claude Code writes when it has compacted a context of `preTokens`. */
export function compacted(preTokens) {
  const row = {
    type: "system",
    subtype: "compact_boundary",
    compactMetadata: { trigger: "manual", preTokens },
  };
  return `${JSON.stringify({ ...row, uuid: "boundary", parentUuid: null, timestamp: new Date().toISOString() })}\n`;
}
