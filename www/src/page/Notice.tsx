import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  children?: ComponentChildren;
}

/** Trouble, above whatever the page can still show. */
export function Notice({ title, children, onDismiss }: Props & { onDismiss?: () => void }) {
  return (
    <div class="page-notice" role="alert">
      <span class="page-notice-mark" aria-hidden="true">
        !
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
