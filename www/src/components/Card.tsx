import type { ComponentChildren, JSX } from "preact";

interface Props {
  title: string;
  /** What the card shows, for someone who has never seen it. */
  about?: ComponentChildren;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, about, action, children }: Props): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {action}
      </div>
      {about && <p class="about">{about}</p>}
      {children}
    </section>
  );
}
