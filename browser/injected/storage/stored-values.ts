// IndexedDB's values as JSON. The one-letter tags are those of Playwright's storageState files; the longer ones are ours.

type Tagged = Partial<{
  v: string;
  d: string;
  bi: string;
  r: { p: string; f: string };
  a: unknown[];
  o: { k: string; v: unknown }[];
  id: number;
  ref: number;
  ta: { b: string; k: string };
  ab: { b: string };
  map: unknown;
  set: unknown;
  blob: { b: string; type: string; name?: string };
  cryptoKey: { jwk: JsonWebKey; algorithm: unknown; usages: KeyUsage[] };
}>;

const SPECIALS: Record<string, unknown> = { undefined, null: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };
const ARRAYS: Record<string, new (buffer: ArrayBuffer) => ArrayBufferView> = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
  view: DataView,
};

const toBase64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const fromBase64 = (text: string): ArrayBuffer =>
  Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

export async function encode(value: unknown, ids = new Map<object, number>()): Promise<unknown> {
  const special = Object.keys(SPECIALS).find((name) => Object.is(SPECIALS[name], value));
  if (special) return { v: special };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (ArrayBuffer.isView(value)) {
    const k = Object.keys(ARRAYS).find((kind) => value.constructor === ARRAYS[kind]);
    return { ta: { k, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  }
  if (value instanceof Blob) {
    return {
      blob: {
        b: toBase64(new Uint8Array(await value.arrayBuffer())),
        type: value.type,
        name: value instanceof File ? value.name : undefined,
      },
    };
  }
  if (typeof CryptoKey !== "undefined" && value instanceof CryptoKey) {
    if (!value.extractable) throw new Error("IndexedDB holds a CryptoKey that may not be exported");
    return {
      cryptoKey: {
        jwk: await crypto.subtle.exportKey("jwk", value),
        algorithm: await encode(value.algorithm),
        usages: value.usages,
      },
    };
  }
  if (value instanceof Map) return { map: await encode([...value], ids) };
  if (value instanceof Set) return { set: await encode([...value], ids) };
  if (ids.has(value)) return { ref: ids.get(value) };
  const id = ids.set(value, ids.size + 1).size;
  const entries: { k: string; v: unknown }[] = [];
  for (const [k, item] of Object.entries(Array.isArray(value) ? Array.from(value) : value))
    entries.push({ k, v: await encode(item, ids) });
  return Array.isArray(value) ? { a: entries.map(({ v }) => v), id } : { o: entries, id };
}

export async function decode(encoded: unknown, made = new Map<number | undefined, object>()): Promise<unknown> {
  if (typeof encoded !== "object" || encoded === null) return encoded;
  const { v, d, bi, r, a, o, id, ref, ta, ab, map, set, blob, cryptoKey } = encoded as Tagged;
  if (v !== undefined) return SPECIALS[v];
  if (d !== undefined) return new Date(d);
  if (bi !== undefined) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (ta) return new (ARRAYS[ta.k] ?? Uint8Array)(fromBase64(ta.b));
  if (blob)
    return blob.name === undefined
      ? new Blob([fromBase64(blob.b)], blob)
      : new File([fromBase64(blob.b)], blob.name, blob);
  if (cryptoKey)
    return crypto.subtle.importKey(
      "jwk",
      cryptoKey.jwk,
      (await decode(cryptoKey.algorithm)) as AlgorithmIdentifier,
      true,
      cryptoKey.usages,
    );
  if (map) return new Map((await decode(map, made)) as [unknown, unknown][]);
  if (set) return new Set((await decode(set, made)) as unknown[]);
  if (ref !== undefined) return made.get(ref);
  const value = a ? [] : {};
  made.set(id, value);
  for (const entry of o ?? a?.map((item, k) => ({ k, v: item })) ?? []) {
    Object.defineProperty(value, entry.k, {
      value: await decode(entry.v, made),
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return value;
}
