import type { ComponentChildren } from "preact";
import { ThemeSwitch } from "./ThemeSwitch.tsx";

interface Props {
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** The header and footer around every state of the page. */
export function Shell({ tools, children }: Props) {
  return (
    <div class="page">
      <header class="page-header">
        <span class="page-brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M3 3c1 10 3 15 7 15s8-5 11-10" />
            <circle cx="10" cy="18" r="3" />
          </svg>
          carrycost
        </span>
        <div class="page-tools">{tools}</div>
        <ThemeSwitch />
      </header>
      <main class="page-main">{children}</main>
      <footer class="page-footer muted">
        Money is in US dollars at list price, unless you set other prices. Nothing on this page leaves your
        computer.
      </footer>
    </div>
  );
}
