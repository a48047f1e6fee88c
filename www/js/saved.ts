// Saved work, in IndexedDB. The page's side of this is www/src/saved.rs.
//
// IndexedDB cannot finish a write once its page has gone, and local storage can. So a page that is being left puts
// what it has yet to write in local storage, and the next page moves that into the database. Release 0.1.0 kept all
// saved work there in the same form, so its work is moved in the same way.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** What the list of saved work shows, and what is needed to tell whether two tabs have edited one entry. */
interface Summary {
  key: string;
  title: string;
  about?: string;
  time: number;
  writer?: string;
  opened_version?: number;
  unsaved?: boolean;
}

/** A summary with the scenario's text and whatever else the page keeps with it. */
type Entry = Summary & Record<string, unknown>;

/** Summaries are stored apart, so that listing them reads no large text. */
interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  entries: { key: string; value: Entry };
}

const KEY_PREFIX = "placeground.scenario.";
const TAB_KEY = "placeground.tab";

export class SavedWork {
  #database?: Promise<IDBPDatabase<Schema>>;
  /** Entries that are on their way to the database, or that it refused. */
  readonly #waiting = new Map<string, Entry>();
  /** Operations run one after another, so each sees the writes that were asked for before it. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor() {
    for (const entry of leftBehind()) void this.put(entry);
  }

  /** Gives the key that the entry was stored under, or nothing if it was refused. */
  put(entry: Entry): Promise<string | undefined> {
    this.#waiting.set(entry.key, entry);
    return this.#inTurn(() => this.#write(entry));
  }

  get(key: string): Promise<Entry | undefined> {
    return this.#inTurn(async () => {
      const refused = this.#waiting.get(key);
      return refused ? { ...refused, unsaved: true } : this.#use((database) => database.get("entries", key));
    });
  }

  /** The summaries, newest first. */
  list(): Promise<Summary[]> {
    return this.#inTurn(async () => {
      const stored = (await this.#use((database) => database.getAll("summaries"))) ?? [];
      const refused = [...this.#waiting.values()].map((entry) => ({ ...summarize(entry), unsaved: true }));
      return [...refused, ...stored.filter(({ key }) => !this.#waiting.has(key))].sort((a, b) => b.time - a.time);
    });
  }

  /** Deletes an entry, and offers the room to those that were refused. */
  delete(key: string): Promise<void> {
    return this.#inTurn(async () => {
      this.#waiting.delete(key);
      withStorage(() => localStorage.removeItem(key));
      await this.#use((database) => {
        const transaction = database.transaction(["summaries", "entries"], "readwrite");
        const deletions = [transaction.objectStore("summaries").delete(key), transaction.objectStore("entries").delete(key)];
        return Promise.all([...deletions, transaction.done]);
      });
      for (const entry of [...this.#waiting.values()]) await this.#write(entry);
    });
  }

  /** Puts what the database does not have yet in local storage, and says whether all of it found room. */
  leave(): boolean {
    const isKept = (entry: Entry) =>
      withStorage(() => {
        localStorage.setItem(entry.key, JSON.stringify(entry));
        return true;
      });
    return [...this.#waiting.values()].map(isKept).every(Boolean);
  }

  #inTurn<T>(operation: () => Promise<T>): Promise<T> {
    const outcome = this.#queue.then(operation);
    this.#queue = outcome;
    return outcome;
  }

  async #write(entry: Entry): Promise<string | undefined> {
    const key = await this.#use((database) => write(database, entry));
    if (key === undefined) return;
    if (this.#waiting.get(entry.key) === entry) this.#waiting.delete(entry.key);
    withStorage(() => {
      const left = parse(localStorage.getItem(entry.key));
      if (left && left.writer === entry.writer && left.time <= entry.time) localStorage.removeItem(entry.key);
    });
    return key;
  }

  /** Gives nothing if the database is full, switched off or closed. The next operation then opens it afresh. */
  async #use<T>(operation: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
    let database: IDBPDatabase<Schema> | undefined;
    try {
      database = await (this.#database ??= this.#open());
      return await operation(database);
    } catch {
      database?.close();
      this.#database = undefined;
    }
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    const letGo = () => {
      void this.#database?.then((database) => database.close());
      this.#database = undefined;
    };
    return openDB<Schema>("placeground", 1, {
      upgrade(database) {
        database.createObjectStore("summaries", { keyPath: "key" });
        database.createObjectStore("entries", { keyPath: "key" });
      },
      blocking: letGo,
      terminated: letGo,
    });
  }
}

/** Stores an entry and gives its key. If another tab has changed it meanwhile, it gets a new key, and both are kept. */
async function write(database: IDBPDatabase<Schema>, entry: Entry): Promise<string> {
  const transaction = database.transaction(["summaries", "entries"], "readwrite");
  const summaries = transaction.objectStore("summaries");
  async function place(key: string): Promise<string> {
    const stored = await summaries.get(key);
    if (stored && descendsFrom(stored, entry)) return key;
    if (stored && !descendsFrom(entry, stored)) return place(`${key}+`);
    const placed = { ...entry, key, unsaved: false };
    await Promise.all([summaries.put(summarize(placed)), transaction.objectStore("entries").put(placed)]);
    return key;
  }
  const [key] = await Promise.all([place(entry.key), transaction.done]);
  return key;
}

/** Whether one version of an entry is the other, or was made by editing it. */
function descendsFrom(later: Summary, earlier: Summary): boolean {
  return later.writer === earlier.writer ? later.time >= earlier.time : later.opened_version === earlier.time;
}

function summarize({ key, title, about = "", time, writer, opened_version }: Entry): Summary {
  return { key, title, about, time, writer, opened_version };
}

/** The entries in local storage, and the one that release 0.1.0 kept with the tab when local storage was full. */
function leftBehind(): Entry[] {
  const keys = withStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) ?? [];
  const entries = keys.map((key) => parse(localStorage.getItem(key)));
  const inTab = parse(withStorage(() => sessionStorage.getItem(TAB_KEY)));
  if (typeof inTab?.refused === "number") entries.push({ ...inTab, time: inTab.refused, refused: null });
  return entries.filter((entry) => entry !== undefined);
}

/** Gives nothing for a text that is no entry, which is then left where it is. */
function parse(text: string | null | undefined): Entry | undefined {
  try {
    const entry = JSON.parse(text ?? "");
    return typeof entry.key === "string" ? { writer: "", ...entry } : undefined;
  } catch {
    return undefined;
  }
}

/** Local storage and session storage throw when they are full or switched off. */
function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
