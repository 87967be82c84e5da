/** Figures as the terminal prints them. */

export function tokens(count: number): string {
  if (count < 999.5) return String(Math.round(count));
  if (count < 9_950) return `${(Math.round(count / 100) / 10).toFixed(1)}k`;
  if (count < 999_500) return `${Math.round(count / 1_000)}k`;
  return `${(Math.round(count / 100_000) / 10).toFixed(1)}M`;
}

export function dollars(amount: number | null): string {
  if (amount === null) return "unknown";
  const size = Math.abs(amount);
  if (size > 0 && size < 0.001) return "<$0.001";
  const digits = size === 0 || size >= 0.1 ? 2 : 3;
  const figure = size.toLocaleString("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return `${amount < 0 ? "−" : ""}$${figure}`;
}

/** Rounded down; the margin keeps a sum such as 0.98999… from losing a point. */
export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100 + 1e-9)}%`;
}

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return `${Math.floor(seconds)}s`;
  if (minutes < 60) return `${minutes}m`;
  if (minutes >= 1_440) return `${Math.floor(minutes / 1_440)}d`;
  return `${Math.floor(minutes / 60)}h${minutes % 60 ? ` ${minutes % 60}m` : ""}`;
}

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

export function agentName(agent: "claude" | "codex" | "pi" | null): string {
  return agent === null ? "" : { claude: "Claude Code", codex: "Codex", pi: "Pi" }[agent];
}

export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
