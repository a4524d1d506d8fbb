// Enough of PowerShell to tell which commands a line runs, and where their output goes.
import type { CommandLine, SimpleCommand, StdoutTarget } from "./command-line.ts";

const TOKEN = new RegExp(
  [
    /(?<skipped>[ \t\r]+|`\r?\n|<#[\s\S]*?#>|#.*)/,
    /(?<opening>[$@]?[({])/,
    /(?<closing>[)}])(?<member>(?:\.\w+)*)/,
    /(?<separator>&&|\|\||[;\n|])/,
    /(?<redirect>[\d*]?>>?(?:&\d)?)/,
    /(?<word>@'[\s\S]*?\n'@|@"[\s\S]*?\n"@|(?:'[^']*'|"(?:`.|[^`"])*"|`.|[^\s'"`(){};|>])+)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "y",
);

const MAX_BRACKET_DEPTH = 50;
const ASSIGNMENT = /^\$[\w:.]+\s*[+-]?=/;
const CAPTURED: StdoutTarget = { to: "substitution", into: undefined };

function unquote(word: string): string {
  const withoutEscapes = (text: string): string => text.replace(/`(.)/g, "$1");
  return word.replace(/(?:'[^']*')+|"(?:`.|[^`"])*"|`./g, (part) => {
    if (part.startsWith("`")) return withoutEscapes(part);
    return part.startsWith("'") ? part.slice(1, -1).replaceAll("''", "'") : withoutEscapes(part.slice(1, -1));
  });
}

class Parser {
  readonly commands: SimpleCommand[] = [];
  isWellFormed = true;
  /** The commands after the call operator `&`, which alone runs what a variable names. */
  readonly called = new Set<SimpleCommand>();
  readonly #line: string;
  #at = 0;

  constructor(line: string) {
    this.#line = line;
  }

  /** Reads statements up to a closing bracket, and returns what follows it, such as `.Content`. */
  readBlock(output: StdoutTarget, depth: number): string | undefined {
    let command = this.#newCommand(output, depth);
    for (let token = this.#next(); token; token = this.#next()) {
      if (token.closing) return token.member ?? "";
      const redirect = command.redirects.at(-1);
      if (token.word && redirect?.target === "") redirect.target = unquote(token.word);
      else if (token.word) this.#addWord(command, token.word);
      else if (token.redirect) this.#addRedirect(command, token.redirect);
      else if (token.opening) this.#readGroup(command, token.opening, depth + 1);
      else if (token.separator === "|") command = this.#pipeOn(command, depth);
      else if (token.separator) command = this.#newCommand(output, depth);
    }
    return undefined;
  }

  #next(): Record<string, string | undefined> | undefined {
    TOKEN.lastIndex = this.#at;
    const token = TOKEN.exec(this.#line);
    if (token) this.#at = TOKEN.lastIndex;
    else if (this.#at < this.#line.length) this.isWellFormed = false;
    return token?.groups;
  }

  #newCommand(output: StdoutTarget, depth: number): SimpleCommand {
    const position = { inBackground: false, isNested: depth > 0, start: this.#at, end: this.#at };
    const command: SimpleCommand = { words: [], assignments: [], isLiteral: true, redirects: [], output, ...position };
    this.commands.push(command);
    return command;
  }

  #pipeOn(command: SimpleCommand, depth: number): SimpleCommand {
    const next = this.#newCommand(command.output, depth);
    command.output = { to: "pipe", next };
    return next;
  }

  #addWord(command: SimpleCommand, word: string): void {
    if (command.words.length === 0 && word === "&") {
      this.called.add(command);
      return;
    }
    command.words.push(unquote(word));
    command.isLiteral &&= !word.includes("$");
    command.end = this.#at;
    const [assigned] = command.words.length <= 2 ? (command.words.join(" ").match(ASSIGNMENT) ?? []) : [];
    if (!assigned) return;
    command.words = [command.words.join(" ").slice(assigned.length).trim()].filter(Boolean);
    command.output = CAPTURED;
  }

  /** The next word is its target, unless it merges two streams. */
  #addRedirect(command: SimpleCommand, text: string): void {
    const [, stream = "", operator = ">", merged] = /^([\d*]?)(>>?)(?:&(\d))?$/.exec(text) ?? [];
    const descriptor = Number(stream) || undefined;
    command.redirects.push({ operator: merged ? ">&" : operator, descriptor, target: merged ?? "" });
    if (!merged && (descriptor ?? 1) === 1) command.output = { to: "file" };
  }

  /** A script block prints where its statement does. A bracket's value goes to the statement that holds it. */
  #readGroup(owner: SimpleCommand, opening: string, depth: number): void {
    owner.isLiteral = false;
    const output: StdoutTarget = opening === "{" ? owner.output : { to: "substitution", into: owner };
    const member = depth > MAX_BRACKET_DEPTH ? undefined : this.readBlock(output, depth);
    if (member === undefined) this.isWellFormed = false;
    // A bare bracket prints its value, or the member named after it.
    if (owner.words.length > 0 || opening === "{") return;
    owner.words = member ? ["Select-Object", "-ExpandProperty", member.slice(1)] : ["Write-Output"];
  }
}

export function parsePowerShell(line: string, output: StdoutTarget = { to: "caller" }): CommandLine {
  const parser = new Parser(line);
  const isUnbalanced = parser.readBlock(output, 0) !== undefined;
  for (const command of parser.commands) {
    const isExpression = /^[$[]/.test(command.words[0] ?? "") && !parser.called.has(command);
    if (isExpression) command.words.unshift("Write-Output");
    else if (command.words[0] === "?") command.words[0] = "Where-Object";
  }
  return {
    commands: parser.commands.filter(({ words, redirects }) => words.length + redirects.length > 0),
    isWellFormed: parser.isWellFormed && !isUnbalanced,
  };
}
