import type { JSX } from "preact";
import type { Buckets, ResidualBucket, SessionWords } from "../../../pkg/carrycost.js";
import { dollars, tokens } from "../format";
import { BucketTree, SizeCell } from "./BucketTree";
import { Card } from "./Card";
import { premiumOf } from "./Figures";
import { Copying, canKeep, handoffStep } from "./NextStep";
import { type SortKeys, useSorting } from "./sorting";
import type { WhatIf } from "./useWhatIf";
import { Failure } from "./WhatIf";

interface Props {
  buckets: Buckets;
  words: SessionWords;
  whatIf: WhatIf;
  onOpen?: ((path: string) => void) | undefined;
}

export function Contents({ buckets, words, whatIf, onOpen }: Props): JSX.Element {
  const { files, floor, residual } = buckets;
  const { reading, isIncluded, choose } = whatIf;
  const kept = files.filter(isIncluded);
  // Repeated here, because the figures may be off screen.
  const outcome = reading && (
    <p class="about" aria-live="polite">
      Baseline <strong>{tokens(reading.position.B_default)}</strong> · premium{" "}
      <strong>{premiumOf(reading)}</strong>
    </p>
  );
  return (
    <Card
      title="What the context holds now"
      action={outcome}
      about={`Untick what you are done with. The ticked files and the floor of ${tokens(floor ?? 0)} (system prompt, tools and first request) are the baseline. Sizes are estimates, and rent counts since the last reset.`}
    >
      <Failure whatIf={whatIf} />
      <div class="scrolling">
        {files.length > 0 ? (
          <BucketTree files={files} isIncluded={isIncluded} onChoose={choose} onOpen={onOpen} />
        ) : (
          <p class="muted">No file has been read since the context was last reset.</p>
        )}
        {residual.length > 0 && <Residual buckets={residual} />}
      </div>
      {!canKeep(kept) ? (
        <p class="about">That is more than a handoff keeps. Tick fewer files to name them yourself.</p>
      ) : (
        kept.length > 0 && (
          <Copying other={{ ...handoffStep(words, kept), button: "Hand off with the ticked files" }} />
        )
      )}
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
          {heading("rent", "Rent", "number rent")}
          {heading("uses", "Results", "number minor")}
        </tr>
      </thead>
      <tbody>
        {sorted(buckets).map((bucket) => (
          <tr key={bucket.name}>
            <th scope="row">{bucket.name}</th>
            <SizeCell count={bucket.tokens} largest={largest} />
            <td class="number rent">{dollars(bucket.rent)}</td>
            <td class="number minor">{bucket.uses || ""}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
