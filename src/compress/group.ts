/** `Map.groupBy`, which Node 20 lacks. Groups are in the order of their first items. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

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
