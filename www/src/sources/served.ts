// The history that `carrycost view` serves.

import type { HistorySource, NamedReport } from "./types.ts";

async function ask<Answer>(token: string, route: string, question?: object): Promise<Answer> {
  const response = await fetch(route, {
    method: question ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(question),
    cache: "no-store",
  }).catch(() => {
    throw new Error("carrycost view does not answer.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer as Answer;
}

export function servedHistory(token: string): HistorySource {
  return {
    usualSince: "30d",
    overview: (query) => ask(token, "/api/overview", query),
    session: async (id) => ({
      ...(await ask<NamedReport>(token, `/api/sessions/${encodeURIComponent(id)}`)),
      id,
    }),
  };
}

/** The view that the page starts with, where its address names none. */
export async function firstView(token: string): Promise<string> {
  return (await ask<{ view: string }>(token, "/api/start")).view;
}
