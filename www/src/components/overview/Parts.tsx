import type { JSX } from "preact";
import type { Audit, DearResult, Part } from "../../../../pkg/carrycost.js";
import { counted, dollars, tokens } from "../../format";
import { Card } from "../Card";
import { Line } from "./Line";
import { Opening } from "./Opening";
import type { OnOpen } from "./source";

/** Single files and commands are too small a share to draw. */
const ITEM_DEPTH = 2;

function PartRow({ part, above = [] }: { part: Part; above?: string[] }): JSX.Element {
  const { label, note, count, parts } = part;
  const size = count !== null && part.tokens !== null && `${count} × about ${tokens(part.tokens)} tokens`;
  const head = (
    <>
      <span title={part.kind ? part.name : undefined}>
        {label} <small class="muted">{note || size}</small>
      </span>
      {above.length < ITEM_DEPTH && <i class="overview-share" style={{ "--share": part.share }} />}
      <span class="number">{dollars(part.cost)}</span>
    </>
  );
  const path = [...above, part.name];
  if (parts.length === 0) return <div class="overview-part">{head}</div>;
  return (
    <Opening id={`part ${path.join(" ")}`} head={head}>
      {() => parts.map((part) => <PartRow key={part.name} part={part} above={path} />)}
    </Opening>
  );
}

function ResultRow({ result, onOpen }: { result: DearResult; onOpen: OnOpen }): JSX.Element {
  const { label, session, call, carriedOver, rent } = result;
  return (
    <Line
      name={label}
      onChoose={onOpen && (() => onOpen(session))}
      detail={`about ${tokens(result.tokens)} tokens at call ${call}, read again by ${counted(carriedOver, "call")}`}
      figure={dollars(rent)}
    />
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
          <Opening id="results" head={<span>The dearest single results</span>}>
            {() =>
              audit.results.map((result, rank) => <ResultRow key={rank} result={result} onOpen={onOpen} />)
            }
          </Opening>
        )}
      </div>
    </Card>
  );
}
