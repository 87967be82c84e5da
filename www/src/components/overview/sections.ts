// The overview's pages.

import type { Overview } from "../../../../pkg/carrycost.js";

export type Section = "summary" | "breakdown" | "changed" | "limits" | "autopilot";

/** Those that have something to show, each with its name. */
export function sectionsOf(overview: Overview, isFixed: boolean): [Section, string][] {
  const { sessions, audit, quota, budgets, autopilot, autopilotStates } = overview;
  const limits = quota.length === 0 ? "Budgets" : budgets.length === 0 ? "Quota" : "Quota and budgets";
  const all: [Section, string, boolean][] = [
    ["summary", "Summary", true],
    ["breakdown", "Breakdown", sessions.length > 0],
    ["changed", "What changed", audit.comparison !== null || (sessions.length > 0 && !isFixed)],
    ["limits", limits, quota.length + budgets.length > 0],
    ["autopilot", "Autopilot", autopilot !== null || autopilotStates.length > 0],
  ];
  return all.filter(([, , hasContent]) => hasContent).map(([section, name]) => [section, name]);
}
