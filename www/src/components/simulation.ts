import { advisedContexts, backtest, type History, type Tuning } from "../../../pkg/carrycost.js";

/** One session under each policy, and its contexts as they were and as advised. It takes seconds on a long one. */
export function simulate(history: History, tuning: Tuning) {
  const real = history.calls.map((call) => call.L);
  return { backtest: backtest([history], tuning), real, advised: advisedContexts(history, tuning) };
}

export type Simulate = (
  history: History,
  tuning: Tuning,
  signal: AbortSignal,
) => Promise<ReturnType<typeof simulate>>;
