import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { inspectReport, reportWarnings, type Violation } from "../../../../pkg/carrycost.js";
import { counted, moment } from "../../format";
import { Card } from "../Card";
import { FigureRow } from "../Figures";
import { LampBadge } from "../LampBadge";
import { estimated, estimatedShare } from "./estimates";
import { StepTable } from "./StepTable";

const MOST_FAULTS = 100;

export function StepReport({ name, text }: { name: string; text: string }): JSX.Element | null {
  const report = useMemo(() => inspectReport(text), [text]);
  const warnings = useMemo(() => reportWarnings(text), [text]);
  if (!report) return null;
  const { check, steps, findings } = report;
  const facts = [
    report.result,
    report.status,
    report.startedAt !== null && `started ${moment(report.startedAt)}`,
    name,
  ];
  return (
    <article class="session">
      <div class="verdict">
        <div class="verdict-head">
          <LampBadge
            lamp={check.ok ? "green" : "red"}
            words={check.ok ? "A valid report" : `${counted(check.errors.length, "error")} to mend`}
          />
        </div>
        <h1>Step ledger: {report.testee ?? name}</h1>
        <p class="about">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <FigureRow
        figures={[
          ["Rows", String(check.rows), `${check.unknownRows} unknown, and so left out of the sums`],
          ["Fresh", estimated(check.fresh), "tokens of new material, by estimate"],
          ["Cached", estimated(check.cached), "tokens reused from the session, by estimate"],
          ["Reuse", estimatedShare(check.share), "cached over both; not the provider’s hit rate"],
        ]}
      />
      {!check.ok && <Faults kind="error" faults={check.errors} text={text} />}
      {warnings.length > 0 && <Faults kind="warning" faults={warnings} text={text} />}
      {steps.length > 0 && <StepTable steps={steps} />}
      {findings.length > 0 && (
        <Card title="Findings">
          {findings.map((finding) => (
            <p key={finding.line} class="finding">
              {finding.text}
            </p>
          ))}
        </Card>
      )}
    </article>
  );
}

interface FaultsProps {
  kind: "error" | "warning";
  faults: Violation[];
  text: string;
}

function Faults({ kind, faults, text }: FaultsProps): JSX.Element {
  const lines = useMemo(() => text.split(/\r\n|\n|\r/), [text]);
  const inOrder = [...faults].sort((one, other) => one.line - other.line);
  return (
    <Card
      title={kind === "error" ? "Errors" : "Warnings, which you may leave"}
      about={faults.length > MOST_FAULTS && `These are the first ${MOST_FAULTS}.`}
    >
      {inOrder.slice(0, MOST_FAULTS).map(({ code, line, message }) => (
        <div key={`${code}${line}${message}`} class={`report-fault ${kind}`}>
          <p>
            {line ? <strong>Line {line}: </strong> : null}
            {message} <span class="tag">{code}</span>
          </p>
          {line && lines[line - 1]?.trim() ? <code>{lines[line - 1]?.slice(0, 400)}</code> : null}
        </div>
      ))}
    </Card>
  );
}
