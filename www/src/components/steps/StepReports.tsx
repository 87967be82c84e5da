import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { checkReport, reportTrend } from "../../../../pkg/carrycost.js";
import { ReuseTrend } from "./ReuseTrend";
import { StepReport } from "./StepReport";

export interface ReportFile {
  name: string;
  text: string;
}

interface Props {
  /** Their names must differ. */
  files: ReportFile[];
  /** More of the files that were opened together may follow. */
  isReading: boolean;
}

/** One step-ledger report, under the trend when there are several runs. */
export function StepReports({ files, isReading }: Props): JSX.Element {
  const trend = useMemo(() => reportTrend(files.map(({ name, text }) => ({ name, text }))), [files]);
  const errors = useMemo(
    () => new Map(files.map(({ name, text }) => [name, checkReport(text).errors.length])),
    [files],
  );
  const [chosen, choose] = useState<string>();
  const known = useRef(new Set<ReportFile>());
  // Of the runs just opened it shows the latest with errors, or else the latest.
  useLayoutEffect(() => {
    if (isReading) return;
    const added = new Set(files.filter((file) => !known.current.has(file)).map(({ name }) => name));
    const runs = trend.runs.map(({ name }) => name).filter((name) => added.has(name));
    known.current = new Set(files);
    if (runs.length > 0) choose(runs.filter((name) => errors.get(name)).at(-1) ?? runs.at(-1));
  }, [files, isReading]);
  const run = trend.runs.find(({ name }) => name === chosen) ?? trend.runs.at(-1);
  const shown = files.find(({ name }) => name === run?.name);
  return (
    <>
      {trend.runs.length > 1 && (
        <ReuseTrend trend={trend} errors={errors} chosen={shown?.name} onChoose={choose} />
      )}
      {shown && <StepReport key={shown.name} {...shown} />}
    </>
  );
}
