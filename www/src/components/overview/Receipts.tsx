import type { JSX } from "preact";
import type { AutopilotAccount, OverviewSession } from "../../../../pkg/carrycost.js";
import { dollars, moment, tokens } from "../../format";
import { Card } from "../Card";

interface Props {
  account: AutopilotAccount;
  sessions: OverviewSession[];
}

export function Receipts({ account: { summary, levers, receipts }, sessions }: Props): JSX.Element {
  const names = new Map(sessions.map(({ id, name }) => [id, name]));
  return (
    <Card title="The autopilot">
      <p data-testid="autopilot">{summary}</p>
      <div class="overview-parts">
        {levers.map(({ lever, name, words, net }) => (
          <Line key={lever} name={name} detail={words} net={net} />
        ))}
      </div>
      <p class="about">
        Estimates, against the same work without the autopilot. A restart starts as a loss, and earns it back
        call by call.
      </p>
      {receipts.length > 0 && (
        <details>
          <summary>Each restart</summary>
          <div class="overview-parts">
            {receipts.map(({ lever, at, session, before, after, net }) => (
              <Line
                key={`${at} ${before}`}
                name={names.get(session)}
                detail={`${moment(at)}, ${lever === "logs" ? "a log" : "a summary"}, ${tokens(before)} to ${tokens(after)}`}
                net={net}
              />
            ))}
          </div>
        </details>
      )}
    </Card>
  );
}

function Line(props: { name: string | undefined; detail: string; net: number | null }): JSX.Element {
  return (
    <div class="overview-part">
      <span>
        {props.name} <small class="muted">{props.detail}</small>
      </span>
      <span class="number">{dollars(props.net)}</span>
    </div>
  );
}
