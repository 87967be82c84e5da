import type { JSX } from "preact";
import type { Buckets, ResidualBucket } from "../../../pkg/carrycost.js";
import { dollars, tokens } from "../format";
import { BucketTree, type Choosing, SizeCell } from "./BucketTree";
import { Card } from "./Card";
import { StartHandoff } from "./StartHandoff";
import { type SortKeys, useSorting } from "./sorting";

interface Props extends Choosing {
  buckets: Buckets;
  /** What the present ticks come to, repeated here because the curve may be off screen. */
  outcome: string;
}

export function Contents({ buckets, outcome, ...choosing }: Props): JSX.Element {
  return (
    <Card
      title="What the context holds"
      about={`Ticked files are what you would read again after a restart. With the floor of ${tokens(buckets.floor ?? 0)} (system prompt, tools and first request) they make the baseline. Untick what you are done with. Sizes are estimates; rent is what re-reading has cost.`}
    >
      <p class="outcome" aria-live="polite">
        {outcome}
      </p>
      {buckets.files.length > 0 ? (
        <BucketTree files={buckets.files} {...choosing} />
      ) : (
        <p class="muted">No file has been read since the context was last reset.</p>
      )}
      <StartHandoff kept={buckets.files.filter(choosing.isIncluded)} />
      {buckets.residual.length > 0 && <Residual buckets={buckets.residual} />}
    </Card>
  );
}

const KEYS: SortKeys<ResidualBucket, "name" | "tokens" | "rent" | "uses"> = {
  name: (bucket) => bucket.name,
  tokens: (bucket) => bucket.tokens,
  rent: (bucket) => bucket.rent,
  uses: (bucket) => bucket.uses,
};

function Residual({ buckets }: { buckets: ResidualBucket[] }): JSX.Element {
  const { sorted, heading } = useSorting(KEYS, "tokens", ["name"]);
  const largest = Math.max(...buckets.map((bucket) => bucket.tokens));
  return (
    <table class="buckets residual">
      <thead>
        <tr>
          {heading("name", "Shed by a restart")}
          {heading("tokens", "Tokens", "number size")}
          {heading("rent", "Rent paid", "number")}
          {heading("uses", "Results", "number minor")}
        </tr>
      </thead>
      <tbody>
        {sorted(buckets).map((bucket) => (
          <tr key={bucket.name}>
            <th scope="row">{bucket.name}</th>
            <SizeCell count={bucket.tokens} largest={largest} />
            <td class="number">{dollars(bucket.rent)}</td>
            <td class="number minor">{bucket.uses || ""}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
