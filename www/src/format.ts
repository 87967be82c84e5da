// Money, tokens and names are the core's, so that they read as in the terminal. Dates are in the page's time zone.

export {
  agentName,
  formatCost as cost,
  formatDollars as dollars,
  formatDuration as duration,
  formatPercent as percent,
  formatShortCost as shortCost,
  formatTokens as tokens,
} from "../../pkg/carrycost.js";

const MOMENT = new Intl.DateTimeFormat("en-US", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

export function moment(at: number | null): string {
  return at === null ? "time unknown" : MOMENT.format(at);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
