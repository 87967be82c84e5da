import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { reportTrend } from "../../../../pkg/carrycost.js";
import { ReuseTrend } from "./ReuseTrend";
import { StepReport } from "./StepReport";

export interface ReportFile {
  name: string;
  text: string;
}

/** One step-ledger report, under the trend when there are several. Names must differ. */
export function StepReports({ files }: { files: ReportFile[] }): JSX.Element {
  const trend = useMemo(() => reportTrend(files.map(({ name, text }) => ({ name, text }))), [files]);
  const [chosen, choose] = useState<string>();
  const shown = files.find(({ name }) => name === (chosen ?? trend.runs.at(-1)?.name)) ?? files[0];
  return (
    <>
      {files.length > 1 && <ReuseTrend trend={trend} chosen={shown?.name} onChoose={choose} />}
      {shown && <StepReport key={shown.name} {...shown} />}
    </>
  );
}
