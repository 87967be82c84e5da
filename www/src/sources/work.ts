// Event files that the user opened, as one work ledger.

import type { WorkStore } from "../../../pkg/carrycost.js";
import type { Ledger } from "./types.ts";

/** A home holds each of its own files twice, as captured and as copied, and the longer is the newer. */
export function storeOf(opened: Ledger[]): WorkStore {
  const files = new Map<string, { lane: string; text: string }>();
  for (const { name, text } of opened) {
    const [file, folder, above] = name.split("/").reverse();
    const lane = folder && (above === "work-ledger" || folder.startsWith("@")) ? folder : "@primary";
    const key = `${lane}/${file}`;
    if (text.length >= (files.get(key)?.text.length ?? 0)) files.set(key, { lane, text });
  }
  return { files: [...files.values()] };
}
