import { advisedContexts, backtest, type History, type Tuning } from "../../../pkg/carrycost.js";

/** One session under each policy. The search in hindsight takes seconds on a long one. */
export function simulate(history: History, tuning: Tuning) {
  return { backtest: backtest([history], tuning), advised: advisedContexts(history, tuning) };
}
