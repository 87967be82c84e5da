import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Account, Part } from "../../../pkg/carrycost.js";
import { counted, dollars, percent, tokens } from "../format";
import { Card } from "./Card";

/** The rows that a list shows before it is asked for the rest. */
const FIRST_ROWS = 5;

interface Row {
  name: string;
  about: string;
  cost: number | null;
  /** Set where the row is of one call, counted from 1. */
  call?: number;
}

interface Props {
  account: Account;
  onReplay: (index: number) => void;
}

/** Where the money of the whole session went, through all its compactions. */
export function SessionAccount({ account, onReplay }: Props): JSX.Element {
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
    ({ label, tokens: size, carriedOver, rent, call }): Row => ({
      name: label,
      about: `${tokens(size)} × ${counted(carriedOver, "call")}`,
      cost: rent,
      call,
    }),
  );
  const rent = (
    <p class="about">
      Rent paid over the whole session: <strong data-testid="rent">{dollars(account.rent)}</strong> of{" "}
      {dollars(account.pricedCost)}
    </p>
  );
  return (
    <Card title="Where the money went" action={rent}>
      <div class="shares" aria-hidden="true">
        {parts.map((part) => (
          <span key={part.name} class={`share-${part.name}`} style={{ flexGrow: part.share * 1_000 }} />
        ))}
      </div>
      <div class="account">
        <Parts parts={parts} />
        <Dearest title="Dearest files" rows={files} onReplay={onReplay} />
        <Dearest title="Dearest single results" rows={results} onReplay={onReplay} />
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

function Dearest({ title, rows, onReplay }: { title: string; rows: Row[] } & Pick<Props, "onReplay">) {
  const [isWhole, setWhole] = useState(false);
  if (rows.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} <span class="about">by estimated rent</span>
      </h3>
      <ul class="priced scrolling">
        {rows.slice(0, isWhole ? undefined : FIRST_ROWS).map(({ name, about, cost, call }, place) => (
          <li key={place} title={name}>
            <span class="path">
              <bdi>{name}</bdi>
            </span>
            {call ? (
              <button
                type="button"
                class="about link"
                title={`Replay call ${call}`}
                onClick={() => onReplay(call - 1)}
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
