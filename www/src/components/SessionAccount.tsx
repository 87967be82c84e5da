import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Account, DearResult, Part } from "../../../pkg/carrycost.js";
import { counted, dollars, percent, tokens } from "../format";
import { Card } from "./Card";

/** The rows that a list shows before it is asked for the rest. */
const FIRST_ROWS = 5;

interface Row {
  name: string;
  about: string;
  cost: number | null;
  /** Set where the row is of one result. */
  result?: DearResult;
}

interface Props {
  account: Account;
  isFork: boolean;
  /** The user wants to see the call that brought a result, and has pressed `button` for it. */
  onResult: (result: DearResult, button: HTMLElement) => void;
}

/** Where the money of the whole session went, through all its compactions. */
export function SessionAccount({ account, isFork, onResult }: Props): JSX.Element {
  const parts = account.parts.filter((part) => part.cost > 0);
  const carried = parts.find((part) => part.name === "carried")?.parts ?? [];
  const files = (carried.find((group) => group.name === "file")?.parts ?? []).map(
    ({ label, cost, count, kind }): Row => ({
      name: label,
      about: kind && count ? counted(count, "result") : "",
      cost,
    }),
  );
  const results = account.results.map(
    (result): Row => ({
      name: result.label,
      about: `${tokens(result.tokens)} × ${counted(result.carriedOver, "call")}`,
      cost: result.rent,
      result,
    }),
  );
  const rent = (
    <p class="about">
      Rent paid over the whole session: <strong data-testid="rent">{dollars(account.rent)}</strong> of{" "}
      {dollars(account.pricedCost)}
    </p>
  );
  return (
    <Card
      title="Where the money went"
      action={rent}
      about={isFork && "This fork’s own calls only. Its parent paid for those before the fork."}
    >
      <div class="shares" aria-hidden="true">
        {parts.map((part) => (
          <span key={part.name} class={`share-${part.name}`} style={{ flexGrow: part.share * 1_000 }} />
        ))}
      </div>
      <div class="account">
        <Parts parts={parts} />
        <Dearest title="Dearest files" rows={files} onResult={onResult} />
        <Dearest title="Dearest single results" rows={results} onResult={onResult} />
      </div>
    </Card>
  );
}

function Parts({ parts }: { parts: Part[] }): JSX.Element {
  return (
    <section aria-label="By kind">
      <h3>By kind</h3>
      <ul class="priced">
        {parts.map(({ name, label, note, cost, share }) => (
          <li key={name} title={`${percent(share)} of the money`}>
            <span class={`key share-${name}`}>{label}</span>
            <span class="about note">{note}</span>
            <span class="number">{dollars(cost)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Dearest({ title, rows, onResult }: { title: string; rows: Row[] } & Pick<Props, "onResult">) {
  const [isWhole, setWhole] = useState(false);
  if (rows.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} <span class="about">by estimated rent</span>
      </h3>
      <ul class="priced scrolling">
        {rows.slice(0, isWhole ? undefined : FIRST_ROWS).map(({ name, about, cost, result }, place) => (
          <li key={place} title={name}>
            <span class="path">
              <bdi>{name}</bdi>
            </span>
            {result ? (
              <button
                type="button"
                class="about link"
                title={`Replay call ${result.call}`}
                onClick={(event) => onResult(result, event.currentTarget)}
              >
                {about}
              </button>
            ) : (
              <span class="about">{about}</span>
            )}
            <span class="number">{dollars(cost)}</span>
          </li>
        ))}
      </ul>
      {rows.length > FIRST_ROWS && (
        <button type="button" class="link more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Fewer" : "More"}
        </button>
      )}
    </section>
  );
}
