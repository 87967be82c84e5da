import { useCallback, useEffect, useState } from "preact/hooks";
import type { FileBucket, Report } from "../../../pkg/carrycost.js";
import { messageOf } from "../sources/types.ts";
import { type Reading, readingOf } from "./reading";

/** Saves a tick. */
export type OnChoose = (paths: string[], included: boolean) => Promise<void>;

/** A report as the user has changed it: files ticked, another price ratio, or an earlier call. */
export interface WhatIf {
  reading: Reading | null;
  isUnsaved: boolean;
  /** Why the last change did not go through. */
  failure: string | null;
  attempt: (change: Promise<void> | undefined) => void;
  isIncluded: (file: FileBucket) => boolean;
  choose: (paths: string[], included: boolean) => void;
  ratio: number | undefined;
  setRatio: (ratio: number | undefined) => void;
  replayed: number | null;
  onReplay: (index: number) => void;
}

export function useWhatIf(report: Report, onChoose: OnChoose | undefined): WhatIf {
  const { history, buckets } = report;
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [ratio, setRatio] = useState<number>();
  const [cursor, setCursor] = useState<number | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const lastCall = history.calls.length - 1;
  const replayed = cursor !== null && cursor < lastCall ? cursor : null;
  const onReplay = useCallback((index: number) => setCursor(index < lastCall ? index : null), [lastCall]);

  // A tick that the report has caught up with must not outlive a later change made elsewhere.
  useEffect(() => {
    const saved = new Map(buckets.files.map((file) => [file.path, file.included]));
    setTicks((now) =>
      Object.fromEntries(Object.entries(now).filter(([path, tick]) => saved.get(path) === !tick)),
    );
  }, [buckets]);

  const attempt = (change: Promise<void> | undefined): void => {
    setFailure(null);
    change?.catch((error: unknown) => setFailure(messageOf(error)));
  };
  const choose = (paths: string[], included: boolean): void => {
    setTicks({ ...ticks, ...Object.fromEntries(paths.map((path) => [path, included])) });
    setCursor(null);
    attempt(
      onChoose?.(paths, included).catch((error: unknown) => {
        setTicks({});
        throw error;
      }),
    );
  };
  const isIncluded = (file: FileBucket): boolean => ticks[file.path] ?? file.included;
  const selection = { files: ticks, ...(ratio === undefined ? {} : { cRatio: ratio }) };
  const isUnsaved =
    ratio !== undefined || (!onChoose && buckets.files.some((file) => isIncluded(file) !== file.included));
  const reading = readingOf(report, selection, replayed);
  return { reading, isUnsaved, failure, attempt, isIncluded, choose, ratio, setRatio, replayed, onReplay };
}
