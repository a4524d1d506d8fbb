// Turns a host-neutral script into the replies that one host understands.

const LAST_WORDS = { text: "Done.", calls: [] };

function* followList(steps, first) {
  let request = first;
  for (const entry of steps) {
    const step = typeof entry === "function" ? entry(request) : entry;
    if (step) request = yield step;
  }
}

function mergeParts(step) {
  const parts = [step].flat();
  const joined = (key) => parts.flatMap((part) => part[key] ?? []).join("\n");
  const calls = parts.flatMap((part) => part.calls ?? []);
  return { reasoning: joined("reasoning"), text: joined("text"), calls };
}

/** One step, with the replies that the host needs around it. Returns the request that follows. */
function* perform(reply, first, dialect) {
  let request = first;
  const loading = dialect.callsBefore?.(reply.calls, request) ?? [];
  if (loading.length > 0) request = yield { calls: loading };

  const calls = reply.calls.map((call) => (call.action === "hostCall" ? call : dialect[call.action](call, request)));
  request = yield { ...reply, calls };

  const waiting = dialect.callsAfter?.(reply.calls, request) ?? [];
  return waiting.length > 0 ? yield { calls: waiting } : request;
}

/** Plays a list of steps, or a generator function that yields steps and is sent each request. */
export class ScriptPlayer {
  #replies;
  #hasEnded = false;

  constructor(script, dialect, onSubagent) {
    this.#replies = this.#play(script, dialect, onSubagent);
    this.#replies.next();
  }

  *#play(script, dialect, onSubagent) {
    let request = yield;
    const steps = Array.isArray(script) ? followList(script, request) : script(request);
    for (let next = steps.next(); !next.done; next = steps.next(request)) {
      const reply = mergeParts(next.value);
      for (const call of reply.calls) if (call.action === "subagent") onSubagent(call);
      request = yield* perform(reply, request, dialect);
    }
  }

  replyTo(request) {
    const reply = this.#replies.next(request).value ?? LAST_WORDS;
    this.#hasEnded = reply.calls.length === 0;
    return { reasoning: "", text: "", ...reply };
  }

  /** Whether the last reply made no call, which is how a model ends its turn. */
  get hasEnded() {
    return this.#hasEnded;
  }
}
