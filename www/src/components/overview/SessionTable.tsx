import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount, type OverviewSession } from "../../../../pkg/carrycost.js";
import { agentName, cost, counted, dollars, moment, shortCost } from "../../format";
import { Card } from "../Card";
import { type SortKeys, sorting } from "../sorting";
import { More } from "./More";
import { branchNamed, type Found, onBranch, withWords } from "./search";
import type { Move, OnOpen, OverviewPlace } from "./source";
import { type Figures, totalOf } from "./splits";

const FIRST_ROWS = 25;

const KEYS: SortKeys<OverviewSession, "name" | "active" | "calls" | "cost" | "saving"> = {
  name: ({ name }) => name,
  active: ({ lastAt }) => lastAt,
  calls: ({ calls }) => calls,
  cost: ({ pricedCost, unpricedCalls }) => (pricedCost === 0 && unpricedCalls > 0 ? null : pricedCost),
  saving: ({ saving }) => saving,
};

/** What follows the project's name. */
function whereabouts({ parts, agent }: OverviewSession): string {
  const [branch, ...others] = new Set(parts.flatMap(({ branch }) => branch ?? []));
  const branches = others.length > 0 ? `${branch} and ${others.length} more` : branch;
  return [branches, parts[0]?.person, agentName(agent)].filter(Boolean).join(" · ");
}

function savingOf(found: Found[]): number | null {
  if (found.some(({ isPartial }) => isPartial) || found.every(({ saving }) => saving === null)) return null;
  return found.reduce((sum, { saving }) => sum + (saving ?? 0), 0);
}

function FigureCells({ figures, saving }: { figures: Figures; saving: number | null }): JSX.Element {
  return (
    <>
      <td class="number overview-wide">{formatCount(figures.calls)}</td>
      <td class="number overview-cost" title={cost(figures)}>
        {shortCost(figures)}
      </td>
      <td class={`number overview-last ${(saving ?? 0) > 0 ? "overview-saving" : "muted"}`}>
        {saving === null ? "–" : dollars(saving)}
      </td>
    </>
  );
}

interface Actions {
  onOpen: OnOpen;
  onClose: ((id: string) => void) | undefined;
}

function Row({ session, onOpen, onClose }: Actions & { session: Found }): JSX.Element {
  const { id, lastAt, saving } = session;
  const name = session.name || "No id";
  return (
    <tr>
      <th scope="row">
        <button
          type="button"
          class={`overview-name ${onOpen ? "link" : ""}`}
          title={name}
          disabled={!onOpen}
          onClick={() => onOpen?.(id)}
        >
          <span>{name}</span>
        </button>
        <small class="muted overview-project">{session.parts[0]?.project}</small>
        <small class="muted overview-whereabouts">
          <span class="overview-narrow">{moment(lastAt)} · </span>
          {whereabouts(session)}
        </small>
      </th>
      <td class="number overview-wide muted">{moment(lastAt)}</td>
      <FigureCells figures={session} saving={saving} />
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
}

interface Props extends Actions {
  sessions: OverviewSession[];
  place: OverviewPlace;
  move: Move;
}

export function SessionTable({ sessions, place, move, onOpen, onClose }: Props): JSX.Element {
  const { search = "", anywhere } = place;
  const { sorted, heading } = sorting(KEYS, "cost", ["name"], [place.sort, (sort) => move({ sort }, false)]);
  const shown = Math.max(FIRST_ROWS, Number.parseInt(place.rows ?? "", 10) || 0);
  const { branch, found, worded } = useMemo(() => {
    const branch = anywhere ? undefined : branchNamed(sessions, search);
    const worded = withWords(sessions, search);
    return { branch, worded, found: branch ? onBranch(sessions, branch) : worded };
  }, [sessions, search, anywhere]);
  const partial = found.filter(({ isPartial }) => isPartial).length;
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
          onInput={({ currentTarget }) => move({ search: currentTarget.value, anywhere: undefined }, false)}
        />
      }
    >
      {(branch || partial > 0) && (
        <p data-testid="found">
          {branch ? `Only the calls on the branch ${branch} count.` : "Only the calls that match count."}{" "}
          {partial > 0 && `${counted(partial, "session")} had others too. `}
          {totalOf(worded).calls > totalOf(found).calls && (
            <button type="button" class="link" onClick={() => move({ anywhere: "yes" }, false)}>
              Find it in titles and other names too
            </button>
          )}
        </p>
      )}
      <table class="overview-sessions">
        <thead>
          <tr>
            {heading("name", "Session")}
            {heading("active", "Last call", "number overview-wide")}
            {heading("calls", "Calls", "number overview-wide")}
            {heading("cost", "Cost", "number overview-cost")}
            {heading("saving", "Saving", "number overview-last")}
            {onClose && <td class="overview-close" />}
          </tr>
          <tr class="overview-total" data-testid="sessions-total">
            <th scope="row">{counted(found.length, "session")}</th>
            <td class="overview-wide" />
            <FigureCells figures={totalOf(found)} saving={savingOf(found)} />
            {onClose && <td class="overview-close" />}
          </tr>
        </thead>
        <tbody>
          {sorted(found)
            .slice(0, shown)
            .map((session) => (
              <Row
                key={`${session.agent} ${session.id}`}
                session={session}
                onOpen={onOpen}
                onClose={onClose}
              />
            ))}
        </tbody>
      </table>
      <More shown={shown} all={found.length} onShow={(rows) => move({ rows: String(rows) }, false)} />
    </Card>
  );
}
