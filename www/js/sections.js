// As much of wasm's binary format as it takes to cut a module in two and join it again. No instruction is read.

export const SECTION = {
  custom: 0, type: 1, import: 2, function: 3, table: 4, memory: 5, global: 6, export: 7, start: 8, element: 9, code: 10,
  data: 11, dataCount: 12,
};

/** @typedef {ArrayLike<number>} Bytes */
/** @typedef {[id: number, contents: Uint8Array][]} Sections */

export class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  number() {
    let [value, weight, byte] = [0, 1, 0x80];
    for (; byte & 0x80; weight *= 0x80) value += ((byte = this.bytes[this.at++]) & 0x7f) * weight;
    return value;
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @type {<Item>(item: (reader: Reader) => Item) => Item[]} */
  list(item) {
    return Array.from({ length: this.number() }, () => item(this));
  }
}

/** @type {(value: number) => number[]} */
export const number = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...number(value >>> 7)]);

/** @param {Bytes[]} parts */
export function concat(parts) {
  const all = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

export const sized = (/** @type {Bytes} */ bytes) => concat([number(bytes.length), bytes]);
export const list = (/** @type {Bytes[]} */ items) => concat([number(items.length), ...items]);

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** @param {Uint8Array} module */
export function read(module) {
  if (HEADER.some((byte, at) => module[at] !== byte)) throw new Error("this file is not WebAssembly");
  const [reader, sections] = [new Reader(module.subarray(HEADER.length)), /** @type {Sections} */ ([])];
  while (!reader.isDone) sections.push([reader.number(), reader.sized()]);
  return sections;
}

/** @param {[id: number, contents: Bytes][]} sections */
export const write = (sections) => concat([HEADER, ...sections.flatMap(([id, contents]) => [[id], sized(contents)])]);

/** @type {(sections: Sections, id: number) => Reader} */
export const section = (sections, id) => new Reader(sections.find((it) => it[0] === id)?.[1] ?? Uint8Array.of(0));

/** @type {(sections: Sections, changes: Record<number, Uint8Array>) => Sections} */
export const changed = (sections, changes) => sections.map(([id, contents]) => [id, changes[id] ?? contents]);

export const bodies = (/** @type {Sections} */ sections) => section(sections, SECTION.code).list((it) => it.sized());

/**
 * The whole module: the rest, with each body that it leaves empty taken from the first part.
 * @type {(first: Uint8Array, rest: Uint8Array) => Uint8Array<ArrayBuffer>}
 */
export function join(first, rest) {
  const [known, sections] = [bodies(read(first)), read(rest)];
  const code = list(bodies(sections).map((body, index) => sized(body.length ? body : known[index])));
  return write(changed(sections, { [SECTION.code]: code }));
}
