/** Whether `fullName`, as a host spells it, is the tool that a script calls `name`. */
export const isNamed = (fullName, name) => fullName === name || fullName.endsWith(`__${name}`);

/** Picks the host's spelling of a tool's name. A script may call only what the model was offered. */
export function spellingOf(name, offered) {
  const spelling = offered.find((fullName) => isNamed(fullName, name));
  if (spelling) return spelling;
  throw new Error(`The model was offered no tool named ${name}, only: ${offered.join(", ")}`);
}

/** The tools that `calls` need and that are not among `loaded`. */
export function missingTools(calls, loaded) {
  const names = calls.filter((call) => call.action === "tool").map((call) => call.name);
  return [...new Set(names)].filter((name) => !loaded.some((full) => isNamed(full, name)));
}
