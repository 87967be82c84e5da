// Money, tokens and names are the core's, so that they read as in the terminal. Dates are in the page's time zone.

import { formatCount, formatDollars } from "../../pkg/carrycost.js";

export {
  agentName,
  formatCost as cost,
  formatDollars as dollars,
  formatDuration as duration,
  formatPercent as percent,
  formatShortCost as shortCost,
  formatTokens as tokens,
} from "../../pkg/carrycost.js";

const WITHIN_YEAR = {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
} as const;
const THIS_YEAR = new Intl.DateTimeFormat("en-US", WITHIN_YEAR);
const OTHER_YEAR = new Intl.DateTimeFormat("en-US", { ...WITHIN_YEAR, year: "numeric" });

export function moment(at: number | null): string {
  if (at === null) return "time unknown";
  return (new Date(at).getFullYear() === new Date().getFullYear() ? THIS_YEAR : OTHER_YEAR).format(at);
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** An axis has little room, so whole dollars go without their cents. */
export function axisDollars(amount: number): string {
  return formatDollars(amount).replace(/\.00$/, "");
}
