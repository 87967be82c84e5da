// Builds pkg/viewer.html: the whole viewer in one file that works from file://.
// With --check, it fails if that file is not what the sources give.

import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { bundling, PKG } from "./bundle.mjs";

/** The binary replaces this element's content. */
const DATA = '<script type="application/json" id="carrycost-data">null</script>';
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#4f7fe0" stroke-width="3" stroke-linecap="round"><path d="M3 3c1 10 3 15 7 15s8-5 11-10"/><circle cx="10" cy="18" r="2"/></svg>`;

/**
 * @param {string} entry
 * @param {Record<string, string>} texts
 * @returns {Promise<{js: string, css: string}>}
 */
async function bundle(entry, texts = {}) {
  const { outputFiles } = await build({
    ...bundling(texts),
    entryPoints: [entry],
    outdir: "dist",
    write: false,
  });
  const text = (/** @type {string} */ end) => outputFiles.find(({ path }) => path.endsWith(end))?.text ?? "";
  return { js: text(".js"), css: text(".css") };
}

/** @param {string} text */
function hashed(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const worker = await bundle("src/sources/worker.ts");
const { js, css } = await bundle("src/page/main.tsx", { "bundled:worker": worker.js });

const policy = [
  "default-src 'none'",
  `script-src ${hashed(js)} 'wasm-unsafe-eval'`,
  `style-src ${hashed(css)}`,
  "worker-src blob:",
  "connect-src 'self'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>carrycost</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${css}</style>
</head>
<body>
<noscript>The carrycost viewer needs JavaScript.</noscript>
<div id="viewer"></div>
${DATA}
<script>${js}</script>
</body>
</html>
`;

const target = new URL("viewer.html", PKG);
if (!process.argv.includes("--check")) {
  await writeFile(target, html);
  console.log(`pkg/viewer.html: ${Math.round(Buffer.byteLength(html) / 1000)} KB`);
} else if ((await readFile(target, "utf8")) !== html) {
  console.error("pkg/viewer.html is out of date; run `npm --prefix www run viewer`");
  process.exitCode = 1;
}
