// A fork, and a resume in older versions, starts a new file with a copy of the old one's rows, usage included.
import { basename, dirname, join } from "node:path";
import { asObject, asString } from "../../../base/json.ts";
import { statOf } from "../../sessions/files.ts";
import { peekStart } from "../../sessions/json-lines.ts";
import type { CopyTest } from "./conversation.ts";
import { EXTENSION, transcriptsIn } from "./layout.ts";

/** The host names a file by its session's id. One with another name is a user's own copy, and stands alone. */
const HOST_FILE_NAME = /^[0-9a-f-]{36}$/i;

/**
 * A copied reply is counted in the file that it came from. If that file is gone, the copy is the only record of the
 * request, and is counted here.
 */
export function copiedFromSibling(path: string): CopyTest {
  const ownId = basename(path, EXTENSION);
  if (!HOST_FILE_NAME.test(ownId)) return () => false;
  let hasTwin: boolean | undefined;
  return (row, hasLostItsRequest) => {
    const origin = asString(asObject(row.forkedFrom).sessionId) ?? asString(row.sessionId) ?? ownId;
    if (origin !== ownId) return statOf(join(dirname(path), `${basename(origin)}${EXTENSION}`)) !== undefined;
    if (!hasLostItsRequest) return false;
    // Today's forks rewrite the session id in the rows that they copy, so only the rows' own ids show the origin.
    hasTwin ??= opensLikeAnother(path);
    return hasTwin;
  };
}

function opensLikeAnother(path: string): boolean {
  const firstRowOf = (file: string): string | undefined => peekStart(file, (row) => asString(row.uuid));
  const first = firstRowOf(path);
  return transcriptsIn(dirname(path)).some((file) => basename(file) !== basename(path) && firstRowOf(file) === first);
}
