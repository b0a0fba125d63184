// Whether a field kept the value of a number. A page may write numbers in the way of any language, so a text can have two
// readings: "1,234" is a little over one, or over a thousand.

const MINUS = /[-\u2010-\u2013\u2212]/g;
/** What may stand beside the digits of a number that is entered: signs, a currency, a per cent sign or a short unit. */
const BEFORE = /^[-+( ]*(\p{L}{0,2}\p{Sc}|[A-Z]{3} )?[-+( ]*$/u;
const AFTER = /^[-) ]*(\p{Sc}|%|(?<= )\p{L}{1,3}\.?)?[-) ]*$/u;
/** Any other unit. The whole may then be a code or a name, in which marks mean nothing. */
const UNIT = /^ ?[°\p{L}]/u;
/** The digits before the decimal mark: plain, or in groups of three, which in India are of two. */
const WHOLE_PART = /^(\d*|[1-9]\d{0,2}([ .,'])(\d{2,3}\2)*\d{3})$/;

interface WrittenNumber {
  before: string;
  digits: string;
  after: string;
  /** Each value that it may mean, written like "-12.5". */
  readings: string[];
}

/** Unicode keeps each script's digits in order, from zero to nine. */
function latinDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let value = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - value - 1))) value++;
  return String(value % 10);
}

function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, latinDigit)
    .replace(MINUS, "-")
    .replaceAll("\u066b", ".")
    .replace(/[\u066c’]/g, "'")
    .trim();
}

function sizesOf(digits: string): string[] {
  const mark = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  const splits: [whole: string, fraction: string][] = [[digits, ""]];
  if (mark >= 0 && digits.indexOf(digits.charAt(mark)) === mark)
    splits.push([digits.slice(0, mark), digits.slice(mark + 1)]);
  return splits
    .filter(([whole, fraction]) => WHOLE_PART.test(whole) && /^\d*$/.test(fraction))
    .map(([whole, fraction]) => `${BigInt(whole.replace(/\D/g, ""))}.${fraction}`.replace(/\.?0*$/, ""));
}

function signsOf(before: string, digits: string, after: string): string[] {
  // The hyphen in "CHF-12" may be a sign or not. "(555)" may be an area code, and "12,-" is a round sum.
  // Whether a debit or a credit is negative depends on whose account it is.
  if (/\p{L}-$/u.test(before) || /^ ?[DC]R\b/i.test(after)) return ["-", ""];
  if (before.includes("-") || /^ ?-/.test(after)) return ["-"];
  if (!before.includes("(") || !after.includes(")")) return [""];
  return /^\(\d+\)$/.test(before + digits + after) ? ["-", ""] : ["-"];
}

/** Undefined for what is no single number, such as a date or a phone number. */
function readNumber(text: string): WrittenNumber | undefined {
  const parts = text.length < 100 ? /^(\D*?)((?:(?<!\p{L})[.,])?\d(?:[\d .,']*\d)?)(\D*)$/u.exec(plain(text)) : null;
  if (!parts) return undefined;
  const [, before = "", digits = "", after = ""] = parts;
  const signs = signsOf(before, digits, after);
  const readings = sizesOf(digits).flatMap((size) => (size === "0" ? size : signs.map((sign) => sign + size)));
  return readings.length > 0 ? { before, digits, after, readings } : undefined;
}

/** Whether the text is a number with something to lose besides its digits. */
export function hasSignOrMark(text: string): boolean {
  const number = readNumber(text);
  return number !== undefined && BEFORE.test(number.before) && /[-.,]/.test(number.before + number.digits);
}

/**
 * What became of `text` in a field that now holds `value`. It is `doubtful` when the value is another by the usual
 * reading, but a mask may be meant to do that. Undefined when these are no numbers, or nothing speaks for or against.
 */
export function numberFate(text: string, value: string, locale = "en-US"): "kept" | "changed" | "doubtful" | undefined {
  const [entered, held] = [readNumber(text), readNumber(value)];
  if (!entered || !held || !BEFORE.test(entered.before)) return undefined;
  const { digits, readings } = entered;
  const shared = readings.filter((reading) => held.readings.includes(reading));
  if (!AFTER.test(entered.after))
    return UNIT.test(entered.after) && hasSignOrMark(text) && shared.length === 0 ? "doubtful" : undefined;
  if (!/[.,]/.test(digits) && readings.some((reading) => !reading.startsWith("-"))) {
    // Bare digits may be a code, or the cents of a sum. A mask may put marks among them and a prefix before them.
    const endsAlike = held.digits.replace(/\D/g, "").endsWith(digits.replace(/\D/g, ""));
    const isNegative = held.readings.every((reading) => reading.startsWith("-"));
    return shared.length > 0 || (endsAlike && !isNegative) ? undefined : "doubtful";
  }
  if (shared.length === 0) return "changed";
  if (readings.length === 1) return "kept";
  const lostDecimalMark = digits.includes(plain((1.5).toLocaleString(locale)).charAt(1)) && /^\d+$/.test(held.digits);
  return lostDecimalMark ? "doubtful" : undefined;
}
