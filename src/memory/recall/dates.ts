/** Finds the day, month or year that a question names. */

const DAY_MS = 86_400_000;
const MONTH_NAMES = "january|february|march|april|may|june|july|august|september|october|november|december";
const ENGLISH_DATE = `\\b(?:(\\d{1,2})(?:st|nd|rd|th)? (?:of )?)?(${MONTH_NAMES})\\b(?: (\\d{1,2})(?:st|nd|rd|th)?\\b)?,? ?(\\d{4})\\b`;
const NUMERIC_DATE = /\b(20\d\d) ?[-/年] ?(\d{1,2})(?: ?[-/月] ?(\d{1,2}))?/;

export interface NamedPeriod {
  fromMs: number;
  toMs: number;
  /** The question without the words that name the period. */
  rest: string;
}

export function namedPeriod(question: string, nowMs: number): NamedPeriod | undefined {
  const english = new RegExp(ENGLISH_DATE, "i").exec(question);
  if (english) {
    const [words, dayBefore, month = "", dayAfter, year] = english;
    const monthIndex = MONTH_NAMES.split("|").indexOf(month.toLowerCase());
    return period(question.replace(words, " "), Number(year), monthIndex, dayBefore ?? dayAfter);
  }
  const numeric = NUMERIC_DATE.exec(question);
  if (numeric) {
    const [words, year, month, day] = numeric;
    return period(question.replace(words, " "), Number(year), Number(month) - 1, day);
  }
  return recentPeriod(question, nowMs);
}

function period(rest: string, year: number, monthIndex: number, day?: string): NamedPeriod {
  const fromMs = Date.UTC(year, monthIndex, Number(day ?? 1));
  return { fromMs, toMs: day ? fromMs + DAY_MS : Date.UTC(year, monthIndex + 1, 1), rest };
}

function recentPeriod(question: string, nowMs: number): NamedPeriod | undefined {
  const words = /\byesterday\b|昨天|(\blast week\b|上周)/i.exec(question);
  if (!words) return undefined;
  const days = words[1] ? 14 : 2;
  return { fromMs: nowMs - days * DAY_MS, toMs: nowMs, rest: question };
}

/** People tell of an event on its day or in the days after it, and of a plan just before. */
export function whenToldOf({ fromMs, toMs }: NamedPeriod): [string, string] {
  return [new Date(fromMs - DAY_MS).toISOString(), new Date(toMs + 8 * DAY_MS).toISOString()];
}
