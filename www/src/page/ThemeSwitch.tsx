import { useState } from "preact/hooks";

const THEMES = { auto: "Auto", light: "Light", dark: "Dark" } as const;
const STORAGE_KEY = "carrycost.theme.v1";

type Theme = keyof typeof THEMES;

export function savedTheme(): Theme {
  try {
    const saved = localStorage.getItem(STORAGE_KEY);
    return saved === "light" || saved === "dark" ? saved : "auto";
  } catch {
    return "auto";
  }
}

export function applyTheme(theme: Theme): void {
  document.documentElement.style.colorScheme = theme === "auto" ? "light dark" : theme;
}

export function ThemeSwitch() {
  const [chosen, setChosen] = useState(savedTheme);
  const choose = (theme: Theme): void => {
    setChosen(theme);
    applyTheme(theme);
    try {
      localStorage.setItem(STORAGE_KEY, theme);
    } catch {
      // Where storage is blocked, the choice lasts as long as the page.
    }
  };
  return (
    <fieldset class="page-theme">
      <legend class="visually-hidden">Theme</legend>
      {(Object.keys(THEMES) as Theme[]).map((theme) => (
        <label key={theme}>
          <input type="radio" name="theme" checked={theme === chosen} onChange={() => choose(theme)} />
          {THEMES[theme]}
        </label>
      ))}
    </fieldset>
  );
}
