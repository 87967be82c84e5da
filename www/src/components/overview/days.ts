// The core gives days as `2026-07-01`, already in the user's zone.

const dayFormat = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat("en-US", { month: "short", ...options, timeZone: "UTC" });

const WHOLE = dayFormat({ day: "numeric", year: "numeric" });
const DAY = dayFormat({ day: "numeric" });
const MONTH = dayFormat({ year: "numeric" });
const LONG_MONTH = dayFormat({ month: "long", year: "numeric" });

/** Both ends with their year. Any other spelling, as in an edited address, stays as it is. */
export function daysFrom(since: string, until: string): string {
  const [first, last] = [Date.parse(since), Date.parse(until)];
  return first <= last ? WHOLE.formatRange(first, last) : `${since} – ${until}`;
}

export function monthOf(day: string): string {
  const at = Date.parse(day);
  return Number.isNaN(at) ? day : LONG_MONTH.format(at);
}

/** A bar's name on the axis. */
export function tick(day: string, step: string): string {
  const at = Date.parse(day);
  return Number.isNaN(at) ? day : (step === "month" ? MONTH : DAY).format(at);
}
