// The editor reads markup in places that look like text.

/** For a notification, where `[a](command:b)` would be a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** For a list's label, where `$(a)` would be an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
