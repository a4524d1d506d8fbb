import { fixedResult, readEvent } from "../hooks/events.ts";
import { writeReply } from "../hooks/replies.ts";
import type { HookDialect } from "../moment.ts";

export const dialect: HookDialect = {
  read: (event) =>
    readEvent(event, {
      host: "zcode",
      canAsk: true,
      // Its transcript_path is a temporary stub. The session is in its database.
      hasTranscript: false,
      bashSyntax: "posix",
      readResult: fixedResult,
    }),
  write: writeReply,
};
