// A crate's public interface as lines of text, each of which a program may rely on.

import { match, speller, variantOf } from "./spelling.mjs";

/** The compiler's own traits, which no stable program can name. */
const INTERNAL = new Set(["Freeze", "UnsafeUnpin", "StructuralPartialEq"]);

/** Every path to each public item, by the item's id. */
function publicPaths({ index, root }) {
  const paths = new Map();
  function enter(item, path, above) {
    paths.set(item.id, [...(paths.get(item.id) ?? []), path]);
    if (item.inner.module) list(item, path, above);
  }
  function list(parent, path, above) {
    if (above.includes(parent)) return;
    for (const item of (parent.inner.module?.items ?? parent.inner.enum.variants).map((id) => index[id])) {
      const { use } = item.inner;
      const target = use ? index[use.id] : item;
      if (!target)
        throw new Error(`${path} re-exports ${use.source} from another crate, which is not handled yet`);
      if (use?.is_glob) list(target, path, [...above, parent]);
      else enter(target, `${path}::${use?.name ?? item.name}`, [...above, parent]);
    }
  }
  enter(index[root], index[root].name, []);
  return paths;
}

/**
 * The lines for a crate's rustdoc JSON. An item with several paths goes by the one that `released` (earlier
 * lines) declares, so that its lines stay the same when it moves.
 */
export function interfaceOf(crate, released = []) {
  const { index } = crate;
  const declared = new Set(released.map((line) => /^(\S+) is an? /.exec(line)?.[1]));
  const paths = publicPaths(crate);
  const names = new Map();
  for (const [id, all] of paths) names.set(id, all.find((path) => declared.has(path)) ?? all.toSorted()[0]);

  function nameOf(id) {
    // A program can hold a value whose type has no public path, so that is listed too.
    if (!names.has(id) && index[id]?.crate_id === 0) names.set(id, `unnamed::${index[id].name}`);
    // Other crates move their items between releases as well.
    return names.get(id) ?? crate.paths[id].path.at(-1);
  }
  const isOpen = (item) => item.attrs.includes("non_exhaustive");

  /** A struct's or a variant's fields, and whether a literal or a pattern may name them all. */
  function fields(owner, kind, name, spell) {
    const [form, content] = variantOf(kind);
    const ids = content?.fields ?? content ?? [];
    const visible = ids.filter((id) => id !== null).map((id) => index[id]);
    const isWhole = !isOpen(owner) && !content?.has_stripped_fields && visible.length === ids.length;
    const list = visible
      .map((field) => field.name)
      .sort()
      .join(", ");
    const all = content === undefined ? "no fields" : form === "tuple" ? `(${list})` : `{${list}}`;
    return [
      ...visible.map((field) => `${name} has field ${field.name}: ${spell.type(field.inner.struct_field)}`),
      ...(isWhole ? [`${name} has exactly ${all}`] : []),
    ];
  }

  function implementations(ids, name) {
    return ids.flatMap((id) => {
      const { impl } = index[id].inner;
      if (impl.blanket_impl || impl.is_negative) return [];
      const spell = speller(nameOf, speller(nameOf).type(impl.for));
      const members = impl.items.map((id) => index[id]);
      if (!impl.trait) return members.flatMap((member) => linesOf(member, `${name}::${member.name}`, spell));
      if (INTERNAL.has(nameOf(impl.trait.id))) return [];
      const head = `${spell.type(impl.for)} implements${spell.generics(impl.generics)} ${spell.path(impl.trait)}`;
      const types = members.filter((member) => member.inner.assoc_type);
      return [
        head,
        ...types.map(({ name, inner }) => `${head} with ${name} = ${spell.type(inner.assoc_type.type)}`),
      ];
    });
  }

  function linesOf(item, name, spell) {
    const is = (what) => `${name} is a ${what}`;
    const constant = ({ type }) => [is(`constant ${spell.type(type)}`)];
    return match(item.inner, {
      module: () => [is("module")],
      constant,
      assoc_const: constant,
      static: ({ type }) => [is(`static ${spell.type(type)}`)],
      assoc_type: ({ bounds }) => [is(`type${spell.bounded(bounds)}`)],
      type_alias: ({ generics, type }) => [is(`type${spell.generics(generics)} = ${spell.type(type)}`)],
      function: ({ header, generics, sig }) => [
        is(`function${spell.generics(generics)}${spell.signature(sig)}${header.is_async ? ", async" : ""}`),
        ...(header.is_const ? [`${name} is const`] : []),
      ],
      struct: ({ generics, kind, impls }) => [
        is(`struct${spell.generics(generics)}`),
        ...fields(item, kind, name, spell),
        ...implementations(impls, name),
      ],
      variant: ({ kind }) => [is("variant"), ...fields(item, kind, name, spell)],
      enum: ({ generics, variants, has_stripped_variants, impls }) => {
        const own = variants.map((id) => index[id]);
        const isWhole = !isOpen(item) && !has_stripped_variants;
        return [
          `${name} is an enum${spell.generics(generics)}`,
          ...own.flatMap((variant) => linesOf(variant, `${name}::${variant.name}`, spell)),
          // In their order, which casts and comparisons show.
          ...(isWhole ? [`${name} has exactly ${own.map((variant) => variant.name).join(" | ")}`] : []),
          ...implementations(impls, name),
        ];
      },
      trait: ({ generics, bounds, items, is_dyn_compatible, implementations: impls }) => {
        const own = items.map((id) => index[id]);
        const hasDefault = ({ inner }) =>
          inner.function?.has_body || inner.assoc_const?.value || inner.assoc_type?.type;
        const required = own.filter((member) => !hasDefault(member)).map((member) => member.name);
        return [
          is(`trait${spell.generics(generics)}${spell.bounded(bounds)}`),
          `${name} requires exactly {${required.sort().join(", ")}}`,
          ...(is_dyn_compatible ? [`${name} can be dyn`] : []),
          ...own.flatMap((member) => linesOf(member, `${name}::${member.name}`, spell)),
          ...implementations(impls, name),
        ];
      },
    });
  }

  const lines = new Set();
  // Spelling a type can add to `names`, and the loop then reaches that too.
  for (const [id, name] of names) {
    for (const line of linesOf(index[id], name, speller(nameOf, name))) lines.add(line);
    for (const path of paths.get(id) ?? []) if (path !== name) lines.add(`${path} is also ${name}`);
  }
  return [...lines].sort();
}

/** The released lines that `crate` no longer bears out. */
export function broken(released, crate) {
  const present = new Set(interfaceOf(crate, released));
  return released.filter((line) => !present.has(line));
}
