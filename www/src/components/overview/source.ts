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

/** What the user has chosen. All of it is text, so that it fits an address. */
export type OverviewPlace = Partial<Record<keyof OverviewQuery | "stack" | "search", string>>;

/** Changes a part of the place. A step is a change that Back should undo. */
export type Move = (change: OverviewPlace, isStep?: boolean) => void;
