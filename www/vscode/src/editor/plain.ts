// The editor reads markup in places that look like text.

/** For a notification, where `[a](command:b)` would be a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** For a list's label, where `$(a)` would be an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** At most `most` characters, for a place that would cut off what follows. */
export function shortened(text: string, most: number): string {
  const letters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return letters.length <= most
    ? text
    : `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`;
}
