import type { JSX } from "preact";
import type { Audit, Finding } from "../../../../pkg/carrycost.js";
import { dollars } from "../../format";
import { Card } from "../Card";
import { Opening } from "./Opening";
import { Sentence } from "./Sentence";

interface Props {
  audit: Audit;
  aboutCommands: string | undefined;
}

export function Changes({ audit: { findings, applied, words }, aboutCommands }: Props): JSX.Element {
  const changes = findings.filter(({ isOptIn }) => !isOptIn);
  const optIns = findings.filter(({ isOptIn }) => isOptIn);
  const about =
    changes.length > 0
      ? "Each amount is what that change would have saved, on top of those in force."
      : words.verdict;
  return (
    <Card title="What to change" about={about}>
      <Rows findings={changes} opensFirst={true} />
      {findings.some(({ canApply }) => canApply) && (
        <p class="about">
          <code>carrycost audit apply</code> makes those that are settings, and asks first.
        </p>
      )}
      {optIns.length > 0 && (
        <>
          <p class="about">Only if you can do without it. These are not in the total.</p>
          <Rows findings={optIns} opensFirst={false} />
        </>
      )}
      {aboutCommands && findings.length > 0 && <p class="about">{aboutCommands}</p>}
      {applied.map(({ id, agent, summary }) => (
        <p key={`${id} ${agent}`} class="about">
          <Sentence text={summary} />
        </p>
      ))}
    </Card>
  );
}

function Rows({ findings, opensFirst }: { findings: Finding[]; opensFirst: boolean }): JSX.Element {
  return (
    <div class="overview-parts">
      {findings.map(({ id, title, saving, action, evidence, givesUp }, rank) => (
        // A redacted report gives all that could be turned off the same id.
        <Opening
          key={`${id} ${rank}`}
          id={`change ${id} ${rank}`}
          startsOpen={opensFirst && rank === 0}
          head={
            <>
              <span>{title}</span>
              <span class="number overview-saving">{dollars(saving)}</span>
            </>
          }
        >
          {() => (
            <div class="overview-change">
              <p>
                <Sentence text={action} />
              </p>
              <p class="about">
                <Sentence text={`${evidence} ${givesUp}`} />
              </p>
            </div>
          )}
        </Opening>
      ))}
    </div>
  );
}
