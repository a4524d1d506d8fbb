/** The longest start that all texts share. */
export function commonStart(texts: readonly string[]): string {
  let shared = texts[0] ?? "";
  for (const text of texts) {
    let length = 0;
    while (length < shared.length && shared[length] === text[length]) length++;
    shared = shared.slice(0, length);
  }
  return shared;
}

/** The folder that holds all of these paths, with its last separator. It may be empty. */
export function commonFolder(paths: readonly string[]): string {
  const start = commonStart(paths);
  return start.slice(0, Math.max(start.lastIndexOf("/"), start.lastIndexOf("\\")) + 1);
}
