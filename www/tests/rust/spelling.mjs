// Writes the types and signatures of rustdoc's JSON as Rust.

/** The JSON writes a variant as `{kind: content}`, or as its name alone. */
export const variantOf = (value) => (typeof value === "string" ? [value] : Object.entries(value)[0]);

/** Applies the handler for the value's variant. One that has none must not pass unseen. */
export function match(value, handlers) {
  const [kind, content] = variantOf(value);
  if (!handlers[kind]) throw new Error(`rustdoc's "${kind}" is not handled yet`);
  return handlers[kind](content);
}

const angled = (parts) => (parts.length > 0 ? `<${parts.join(", ")}>` : "");

/** Spells with `nameOf(id)` for each item that a type names, and with `self` for `Self`. */
export function speller(nameOf, self = "Self") {
  const call = (inputs, output) => `(${inputs.map(type).join(", ")})${output ? ` -> ${type(output)}` : ""}`;
  const argument = (given) => match(given, { type, lifetime: (name) => name, const: ({ expr }) => expr });
  const constraint = ({ name, binding }) =>
    name + match(binding, { equality: (term) => ` = ${argument(term)}`, constraint: bounded });
  const args = (given) =>
    given === null
      ? ""
      : match(given, {
          angle_bracketed: ({ args, constraints }) =>
            angled([...args.map(argument), ...constraints.map(constraint)]),
          parenthesized: ({ inputs, output }) => call(inputs, output),
        });
  const path = (given) => nameOf(given.id) + args(given.args);
  const bound = (given) =>
    match(given, {
      trait_bound: ({ trait, modifier }) => (modifier === "maybe" ? "?" : "") + path(trait),
      outlives: (lifetime) => lifetime,
      use: (captured) => `use${angled(captured.map((one) => variantOf(one)[1]))}`,
    });
  const bounds = (given) => given.map(bound).sort().join(" + ");
  const bounded = (given) => (given.length > 0 ? `: ${bounds(given)}` : "");

  function type(given) {
    return match(given, {
      resolved_path: path,
      primitive: (name) => name,
      generic: (name) => (name === "Self" ? self : name),
      tuple: (types) => call(types),
      slice: (element) => `[${type(element)}]`,
      array: (array) => `[${type(array.type)}; ${array.len}]`,
      borrowed_ref: (to) =>
        `&${to.lifetime ? `${to.lifetime} ` : ""}${to.is_mutable ? "mut " : ""}${type(to.type)}`,
      impl_trait: (given) => `impl ${bounds(given)}`,
      dyn_trait: ({ traits, lifetime }) =>
        `dyn ${[...traits.map(({ trait }) => path(trait)), lifetime].filter(Boolean).join(" + ")}`,
      function_pointer: ({ sig }) => `fn${signature(sig)}`,
      qualified_path: ({ self_type, name }) => `${type(self_type)}::${name}`,
    });
  }

  function signature({ inputs, output }) {
    const text = call(
      inputs.map(([, given]) => given),
      output,
    );
    // A method that loses its `self` keeps its types, but no longer its callers.
    return inputs[0]?.[0] === "self" ? text.replace("(", "(self: ") : text;
  }

  function generics({ params, where_predicates }) {
    const parameter = ({ name, kind }) =>
      match(kind, {
        lifetime: ({ outlives }) => [name, ...outlives].join(": "),
        type: (own) => !own.is_synthetic && name + bounded(own.bounds),
        const: (own) => `const ${name}: ${type(own.type)}`,
      });
    const predicate = (given) =>
      match(given, { bound_predicate: (on) => type(on.type) + bounded(on.bounds) });
    return angled([...params.map(parameter).filter(Boolean), ...where_predicates.map(predicate)]);
  }

  return { type, path, signature, generics, bounded };
}
