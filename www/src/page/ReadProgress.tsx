import type { Progress } from "../sources/types.ts";

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

export function ReadProgress({ progress, onStop }: { progress: Progress | null; onStop: () => void }) {
  return (
    <div class="page-progress">
      <span class="page-progress-name">Reading {progress?.path ?? "files"}</span>
      <span class="muted">
        {progress && `${megabytes(progress.bytesRead)} of ${megabytes(progress.bytesInAll)} MB`}
      </span>
      <button type="button" class="button" onClick={onStop}>
        Stop
      </button>
      <progress aria-label="Reading" value={progress?.bytesRead ?? 0} max={progress?.bytesInAll ?? 1} />
    </div>
  );
}
