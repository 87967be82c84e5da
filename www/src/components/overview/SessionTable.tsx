import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount, type OverviewSession } from "../../../../pkg/carrycost.js";
import { agentName, cost, counted, dollars, moment, shortCost } from "../../format";
import { Card } from "../Card";
import { type SortKeys, useSorting } from "../sorting";

const FIRST_ROWS = 25;
/** More rows than this at once would hold the page up. */
const FURTHER_ROWS = 100;

const KEYS: SortKeys<OverviewSession, "name" | "active" | "calls" | "cost" | "saving"> = {
  name: ({ name }) => name,
  active: ({ lastAt }) => lastAt,
  calls: ({ calls }) => calls,
  cost: ({ pricedCost, unpricedCalls }) => (pricedCost === 0 && unpricedCalls > 0 ? null : pricedCost),
  saving: ({ saving }) => saving,
};

const whereabouts = ({ project, branch, agent }: OverviewSession): string =>
  [project, branch, agentName(agent)].filter(Boolean).join(" · ");

function matching(sessions: OverviewSession[], search: string): OverviewSession[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return sessions;
  return sessions.filter((session) => {
    const text = `${session.name} ${session.id} ${whereabouts(session)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

type Figures = Pick<OverviewSession, "calls" | "pricedCost" | "unpricedCalls" | "saving">;

function totalOf(sessions: OverviewSession[]): Figures {
  const sum = (key: keyof Figures) => sessions.reduce((sum, session) => sum + (session[key] ?? 0), 0);
  const saving = sessions.some(({ saving }) => saving !== null) ? sum("saving") : null;
  return { calls: sum("calls"), pricedCost: sum("pricedCost"), unpricedCalls: sum("unpricedCalls"), saving };
}

function FigureCells({ figures }: { figures: Figures }): JSX.Element {
  return (
    <>
      <td class="number overview-wide">{formatCount(figures.calls)}</td>
      <td class="number" title={cost(figures)}>
        {shortCost(figures)}
      </td>
      <td class={`number overview-last ${(figures.saving ?? 0) > 0 ? "overview-saving" : "muted"}`}>
        {figures.saving === null ? "–" : dollars(figures.saving)}
      </td>
    </>
  );
}

interface Props {
  sessions: OverviewSession[];
  search: string;
  onSearch: (search: string) => void;
  onOpen: ((id: string) => void) | undefined;
  onClose: ((id: string) => void) | undefined;
}

export function SessionTable({ sessions, search, onSearch, onOpen, onClose }: Props): JSX.Element {
  const { sorted, heading } = useSorting(KEYS, "cost", ["name"]);
  const [most, setMost] = useState(FIRST_ROWS);
  const found = matching(sessions, search);
  const hidden = found.length - most;
  return (
    <Card
      title="Sessions"
      about="A saving is what the changes above would have saved in that session, in a simulation."
      action={
        <input
          type="search"
          class="overview-search"
          aria-label="Search the sessions"
          placeholder="Search titles, projects, branches"
          value={search}
          onInput={({ currentTarget }) => onSearch(currentTarget.value)}
        />
      }
    >
      <table class="overview-sessions">
        <thead>
          <tr>
            {heading("name", "Session")}
            {heading("active", "Last call", "number overview-wide")}
            {heading("calls", "Calls", "number overview-wide")}
            {heading("cost", "Cost", "number")}
            {heading("saving", "Saving", "number overview-last")}
            {onClose && <td class="overview-close" />}
          </tr>
          <tr class="overview-total" data-testid="sessions-total">
            <th scope="row">{counted(found.length, "session")}</th>
            <td class="overview-wide" />
            <FigureCells figures={totalOf(found)} />
            {onClose && <td class="overview-close" />}
          </tr>
        </thead>
        <tbody>
          {sorted(found)
            .slice(0, most)
            .map((session) => {
              const { id, lastAt, agent } = session;
              const name = session.name || "No id";
              return (
                <tr key={`${agent} ${id}`}>
                  <th scope="row">
                    <button
                      type="button"
                      class={`overview-name ${onOpen ? "link" : ""}`}
                      title={name}
                      disabled={!onOpen}
                      onClick={() => onOpen?.(id)}
                    >
                      {name}
                    </button>
                    <small class="muted">
                      <span class="overview-narrow">{moment(lastAt)} · </span>
                      {whereabouts(session)}
                    </small>
                  </th>
                  <td class="number overview-wide muted">{moment(lastAt)}</td>
                  <FigureCells figures={session} />
                  {onClose && (
                    <td class="overview-close">
                      <button
                        type="button"
                        class="overview-closer"
                        aria-label={`Close ${name}`}
                        title="Close"
                        onClick={() => onClose(id)}
                      >
                        ×
                      </button>
                    </td>
                  )}
                </tr>
              );
            })}
        </tbody>
      </table>
      {hidden > 0 && (
        <button type="button" class="button" onClick={() => setMost(most + FURTHER_ROWS)}>
          Show {Math.min(hidden, FURTHER_ROWS)} more
        </button>
      )}
    </Card>
  );
}
