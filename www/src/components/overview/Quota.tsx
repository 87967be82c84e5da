import type { JSX } from "preact";
import type { QuotaLine } from "../../../../pkg/carrycost.js";
import { Card } from "../Card";

export function Quota({ lines }: { lines: QuotaLine[] }): JSX.Element {
  return (
    <Card title="Quota">
      {lines.map(({ headline, outlook, usedPercent }) => (
        <div key={headline} class="overview-quota">
          <p>{headline}</p>
          <meter aria-label={headline} value={usedPercent} max={100} />
          <p class="about">{outlook}</p>
        </div>
      ))}
    </Card>
  );
}
