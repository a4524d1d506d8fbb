// The commands that say where the work stands: the last that failed, and the last that passed.
import { plainWords, withoutOptions } from "../compress/commands.ts";
import { isSevere } from "../compress/lines/severity.ts";
import { isNoisyCommand } from "../compress/noisy.ts";
import type { Item } from "../inspect/timeline.ts";
import { parseCommandLine } from "../shell/parse.ts";
import { cleanTextOf } from "./conversation.ts";
import { lineOf } from "./line.ts";

export interface Run {
  command: string;
  result: Item;
}

export interface Outcome {
  command: string;
  /** `passed`, or `failed:` and the first errors. */
  result: string;
}

const PASSED = "passed";
const MOST_OF_EACH_KIND = 2;
const MOST_RUNS_WEIGHED = 300;
const MAX_PARSED_LENGTH = 2000;
const COMMAND_BYTES = 140;
const ERRORS_BYTES = 220;

/** They only look or move about, so neither their success nor their failure is news. */
const LOOKUPS = new Set(
  [
    "cat,head,tail,sed,awk,nl,wc,sort,uniq,cut,tr,grep,rg,find,fd,ls,tree,stat,file,du,diff,jq,which,command,pwd,cd",
    "echo,printf,sleep,true,mkdir,dir,type,get-content,get-childitem,select-string,select-object,ctxkit retrieve",
    "git status,git diff,git log,git show,git blame,git grep,git branch,git ls-files,git rev-parse,ctxkit search",
  ].flatMap((group) => group.split(",")),
);
const EXIT_LINE = /^\W*(?:exit code|process exited|script failed)/i;

function isLookup({ words }: { words: string[] }): boolean {
  const [program = "", operand] = withoutOptions(plainWords(words));
  return program === "" || LOOKUPS.has(program) || LOOKUPS.has(`${program} ${operand}`);
}

function describeFailure(result: Item): string {
  const lines = cleanTextOf(result)
    .split("\n")
    .filter((line) => line.trim() && !EXIT_LINE.test(line));
  const errors = [...new Set(lines.filter(isSevere).map((line) => line.trim()))];
  return lineOf(`failed: ${(errors.length > 0 ? errors : lines.slice(-2)).join(" | ")}`, ERRORS_BYTES);
}

/** Failures first. Each command counts by its latest run, and tests and builds come before other commands. */
export function lastOutcomes(runs: readonly Run[]): Outcome[] {
  const latest = new Map<string, Item>();
  for (const { command, result } of runs.toReversed()) if (!latest.has(command)) latest.set(command, result);
  const telling = [...latest]
    .slice(0, MOST_RUNS_WEIGHED)
    .map(([command, result]) => {
      const acting = parseCommandLine(command.slice(0, MAX_PARSED_LENGTH)).commands.filter((part) => !isLookup(part));
      return { command, result, acts: acting.length > 0, isCheck: acting.some(isNoisyCommand) };
    })
    .filter(({ acts }) => acts)
    .sort((a, b) => Number(b.isCheck) - Number(a.isCheck));
  return [true, false]
    .flatMap((failed) => telling.filter(({ result }) => result.failed === failed).slice(0, MOST_OF_EACH_KIND))
    .map(({ command, result }) => ({
      command: lineOf(command, COMMAND_BYTES),
      result: result.failed ? describeFailure(result) : PASSED,
    }));
}
