// Decides by content whether a file that is no transcript is a ledger.

import { isStepReport, workBoard } from "../../../pkg/carrycost.js";
import type { Entry, Ledger } from "./types.ts";

export const MAX_LEDGER_MEGABYTES = 16;

export const readLedger = async ({ path, file }: Entry): Promise<Ledger | null> => {
  if (file.size > MAX_LEDGER_MEGABYTES << 20) return null;
  const text = await file.text();
  if (isStepReport(text)) return { kind: "steps", name: path, text };
  const { cards } = workBoard({ files: [{ lane: "@primary", text }] }, Date.now());
  return cards.length > 0 ? { kind: "work", name: path, text } : null;
};
