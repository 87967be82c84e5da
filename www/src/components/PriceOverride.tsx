import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ModelPrice, Status } from "../../../pkg/carrycost.js";
import { FailedChange, useAttempts } from "./Failure";

const PRICES = [
  ["input", "Input"],
  ["cacheRead", "Cache read"],
  ["cacheWrite5m", "Write, 5 min"],
  ["cacheWrite1h", "Write, 1 hour"],
  ["output", "Output"],
] as const;

/** Sets a model's price. Null gives it its usual one back. */
export type OnPrice = (model: string, price: ModelPrice | null) => Promise<void>;

interface Props {
  status: Status;
  ratio: number | undefined;
  onRatio: (ratio: number | undefined) => void;
  onPrice?: OnPrice | undefined;
}

export function PriceOverride({ status, ratio, onRatio, onPrice }: Props): JSX.Element {
  const isUnpriced = status.cRatioAssumed && status.rates === null;
  const takeRatio = (input: HTMLInputElement): void =>
    onRatio(input.value !== "" && input.validity.valid ? input.valueAsNumber : undefined);
  return (
    <details open={isUnpriced}>
      <summary>Try other prices{isUnpriced && ": this model’s are unknown"}</summary>
      <div class="fields">
        <label>
          Price ratio
          <input
            type="number"
            min={0.01}
            max={100_000}
            step="any"
            placeholder={String(status.cRatio ?? "")}
            defaultValue={ratio}
            onInput={(event) => takeRatio(event.currentTarget)}
          />
        </label>
        <p class="about">
          How many cache reads one cache write costs{status.cRatioAssumed && " (assumed here)"}. A higher
          ratio makes restarts dearer and moves the sweet spot out.
        </p>
      </div>
      {onPrice && <PriceForm status={status} onPrice={onPrice} />}
    </details>
  );
}

function PriceForm({ status, onPrice }: { status: Status; onPrice: OnPrice }): JSX.Element {
  const spends = [...status.main.models, ...status.subagents.models];
  const models = [...new Set(spends.map((spend) => spend.model))];
  const [model, setModel] = useState(status.model ?? models[0] ?? "");
  const [isUnchanged, setUnchanged] = useState(false);
  const { failure, attempt } = useAttempts();
  const { price, isOwnPrice } = spends.find((spend) => spend.model === model) ?? {};
  const shown = (name: (typeof PRICES)[number][0]): number | undefined =>
    price ? Number(price[name].toPrecision(8)) : undefined;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const given = PRICES.filter(([name]) => form.get(name) !== "").map(
      ([name]) => [name, Number(form.get(name))] as const,
    );
    // An own price is flat, so even the list's figures would drop its rates for a long context.
    const isSame = given.length === PRICES.length && given.every(([name, value]) => value === shown(name));
    setUnchanged(isSame);
    if (!isSame) attempt(onPrice(model, Object.fromEntries(given) as unknown as ModelPrice));
  };
  const reset = (): void => {
    setUnchanged(false);
    attempt(isOwnPrice ? onPrice(model, null) : undefined);
  };
  return (
    <form class="fields" onSubmit={submit} onReset={reset}>
      <label class="whole">
        Dollars per million tokens for
        <select value={model} onChange={(event) => setModel(event.currentTarget.value)}>
          {models.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {PRICES.map(([name, words]) => (
        <label key={`${model} ${name} ${shown(name)}`}>
          {words}
          <input
            name={name}
            type="number"
            min={0}
            max={100_000}
            step="any"
            required={!name.startsWith("cacheWrite")}
            defaultValue={shown(name)}
          />
        </label>
      ))}
      <button type="submit" class="button primary">
        Apply prices
      </button>
      <button type="reset" class="button">
        Reset
      </button>
      <p class="about whole" aria-live="polite">
        {isUnchanged && <strong>These are the prices in use, so nothing has changed. </strong>}
        This is a trial, and is never stored; to keep a price, put it in the settings. It holds for every call
        to the model, with no surcharge for a long context.
      </p>
      <FailedChange cause={failure} />
    </form>
  );
}
