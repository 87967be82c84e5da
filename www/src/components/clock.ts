import { useEffect, useState } from "preact/hooks";

/** The time, renewed as often as a countdown to `end` changes, and never after it. */
export function useNowUntil(end: number | null): number {
  const [, setRenewals] = useState(0);
  const now = Date.now();
  useEffect(() => {
    if (end === null || now >= end) return;
    const timer = setTimeout(() => setRenewals((count) => count + 1), end - now > 70_000 ? 10_000 : 1_000);
    return () => clearTimeout(timer);
  }, [end, now]);
  return now;
}
