// How far the overview was scrolled. The browser cannot keep that, since the figures come after the page.

let kept = 0;

export function keepScroll(): void {
  kept = scrollY;
}

/**
 * Scrolls to where the overview was left, and follows the user from there. Returns the way to stop, after which
 * the next page starts at its top.
 */
export function resumeScroll(): () => void {
  scrollTo(0, kept);
  addEventListener("scroll", keepScroll);
  return () => {
    removeEventListener("scroll", keepScroll);
    scrollTo(0, 0);
  };
}
