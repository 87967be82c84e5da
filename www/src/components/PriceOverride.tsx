import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ModelPrice, Status } from "../../../pkg/carrycost.js";

const PRICES = [
  ["input", "Input"],
  ["cacheRead", "Cache read"],
  ["cacheWrite5m", "Write, 5 min"],
  ["cacheWrite1h", "Write, 1 hour"],
  ["output", "Output"],
] as const;

interface Props {
  status: Status;
  ratio: number | undefined;
  onRatio: (ratio: number | undefined) => void;
  onPrice?: ((model: string, price: ModelPrice | null) => void) | undefined;
}

export function PriceOverride({ status, ratio, onRatio, onPrice }: Props): JSX.Element {
  const takeRatio = (input: HTMLInputElement): void =>
    onRatio(input.value !== "" && input.validity.valid ? input.valueAsNumber : undefined);
  return (
    <details open={status.cRatioAssumed}>
      <summary>Try other prices{status.cRatioAssumed && ": this model’s are unknown"}</summary>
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

function PriceForm({
  status,
  onPrice,
}: {
  status: Status;
  onPrice: NonNullable<Props["onPrice"]>;
}): JSX.Element {
  const models = [
    ...new Set([...status.main.models, ...status.subagents.models].map((spend) => spend.model)),
  ];
  const [model, setModel] = useState(status.model ?? models[0] ?? "");
  const rates = model === status.model ? status.rates : null;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const given = PRICES.filter(([name]) => form.get(name) !== "");
    onPrice(
      model,
      Object.fromEntries(given.map(([name]) => [name, Number(form.get(name))])) as unknown as ModelPrice,
    );
  };
  return (
    <form class="fields" onSubmit={submit} onReset={() => onPrice(model, null)}>
      <label class="whole">
        Dollars per million tokens for
        <select value={model} onChange={(event) => setModel(event.currentTarget.value)}>
          {models.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {PRICES.map(([name, words]) => (
        <label key={model + name}>
          {words}
          <input
            name={name}
            type="number"
            min={0}
            max={100_000}
            step="any"
            required={!name.startsWith("cacheWrite")}
            defaultValue={rates ? Number(rates[name].toPrecision(8)) : undefined}
          />
        </label>
      ))}
      <button type="submit" class="button primary">
        Apply prices
      </button>
      <button type="reset" class="button">
        Use list prices
      </button>
    </form>
  );
}
