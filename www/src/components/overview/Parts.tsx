import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Audit, DearResult, Part } from "../../../../pkg/carrycost.js";
import { counted, dollars, tokens } from "../../format";
import { Card } from "../Card";

/** Single files and commands are too small a share to draw. */
const ITEM_DEPTH = 2;

/** What is inside is drawn only once it is opened, since a period has hundreds of files. */
function Opening({ head, children }: { head: ComponentChildren; children: () => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="overview-part">{head}</summary>
      {isOpen && <div class="overview-within">{children()}</div>}
    </details>
  );
}

function PartRow({ part, depth = 0 }: { part: Part; depth?: number }): JSX.Element {
  const { label, note, count, parts } = part;
  const size = count !== null && part.tokens !== null && `${count} × about ${tokens(part.tokens)} tokens`;
  const head = (
    <>
      <span title={part.kind ? part.name : undefined}>
        {label} <small class="muted">{note || size}</small>
      </span>
      {depth < ITEM_DEPTH && <i class="overview-share" style={{ "--share": part.share }} />}
      <span class="number">{dollars(part.cost)}</span>
    </>
  );
  if (parts.length === 0) return <div class="overview-part">{head}</div>;
  return (
    <Opening head={head}>
      {() => parts.map((part) => <PartRow key={part.name} part={part} depth={depth + 1} />)}
    </Opening>
  );
}

type OnOpen = ((sessionId: string) => void) | undefined;

function ResultRow({ result, onOpen }: { result: DearResult; onOpen: OnOpen }): JSX.Element {
  const { label, session, call, carriedOver, rent } = result;
  return (
    <div class="overview-part">
      <span>
        <button type="button" class={onOpen && "link"} disabled={!onOpen} onClick={() => onOpen?.(session)}>
          {label}
        </button>{" "}
        <small class="muted">
          about {tokens(result.tokens)} tokens at call {call}, read again by {counted(carriedOver, "call")}
        </small>
      </span>
      <span class="number">{dollars(rent)}</span>
    </div>
  );
}

export function Parts({ audit, onOpen }: { audit: Audit; onOpen: OnOpen }): JSX.Element {
  const paid = audit.parts.filter(({ cost }) => cost > 0).toSorted((one, other) => other.cost - one.cost);
  return (
    <Card title="Where it went">
      <div class="overview-parts">
        {paid.map((part) => (
          <PartRow key={part.name} part={part} />
        ))}
        {audit.results.length > 0 && (
          <Opening head={<span>The dearest single results</span>}>
            {() =>
              audit.results.map((result, rank) => <ResultRow key={rank} result={result} onOpen={onOpen} />)
            }
          </Opening>
        )}
      </div>
    </Card>
  );
}
