// Reads which module of a Rust crate names which, and finds the circles among them.

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/u;
const TOKEN = new RegExp(`${COMMENT_OR_LITERAL.source}|(\\w+|::|\\S)`, "gu");

const tokensOf = (text) => [...text.matchAll(TOKEN)].map((match) => match[2]).filter(Boolean);

/** Takes one path off the front of `tokens`, or each path of a group, with the name that a `use` gives it. */
function takePaths(tokens, before = []) {
  const first = tokens.shift();
  if (first === "{") {
    const paths = [];
    while (tokens[0] !== "}") {
      paths.push(...takePaths(tokens, before));
      if (tokens[0] === ",") tokens.shift();
    }
    tokens.shift();
    return paths;
  }
  const path = first === "self" && before.length > 0 ? before : [...before, first];
  if (tokens[0] === "::" && tokens[1] !== "<") {
    tokens.shift();
    return takePaths(tokens, path);
  }
  return [{ path, name: tokens[0] === "as" ? tokens.splice(0, 2)[1] : path.at(-1) }];
}

/** A path as the crate's root would spell it. */
function fromRoot([first, ...rest], module) {
  if (first === "crate") return rest;
  if (first === "super") return fromRoot(rest, module.slice(0, -1));
  if (first === "self") return fromRoot(rest, module);
  return first ? [...module, first, ...rest] : module;
}

/** Every `use` in a file, and every other path that starts with `crate` or `super`. */
function pathsIn(file, text) {
  const tokens = tokensOf(text);
  const own = file
    .replace(/(^lib|\/mod)?\.rs$/, "")
    .split("/")
    .filter(Boolean);
  // One entry for each open brace: the name of the module that it opens, if it does.
  const braces = [];
  const found = [];
  let passed = [];
  while (tokens.length > 0) {
    const isUse = passed.at(-1) === "use" && tokens[0] !== "<";
    if (isUse && tokens[0] === "::") tokens.shift();
    if (isUse || (["crate", "super"].includes(tokens[0]) && tokens[1] === "::")) {
      const module = [...own, ...braces.filter(Boolean)];
      for (const { path, name } of takePaths(tokens)) {
        found.push({ file, module, path: fromRoot(path, module), name, isUse });
      }
      passed = [];
      continue;
    }
    const token = tokens.shift();
    if (token === "{") braces.push(passed.at(-2) === "mod" ? passed.at(-1) : "");
    if (token === "}") braces.pop();
    passed = [passed.at(-1), token];
  }
  return found;
}

/** These only give names to what is defined elsewhere, such as the old path of an item that has moved. */
const onlyPassesOn = ({ file }) => file === "lib.rs" || file === "released.rs";
const atRoot = (path) => (path[0] === "released" ? path.slice(1) : path);

/** Each path in `sources` (text by file name), and each further path that it leads to through a `use`. */
function importsOf(sources) {
  const all = Object.entries(sources).flatMap(([file, text]) => pathsIn(file, text));
  const isModule = (path) => ["/mod.rs", ".rs"].some((ending) => path.join("/") + ending in sources);
  const aliases = all
    .filter(({ isUse }) => isUse)
    .map(({ module, name, path }) => ({ known: [...atRoot(module), name], path }));
  const hops = (given, passed) => {
    const path = atRoot(given);
    // Where a module and a re-exported function share a name, the module is taken to be meant.
    const leadsOn = ({ known }) => known.every((part, at) => part === path[at]) && !isModule(known);
    const alias = aliases.find((alias) => !passed.includes(alias) && leadsOn(alias));
    if (!alias) return [path];
    return [path, ...hops([...alias.path, ...path.slice(alias.known.length)], [...passed, alias])];
  };
  return all
    .filter((found) => !onlyPassesOn(found))
    .flatMap((found) => hops(found.path, []).map((path) => ({ ...found, path })));
}

/** The shortest way from `start` over `second` and back, as a list of modules. */
function circleFrom(start, second, edges) {
  const ways = new Map([[second, [start, second]]]);
  for (const [module, way] of ways) {
    if (module === start) return way;
    for (const next of edges.get(module)?.keys() ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
}

/** For each import that closes a circle among the modules directly under `parent`, the shortest such circle. */
function circlesUnder(parent, imports) {
  const childOf = (path) => parent.every((part, at) => part === path[at]) && path[parent.length];
  const edges = new Map();
  for (const { file, module, path } of imports) {
    const [from, to] = [childOf(module), childOf(path)];
    if (!from || !to || from === to) continue;
    if (!edges.has(from)) edges.set(from, new Map());
    edges.get(from).set(to, new Set(edges.get(from).get(to)).add(file));
  }
  const found = new Map();
  for (const start of [...edges.keys()].sort()) {
    for (const second of edges.get(start).keys()) {
      const way = circleFrom(start, second, edges);
      if (!way) continue;
      const members = way.slice(1).map((name) => [...parent, name].join("/"));
      const steps = way
        .slice(1)
        .map((to, at) => `${way[at]} (${[...edges.get(way[at]).get(to)].join(", ")})`);
      const key = members.sort().join();
      if (!found.has(key)) found.set(key, { members, route: [...steps, start].join(" -> ") });
    }
  }
  return [...found.values()];
}

/** The circles among sibling modules, in every folder: the modules in each, and its route with the files. */
export function circles(sources) {
  const imports = importsOf(sources);
  const parents = imports.flatMap(({ module }) => module.map((_, depth) => module.slice(0, depth).join("/")));
  return [...new Set(parents)].flatMap((parent) => circlesUnder(parent.split("/").filter(Boolean), imports));
}
