import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Report } from "../../../pkg/carrycost.js";
import { agentName, cost, counted, lastPart, moment, shortCost, tokens } from "../format";
import { signalAt } from "../signal";
import { Card } from "./Card";
import { LampBadge } from "./LampBadge";
import { Policies } from "./Policies";
import { type SortKeys, useSorting } from "./sorting";

export interface ListedSession {
  id: string;
  name: string;
  report: Report;
}

const lampOf = ({ status }: Pick<Report, "status">) => signalAt(status.advice, Date.now()).lamp;

const KEYS: SortKeys<ListedSession, "name" | "lamp" | "active" | "calls" | "context" | "cost"> = {
  name: ({ name }) => name,
  lamp: ({ report }) => ["white", "green", "amber", "red"].indexOf(lampOf(report)),
  active: ({ report }) => report.status.lastCallAt,
  calls: ({ report }) => report.status.main.calls,
  context: ({ report }) => report.status.L,
  cost: ({ report }) => report.status.cost ?? (report.status.pricedCost || null),
};

interface Props {
  sessions: ListedSession[];
  selectedId: string | null | undefined;
  onSelect: (id: string) => void;
}

export function SessionList({ sessions, selectedId, onSelect }: Props): JSX.Element {
  const { sorted, heading } = useSorting(KEYS, "active", ["name"]);
  const [replaysAll, setReplaysAll] = useState(false);
  const histories = useMemo(() => sessions.map(({ report }) => report.history), [sessions]);
  return (
    <Card title={counted(sessions.length, "session")}>
      <div class="session-list">
        <table>
          <thead>
            <tr>
              {heading("name", "Session")}
              {heading("lamp", "Lamp")}
              {heading("active", "Last call", "number minor")}
              {heading("calls", "Calls", "number minor")}
              {heading("context", "Context", "number")}
              {heading("cost", "Cost", "number")}
            </tr>
          </thead>
          <tbody>
            {sorted(sessions).map(({ id, name, report: { status } }) => (
              <tr key={id} class={id === selectedId ? "selected" : ""}>
                <th scope="row">
                  <button
                    type="button"
                    class="link"
                    aria-current={id === selectedId}
                    onClick={() => onSelect(id)}
                  >
                    {name}
                  </button>{" "}
                  <span class="muted minor">
                    {[status.project && lastPart(status.project), agentName(status.agent)]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>
                </th>
                <td>
                  <LampBadge lamp={lampOf({ status })} words={lampOf({ status })} />
                </td>
                <td class="number minor">{moment(status.lastCallAt)}</td>
                <td class="number minor">{status.main.calls}</td>
                <td class="number">{status.L === null ? "–" : tokens(status.L)}</td>
                <td class="number" title={cost(status)}>
                  {shortCost(status)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <details onToggle={(event) => setReplaysAll(event.currentTarget.open)}>
        <summary>What restarting would have saved on all of them</summary>
        {replaysAll && <Policies histories={histories} tuning={sessions[0]?.report.status.advice.tuning} />}
      </details>
    </Card>
  );
}
