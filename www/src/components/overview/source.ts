import type { Overview, OverviewQuery } from "../../../../pkg/carrycost.js";

/** Where an overview comes from. A new object means that the data has changed. */
export interface OverviewSource {
  overview(query: OverviewQuery): Promise<Overview>;
  /** The first day while the user has chosen none, such as `30d`. Without it, all time. */
  usualSince?: string;
  /** It has one answer, whatever is asked. */
  isFixed?: boolean;
  /** Stands under the changes, where the reader may not have the command that they name. */
  aboutCommands?: string;
}

/** The choices that change how an overview is shown, and none of its figures. */
type Showing = "section" | "stack" | "by" | "search" | "anywhere" | "sort" | "rows";

/** What the user has chosen. All of it is text, so that it fits an address. */
export type OverviewPlace = Partial<Record<keyof OverviewQuery | Showing, string>>;

/** Changes a part of the place. A step is a change that Back should undo. */
export type Move = (change: OverviewPlace, isStep?: boolean) => void;

/** Opens a session's own page, where there is one. */
export type OnOpen = ((sessionId: string) => void) | undefined;

export function queryAt(place: OverviewPlace, { usualSince = "all" }: OverviewSource): OverviewQuery {
  const { period, since = usualSince, until, project, model, agent, branch, pr, person } = place;
  return { ...(period ? { period } : { since, until }), project, model, agent, branch, pr, person };
}

/** The change of place that sets these days, and no others. */
export function during({ period, since, until }: OverviewPlace): OverviewPlace {
  return { period, since, until };
}
