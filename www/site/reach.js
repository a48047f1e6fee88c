// Finds the functions of a wasm module that some of its code could call.
import { bodies, Reader, SECTION, section } from "../js/sections.js";

/** `call`, `return_call` and `ref.func`, each of which is followed by a function's index. */
const NAMING = [0x10, 0x12, 0xd2];
const [FUNCTION, END] = [0, 0x0b];

/**
 * The functions that the host or a table can call.
 * @param {import("../js/sections.js").Sections} sections
 */
function entrances(sections) {
  const exports = section(sections, SECTION.export).list((it) => [it.sized(), it.number(), it.number()]);
  const tabled = section(sections, SECTION.element).list((it) => {
    const [flags, , , end] = [it.number(), it.number(), it.number(), it.number()];
    if (flags !== 0 || end !== END) throw new Error("this module cannot be split unless it fills its first table plainly");
    return it.list(() => it.number());
  });
  const exported = exports.flatMap(([, kind, index]) => (kind === FUNCTION ? [Number(index)] : []));
  return [section(sections, SECTION.start).number(), ...exported, ...tabled.flat()];
}

/**
 * Any byte that looks like a call counts as one, so this finds too many functions, and never too few.
 * @param {Uint8Array} body
 */
function named(body) {
  return [...body.keys()].filter((at) => NAMING.includes(body[at])).map((at) => new Reader(body.subarray(at + 1)).number());
}

/**
 * For each function that a module defines, whether a call could come to it by way of those that are `open` alone.
 * @type {(sections: import("../js/sections.js").Sections, imported: number, open: boolean[]) => boolean[]}
 */
export function reached(sections, imported, open) {
  const [code, found] = [bodies(sections), new Set(entrances(sections))];
  for (const index of found) {
    if (open[index - imported]) named(code[index - imported]).forEach((next) => found.add(next));
  }
  return code.map((_, index) => found.has(imported + index));
}
