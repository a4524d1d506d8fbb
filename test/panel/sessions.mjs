// Sessions in a scratch home, for the panel to show.
import { exampleFiles, PROJECT } from "../../scripts/example/story.mjs";
import { TranscriptWriter } from "../../scripts/example/transcript.mjs";

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const folderOf = (cwd) => `~/.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}`;

/** The bundled example as a session of the user's own: `{ sessionId, file }`. */
export function writeExample(user, cwd = user.project) {
  const [[path, file]] = Object.entries(exampleFiles()).map(([name, rows]) => [
    name,
    user.write(`${folderOf(cwd)}/${name}`, jsonLines(rows).replaceAll(PROJECT, JSON.stringify(cwd).slice(1, -1))),
  ]);
  return { sessionId: path.replace(".jsonl", ""), file };
}

/** A Claude Code session that `play` acts out. Returns its file. */
export function writeSession(user, sessionId, play, cwd = user.project) {
  const rows = [];
  play(new TranscriptWriter({ write: (row) => rows.push(row), sessionId, cwd }));
  return user.write(`${folderOf(cwd)}/${sessionId}.jsonl`, jsonLines(rows));
}

/** A turn every 10 requests, and a compaction every 250. */
export const longSession = (requests) => (session) => {
  for (let step = 0; step < requests; step++) {
    if (step > 0 && step % 250 === 0) session.compact(`The work of the first ${step} steps.`);
    if (step % 10 === 0) session.prompt(`Carry on with part ${step / 10}.`);
    session.call("Bash", { command: `make part-${step}` }, `part ${step} builds\n`.repeat(20 + ((step * 37) % 140)));
  }
};
