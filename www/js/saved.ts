// Stores saved work in IndexedDB. The page's side of this is www/src/saved.rs.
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
type SavedScenario = Summary & Record<string, unknown>;

/** Summaries are stored apart, so that listing them reads no large text. */
interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  entries: { key: string; value: SavedScenario };
}

const KEY_PREFIX = "placeground.scenario.";
const TAB_KEY = "placeground.tab";

export class SavedWork {
  #database?: Promise<IDBPDatabase<Schema>>;
  /** Entries that are on their way to the database, or that it refused. */
  readonly #waiting = new Map<string, SavedScenario>();
  /** Operations run one after another, so each sees the writes that were asked for before it. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor() {
    for (const entry of entriesInWebStorage()) void this.put(entry);
  }

  /** Stores an entry. Returns the key that it was stored under, or nothing if it was refused. */
  put(entry: SavedScenario): Promise<string | undefined> {
    this.#waiting.set(entry.key, entry);
    return this.#enqueue(() => this.#write(entry));
  }

  get(key: string): Promise<SavedScenario | undefined> {
    return this.#enqueue(async () => {
      const refused = this.#waiting.get(key);
      if (refused) return { ...refused, unsaved: true };
      return this.#withDatabase((database) => database.get("entries", key));
    });
  }

  /** Returns the summaries, newest first. */
  list(): Promise<Summary[]> {
    return this.#enqueue(async () => {
      const stored = (await this.#withDatabase((database) => database.getAll("summaries"))) ?? [];
      const refused = [...this.#waiting.values()].map((entry) => ({ ...summarize(entry), unsaved: true }));
      const upToDate = stored.filter(({ key }) => !this.#waiting.has(key));
      return [...refused, ...upToDate].sort((first, second) => second.time - first.time);
    });
  }

  /** Deletes an entry, and then tries again to store those that were refused for lack of room. */
  delete(key: string): Promise<void> {
    return this.#enqueue(async () => {
      this.#waiting.delete(key);
      withStorage(() => localStorage.removeItem(key));
      await this.#withDatabase((database) => {
        const transaction = database.transaction(["summaries", "entries"], "readwrite");
        const summaryDeleted = transaction.objectStore("summaries").delete(key);
        const entryDeleted = transaction.objectStore("entries").delete(key);
        return Promise.all([summaryDeleted, entryDeleted, transaction.done]);
      });
      for (const entry of [...this.#waiting.values()]) await this.#write(entry);
    });
  }

  /** Puts what the database does not have yet in local storage, and says whether all of it found room. */
  leave(): boolean {
    let allFit = true;
    for (const entry of this.#waiting.values()) {
      try {
        localStorage.setItem(entry.key, JSON.stringify(entry));
      } catch {
        allFit = false;
      }
    }
    return allFit;
  }

  #enqueue<T>(operation: () => Promise<T>): Promise<T> {
    const outcome = this.#queue.then(operation);
    this.#queue = outcome;
    return outcome;
  }

  async #write(entry: SavedScenario): Promise<string | undefined> {
    const key = await this.#withDatabase((database) => write(database, entry));
    if (key === undefined) return;
    if (this.#waiting.get(entry.key) === entry) this.#waiting.delete(entry.key);
    withStorage(() => {
      // The copy that was left in local storage is no longer needed, unless it is newer or another tab's.
      const copy = parse(localStorage.getItem(entry.key));
      if (copy && copy.writer === entry.writer && copy.time <= entry.time) localStorage.removeItem(entry.key);
    });
    return key;
  }

  /** Returns nothing if the database is full, switched off or closed. The next operation then opens it afresh. */
  async #withDatabase<T>(operation: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T | undefined> {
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
    const close = () => {
      void this.#database?.then((database) => database.close());
      this.#database = undefined;
    };
    return openDB<Schema>("placeground", 1, {
      upgrade(database) {
        database.createObjectStore("summaries", { keyPath: "key" });
        database.createObjectStore("entries", { keyPath: "key" });
      },
      blocking: close,
      terminated: close,
    });
  }
}

/** Stores an entry and returns its key. If another tab has changed it meanwhile, both are kept under separate keys. */
async function write(database: IDBPDatabase<Schema>, entry: SavedScenario): Promise<string> {
  const transaction = database.transaction(["summaries", "entries"], "readwrite");
  const summaries = transaction.objectStore("summaries");
  async function place(key: string): Promise<string> {
    const stored = await summaries.get(key);
    const isAlreadyStored = stored && descendsFrom(stored, entry);
    if (isAlreadyStored) return key;
    const conflicts = stored && !descendsFrom(entry, stored);
    if (conflicts) return place(`${key}+`);
    const placed = { ...entry, key, unsaved: false };
    await Promise.all([summaries.put(summarize(placed)), transaction.objectStore("entries").put(placed)]);
    return key;
  }
  const [key] = await Promise.all([place(entry.key), transaction.done]);
  return key;
}

/** Returns whether one version of an entry is the other, or was made by editing it. */
function descendsFrom(later: Summary, earlier: Summary): boolean {
  if (later.writer === earlier.writer) return later.time >= earlier.time;
  return later.opened_version === earlier.time;
}

function summarize({ key, title, about = "", time, writer, opened_version }: SavedScenario): Summary {
  return { key, title, about, time, writer, opened_version };
}

/** Returns the entries in local storage, and the one that release 0.1.0 kept in the tab when that was full. */
function entriesInWebStorage(): SavedScenario[] {
  const keys = withStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) ?? [];
  const entries = keys.map((key) => parse(localStorage.getItem(key)));
  const inTab = parse(withStorage(() => sessionStorage.getItem(TAB_KEY)));
  if (typeof inTab?.refused === "number") entries.push({ ...inTab, time: inTab.refused, refused: null });
  return entries.filter((entry) => entry !== undefined);
}

/** Returns nothing for a text that is no entry, which is then left where it is. */
function parse(text: string | null | undefined): SavedScenario | undefined {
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
