import { formatCount } from "../../../../pkg/carrycost.js";

/** A ledger's figures are estimates, and say so wherever they stand. */

export function estimated(count: number | null): string {
  return count === null ? "unknown" : `~${formatCount(count)}`;
}

export function estimatedShare(share: number | null): string {
  return share === null ? "unknown" : `~${share}%`;
}
