// Reads a transcript with pkg/ as many times as asked, and prints the milliseconds that the last read took.

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { initSync, Session } from "../../pkg/carrycost.js";

const [path, times] = process.argv.slice(2);
const chunk = new Uint8Array(256 << 10);

function timedRead() {
  const [start, session, file] = [performance.now(), new Session(), openSync(path)];
  for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk)) {
    session.push(chunk.subarray(0, length));
  }
  if (!session.status().agent) throw new Error("the wasm read no rows");
  closeSync(file);
  session.free();
  return performance.now() - start;
}

initSync({ module: readFileSync(new URL("../../pkg/carrycost_bg.wasm", import.meta.url)) });
console.log(Array.from({ length: Number(times) }, timedRead).at(-1));
