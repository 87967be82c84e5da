import type { JSX } from "preact";
import type { Receipt } from "../../../pkg/carrycost.js";
import { dollars } from "../format";
import { Card } from "./Card";
import { Meter } from "./Meters";

export function HandoffReceipt({ receipt }: { receipt: Receipt }): JSX.Element {
  const { loadToken, summary, cost, saved } = receipt;
  return (
    <Card title="Handoff receipt" action={<span class="tag">{loadToken}</span>}>
      <p data-testid="receipt">{summary}</p>
      {cost !== null && saved !== null && cost > 0 && (
        <Meter
          name="Paid back"
          figure={`${dollars(saved)} of ${dollars(cost)}`}
          share={saved / cost}
          about="Rent not paid on the old context, against the note and the fresh start. Files that the handoff did not keep count as new work."
        />
      )}
    </Card>
  );
}
