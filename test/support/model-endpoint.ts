// A scripted OpenAI-compatible endpoint. It runs in the test's process, so reach it with `user.start`, `connectMcp`
// or a direct call: `user.run` blocks this process, and would wait for it for ever.
import { json } from "node:stream/consumers";
import { serveLocally } from "./local-server.ts";

/**
 * `topics` are patterns, one for each dimension: texts that match the same ones get the same vector, and a text that
 * matches none is unlike all that do. `complete(body)` gives what the model writes, as a string or an object.
 */
export async function startModelEndpoint({ topics = [], complete = () => ({}) } = {}) {
  const requests = [];
  const scripted = [];

  function vectorOf(text) {
    const matches = topics.map((topic) => Number(topic.test(text)));
    return [...matches, Number(!matches.includes(1))];
  }

  async function usualReply(path, body) {
    if (path.endsWith("/embeddings")) {
      return { data: body.input.map((text, index) => ({ index, embedding: vectorOf(text) })) };
    }
    const written = await complete(body);
    const content = typeof written === "string" ? written : JSON.stringify(written);
    return { choices: [{ finish_reason: "stop", message: { role: "assistant", content } }] };
  }

  const { url, stop } = await serveLocally(async (request, response) => {
    const sent = await json(request).catch(() => undefined);
    if (!sent) return; // The client was killed while it wrote.
    requests.push({ path: request.url, headers: request.headers, body: sent });
    const { hang, status = 200, headers, body } = scripted.shift() ?? { body: await usualReply(request.url, sent) };
    if (!hang) response.writeHead(status, headers).end(typeof body === "object" ? JSON.stringify(body) : body);
  });

  return {
    /** The value for `models.embedding` or `models.generation`. */
    settings: { baseUrl: `${url}/v1`, model: "scripted" },
    /** Each is `{ path, headers, body }`. */
    requests,
    /** Queues replies that come before the usual ones: `{ status, headers, body }`, or `{ hang: true }`. */
    script: (...replies) => scripted.push(...replies),
    stop,
  };
}
