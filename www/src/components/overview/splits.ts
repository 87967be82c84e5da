// The ways to split the spend.

import type { Overview, SpendShare, SpendStack } from "../../../../pkg/carrycost.js";
import type { OverviewPlace } from "./source";

export const SPLITS = {
  project: "Project",
  branch: "Branch",
  pr: "Pull request",
  person: "Person",
  model: "Model",
  agent: "Agent",
} as const;

export type Split = keyof typeof SPLITS;

export const stackBy = (overview: Overview, split: string | undefined): SpendStack | undefined =>
  overview.stacks.find(({ by }) => by === split);

/** The splits that the overview has and that `admits` takes, as the choices of a switch. */
export function splitsOf(overview: Overview, admits = (_: SpendStack) => true): [string, string][] {
  return Object.entries(SPLITS).filter(([split]) => {
    const stack = stackBy(overview, split);
    return stack && admits(stack);
  });
}

export function narrowedTo({ by }: SpendStack, { key, project }: SpendShare): OverviewPlace {
  return { [by]: key, ...(project !== null && { project }) };
}

export type Figures = Pick<SpendShare, "calls" | "pricedCost" | "unpricedCalls"> & { isIncomplete?: boolean };

export function totalOf(rows: Figures[]): Figures {
  const sum = (key: Exclude<keyof Figures, "isIncomplete">) => rows.reduce((sum, row) => sum + row[key], 0);
  return {
    calls: sum("calls"),
    pricedCost: sum("pricedCost"),
    unpricedCalls: sum("unpricedCalls"),
    isIncomplete: rows.some(({ isIncomplete }) => isIncomplete),
  };
}

/** The change of place that takes back all narrowing but the period's. */
export const WIDENED: OverviewPlace = Object.fromEntries(Object.keys(SPLITS).map((key) => [key, undefined]));
