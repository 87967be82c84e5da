import type { JSX } from "preact";
import type { AutopilotAccount, OverviewSession } from "../../../../pkg/carrycost.js";
import { dollars, moment, tokens } from "../../format";
import { Card } from "../Card";

interface Props {
  account: AutopilotAccount;
  sessions: OverviewSession[];
}

export function Receipts({ account: { summary, receipts }, sessions }: Props): JSX.Element {
  const names = new Map(sessions.map(({ id, name }) => [id, name]));
  return (
    <Card title="The autopilot">
      <p data-testid="autopilot">{summary}</p>
      <details>
        <summary>Each compaction</summary>
        <p class="about">
          Estimates, against carrying the context on. A compaction starts as a loss, and earns it back call by
          call.
        </p>
        <div class="overview-parts">
          {receipts.map(({ at, session, before, after, net }) => (
            <div key={`${at} ${before}`} class="overview-part">
              <span>
                {names.get(session)}{" "}
                <small class="muted">
                  {moment(at)}, {tokens(before)} to {tokens(after)}
                </small>
              </span>
              <span class="number">{dollars(net)}</span>
            </div>
          ))}
        </div>
      </details>
    </Card>
  );
}
