import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  children?: ComponentChildren;
}

interface NoticeProps extends Props {
  onDismiss?: (() => void) | undefined;
  /** Nothing is wrong: it only tells. */
  isCalm?: boolean | undefined;
}

/** Trouble, above whatever the page can still show. */
export function Notice({ title, children, onDismiss, isCalm }: NoticeProps) {
  return (
    <div class={isCalm ? "page-notice calm" : "page-notice"} role={isCalm ? "status" : "alert"}>
      <span class="page-notice-mark" aria-hidden="true">
        {isCalm ? "i" : "!"}
      </span>
      <div class="page-notice-text">
        <strong>{title}</strong>
        <div>{children}</div>
      </div>
      {onDismiss && (
        <button type="button" class="button" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </div>
  );
}

/** Stands where a session would. */
export function Placeholder({ title, children }: Props) {
  return (
    <section class="page-placeholder">
      <h1>{title}</h1>
      <p class="muted">{children}</p>
    </section>
  );
}
