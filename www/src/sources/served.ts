// The history that `carrycost view` serves.

import type { LiveSource } from "./live.ts";
import type { HistorySource, NamedReport } from "./types.ts";

/** The first answer waits until every transcript has been read into the history. */
const ANSWER_WITHIN_MS = 600_000;

async function ask<Answer>(server: LiveSource, route: string, question?: object): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  const response = await server
    .request(route, headers, JSON.stringify(question), ANSWER_WITHIN_MS)
    .catch(() => {
      throw new Error("carrycost view does not answer.");
    });
  const answer = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Answer;
}

export function servedHistory(server: LiveSource): HistorySource {
  return {
    usualSince: "30d",
    overview: (query) => ask(server, "/api/overview", query),
    session: async (id) => ({
      ...(await ask<NamedReport>(server, `/api/sessions/${encodeURIComponent(id)}`)),
      id,
    }),
  };
}

/** The view that the page starts with, where its address names none. */
export async function firstView(server: LiveSource): Promise<string> {
  return (await ask<{ view: string }>(server, "/api/start")).view;
}
