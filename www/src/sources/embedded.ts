// What the binary wrote into the page, which decides where its sessions come from.

import type { Overview } from "../../../pkg/carrycost.js";
import type { NamedReport } from "./types.ts";

const REPORT_VERSION = 1;

type Written =
  | null
  | { mode: "live" }
  | { mode: "report"; version: number; sessions: Omit<NamedReport, "id">[] }
  | { mode: "overview"; version: number; overview: Overview };

export type Embedded =
  | { mode: "files" }
  | { mode: "live" }
  | { mode: "report"; sessions: NamedReport[] }
  | { mode: "overview"; overview: Overview };

export function readEmbedded(): Embedded {
  const written = JSON.parse(document.getElementById("carrycost-data")?.textContent ?? "null") as Written;
  if (written === null) return { mode: "files" };
  if (written.mode === "live") return written;
  if (written.version !== REPORT_VERSION) {
    throw new Error(`This report has version ${written.version}, and the page reads ${REPORT_VERSION}.`);
  }
  if (written.mode === "overview") return written;
  return { mode: "report", sessions: written.sessions.map((session, id) => ({ ...session, id: `${id}` })) };
}
