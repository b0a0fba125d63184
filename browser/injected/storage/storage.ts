// Copies one origin's storage to plain data and back. IndexedDB has the shape of a Playwright storageState file.
import { decode, encode } from "./stored-values.ts";

interface Item {
  name: string;
  value: string;
}
interface KeyPath {
  keyPath?: string;
  keyPathArray?: string[];
}
interface Store extends KeyPath {
  name: string;
  autoIncrement: boolean;
  indexes: (KeyPath & { name: string; multiEntry: boolean; unique: boolean })[];
  records: { key?: unknown; keyEncoded?: unknown; value?: unknown; valueEncoded?: unknown }[];
}
interface Database {
  name: string;
  version: number;
  stores: Store[];
}
interface Stored {
  localStorage: Item[];
  sessionStorage?: Item[];
  indexedDB?: Database[];
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("the request failed"));
  });
}

const itemsOf = (storage: Storage): Item[] =>
  Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "").map((name) => ({
    name,
    value: storage.getItem(name) ?? "",
  }));

const keyPathOf = ({ keyPath }: IDBObjectStore | IDBIndex): KeyPath =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

async function readStore(database: IDBDatabase, name: string): Promise<Store> {
  const store = database.transaction(name).objectStore(name);
  const indexes = [...store.indexNames]
    .map((index) => store.index(index))
    .map((index) => ({ name: index.name, multiEntry: index.multiEntry, unique: index.unique, ...keyPathOf(index) }));
  const [keys, values] = await Promise.all([result(store.getAllKeys()), result<unknown[]>(store.getAll())]);
  const records = values.map(async (value, i) => ({
    keyEncoded: store.keyPath === null ? await encode(keys[i]) : undefined,
    valueEncoded: await encode(value),
  }));
  return {
    name,
    autoIncrement: store.autoIncrement,
    ...keyPathOf(store),
    indexes,
    records: await Promise.all(records),
  };
}

async function readDatabase({ name = "" }: IDBDatabaseInfo): Promise<Database> {
  const database = await result(indexedDB.open(name));
  try {
    return {
      name,
      version: database.version,
      stores: await Promise.all([...database.objectStoreNames].map((store) => readStore(database, store))),
    };
  } finally {
    database.close();
  }
}

async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  const rows = await Promise.all(
    stores.map(({ records }) =>
      Promise.all(
        records.map(async (record) => ({
          key: record.keyEncoded === undefined ? record.key : await decode(record.keyEncoded),
          value: record.valueEncoded === undefined ? record.value : await decode(record.valueEncoded),
        })),
      ),
    ),
  );
  await result(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () =>
    stores.forEach(({ name: storeName, autoIncrement, keyPath, keyPathArray, indexes }, i) => {
      const store = opening.result.createObjectStore(storeName, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
      for (const { key, value } of rows[i] ?? [])
        store.put(value, store.keyPath === null ? (key as IDBValidKey) : undefined);
    });
  (await result(opening)).close();
}

const storage = {
  async readStorage(): Promise<Stored> {
    const databases = await Promise.all((await indexedDB.databases()).map(readDatabase));
    return { localStorage: itemsOf(localStorage), sessionStorage: itemsOf(sessionStorage), indexedDB: databases };
  },
  async writeStorage(stored: Stored): Promise<void> {
    for (const { name, value } of stored.localStorage) localStorage.setItem(name, value);
    for (const { name, value } of stored.sessionStorage ?? []) sessionStorage.setItem(name, value);
    await Promise.all((stored.indexedDB ?? []).map(writeDatabase));
  },
};

Reflect.set(globalThis, "snaprefStorage", storage);
