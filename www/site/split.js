// Cuts a wasm module into a first part, which runs by itself, and the rest. www/js/program.ts joins them.
//
// Both keep every function's index, so no instruction changes. In the first part an absent function is a stub, which
// has the rest fetched and then calls the real one through a table. The rest is the whole module without its data and
// without the bodies that the first part has; it imports that part's memory, tables and globals. A function that only
// the rest can call needs no stub.
import { bodies, changed, concat, list, number, read, Reader, SECTION, section, sized, write } from "../js/sections.js";
import { reached } from "./reach.js";

/** @typedef {import("../js/sections.js").Sections} Sections */

const KIND = { function: 0, table: 1, memory: 2, global: 3 };
const OP = { if: 0x04, end: 0x0b, callIndirect: 0x11, localGet: 0x20, globalGet: 0x23, store8: 0x3a, const: 0x41 };
const [I32, FUNCREF, NO_RESULT, FUNCTION_TYPE] = [0x7f, 0x70, 0x40, 0x60];
/** A body with no locals, which traps. */
const UNREACHABLE = [0, 0, OP.end];

const name = (/** @type {string} */ text) => sized(new TextEncoder().encode(text));

/** `i32.const`, whose operand is signed. */
function constant(/** @type {number} */ value) {
  const digits = number(value);
  const last = digits.length - 1;
  return [OP.const, ...(digits[last] & 0x40 ? [...digits.with(last, digits[last] | 0x80), 0] : digits)];
}

/** @type {(reader: Reader, skip: () => unknown) => Uint8Array} */
function span(reader, skip) {
  const from = reader.at;
  skip();
  return reader.bytes.subarray(from, reader.at);
}

/** @type {(sections: Sections, id: number, items: ArrayLike<number>[]) => Uint8Array} */
function extended(sections, id, items) {
  const reader = section(sections, id);
  return concat([number(reader.number() + items.length), reader.bytes.subarray(reader.at), ...items]);
}

/** @type {(holds: boolean, what: string) => void} */
function assume(holds, what) {
  if (!holds) throw new Error(`this module cannot be split unless ${what}`);
}

/** @param {Sections} sections */
function outline(sections) {
  const limits = (/** @type {Reader} */ it) => [it.number() & 1 && it.number(), it.number()];
  const imports = section(sections, SECTION.import).list((it) => [it.sized(), it.sized(), it.number(), it.number()]);
  assume(imports.every((it) => it[2] === KIND.function), "it imports only functions");
  const parameters = section(sections, SECTION.type).list((it) => {
    assume(it.number() === FUNCTION_TYPE, "its types are those of functions");
    return [it.sized(), it.sized()][0].length;
  });
  const globals = section(sections, SECTION.global).list((it) => {
    const type = span(it, () => [it.number(), it.number()]);
    assume([it.number(), it.number(), it.number()][2] === OP.end, "its globals start as whole numbers");
    return type;
  });
  const tables = section(sections, SECTION.table).list((it) => span(it, () => [it.number(), limits(it)]));
  const memories = section(sections, SECTION.memory).list((it) => span(it, () => limits(it)));
  const types = section(sections, SECTION.function).list((it) => it.number());
  return { imported: imports.length, parameters, globals, tables, memories, types };
}

/**
 * The name and size of each function that the module defines.
 * @param {Uint8Array} module
 */
export function functions(module) {
  const [sections, names, decoder] = [read(module), new Map(), new TextDecoder()];
  for (const reader of sections.filter(([id]) => id === SECTION.custom).map(([, contents]) => new Reader(contents))) {
    if (decoder.decode(reader.sized()) !== "name") continue;
    while (!reader.isDone) {
      const [isOfFunctions, part] = [reader.number() === 1, new Reader(reader.sized())];
      if (isOfFunctions) part.list((it) => names.set(it.number(), decoder.decode(it.sized())));
    }
  }
  const { imported } = outline(sections);
  return bodies(sections).map(({ length }, index) => ({ name: String(names.get(imported + index)), size: length }));
}

/**
 * The module with each function setting the byte of memory at its own index. That is the far end of Rust's stack.
 * @param {Uint8Array} module
 */
export function marking(module) {
  const sections = read(module);
  const code = bodies(sections).map((body, index) => {
    const reader = new Reader(body);
    const locals = span(reader, () => reader.list((it) => [it.number(), it.number()]));
    return sized(concat([locals, constant(index), constant(1), [OP.store8, 0, 0], body.subarray(reader.at)]));
  });
  return write(changed(sections, { [SECTION.code]: list(code) }));
}

/**
 * @param {Uint8Array} module
 * @param {boolean[]} isWanted For each function that it defines, whether the first part should have it.
 */
export function split(module, isWanted) {
  const sections = read(module).filter(([id]) => id !== SECTION.custom);
  const { imported, parameters, globals, tables, memories, types } = outline(sections);
  const code = bodies(sections);
  const isReached = reached(sections, imported, isWanted);
  const isFirst = isWanted.map((wanted, index) => wanted && isReached[index]);
  const absent = code.map((_, index) => index).filter((index) => isReached[index] && !isFirst[index]);

  // Slot 0 of the added table fetches the rest, which fills the other slots. The added global says that it is to come.
  const [table, awaited, fetching] = [tables.length, globals.length, parameters.length].map(number);
  const addedTable = concat([[FUNCREF, 0], number(absent.length + 1)]);
  const fetchRest = [OP.globalGet, ...awaited, OP.if, NO_RESULT, ...constant(0), OP.callIndirect, ...fetching, ...table];
  const stubs = new Map(absent.map((index, slot) => {
    const given = Array.from({ length: parameters[types[index]] }, (_, at) => [OP.localGet, ...number(at)]).flat();
    const call = [...given, ...constant(slot + 1), OP.callIndirect, ...number(types[index]), ...table];
    return [index, [0, ...fetchRest, OP.end, ...call, OP.end]];
  }));

  const shared = [
    ...tables.map((type, index) => ({ kind: KIND.table, index, type, as: `table${index}` })),
    { kind: KIND.table, index: tables.length, type: addedTable, as: "slots" },
    ...memories.map((type, index) => ({ kind: KIND.memory, index, type, as: `memory${index}` })),
    ...globals.map((type, index) => ({ kind: KIND.global, index, type, as: `global${index}` })),
  ];
  const exports = [...shared, { kind: KIND.global, index: globals.length, as: "awaited" }]
    .map((it) => concat([name(it.as), [it.kind], number(it.index)]));
  const first = changed(sections, {
    [SECTION.type]: extended(sections, SECTION.type, [[FUNCTION_TYPE, 0, 0]]),
    [SECTION.table]: extended(sections, SECTION.table, [addedTable]),
    [SECTION.global]: extended(sections, SECTION.global, [[I32, 1, ...constant(1), OP.end]]),
    [SECTION.export]: extended(sections, SECTION.export, exports),
    [SECTION.code]: list(code.map((body, index) => sized(isFirst[index] ? body : (stubs.get(index) ?? UNREACHABLE)))),
  });

  const imports = shared.map((it) => concat([name("first"), name(it.as), [it.kind], it.type]));
  const slots = concat([[2], table, constant(1), [OP.end, 0], list(absent.map((index) => number(imported + index)))]);
  const own = [SECTION.type, SECTION.import, SECTION.function, SECTION.element, SECTION.code];
  const rest = changed(sections.filter(([id]) => own.includes(id)), {
    [SECTION.import]: extended(sections, SECTION.import, imports),
    [SECTION.element]: extended(sections, SECTION.element, [slots]),
    [SECTION.code]: list(code.map((body, index) => sized(isFirst[index] ? [] : body))),
  });
  return { first: write(first), rest: write(rest) };
}
