import {
  type Advice,
  adviseAt,
  type Depth,
  type Geometry,
  geometry,
  type Lamp,
  type Position,
  preview,
  type Report,
  type Selection,
  type Status,
  type Verdict,
} from "../../../pkg/carrycost.js";

/** The moment on show: the present with the user's what-ifs, or a replayed call. */
export interface Reading {
  position: Position;
  geometry: Geometry;
  verdict: Verdict;
  /** The colour of the verdict while the cache is warm. */
  lamp: Lamp;
  /** A replayed call has its verdict only. */
  advice: Advice | null;
  billProgress: number;
  billCycles: number;
  depth: Depth | null;
  spent: number | null;
  /** What the known calls cost, and which are unpriced or missing. A replay lacks it. */
  known: Pick<Status, "pricedCost" | "unpricedCalls"> | null;
}

export function readingOf(report: Report, selection: Selection, replayed: number | null): Reading | null {
  const call = replayed === null ? undefined : report.history.calls[replayed];
  const position = call
    ? { L: call.L, B_default: call.B_default, g: call.g, cRatio: selection.cRatio ?? call.cRatio }
    : preview(report.status, report.buckets, selection);
  if (!position) return null;
  const { billProgress, billCycles, depth } = call ?? report.status;
  const spent = call ? call.totalCost : report.status.cost;
  const known = call ? null : report.status;
  const advice = call ? null : adviseAt(report.status, position);
  const { verdict } = call ?? advice ?? report.status.advice;
  return {
    position,
    geometry: geometry(position),
    verdict,
    lamp: call ? call.signal : (advice ?? report.status.advice).signal.lamp,
    advice,
    billProgress,
    billCycles,
    depth,
    spent,
    known,
  };
}
