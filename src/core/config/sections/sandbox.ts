import { integer, offSwitch, type Setting, textList, tightenable } from "../setting.ts";

/** A project may add to the list. */
const denyList = (about: string): Setting<readonly string[]> =>
  tightenable(textList([], about), (user, project) => [...user, ...project]);

/** A project may shorten the list. */
const allowList = (about: string): Setting<readonly string[]> =>
  tightenable(textList([], about), (user, project) => user.filter((item) => project.includes(item)));

const limit = (fallback: number, about: string): Setting<number> => tightenable(integer(fallback, about, 1), Math.min);

const required: Setting<boolean | "auto"> = {
  default: "auto",
  about:
    'Refuse to run code where the system offers no confinement. "auto" does so if the host confines its own shell.',
  schema: { enum: [true, false, "auto"] },
  expected: ['true, false or "auto"', 'true、false 或 "auto"'],
  accepts: (value) => typeof value === "boolean" || value === "auto",
  tighten: (user, project) => (project === true ? true : user),
};

export const sandboxSettings = {
  sandbox: {
    required,
    timeoutMs: limit(120_000, "How long a run may take when the call names no timeout."),
    backgroundTimeoutMs: limit(3_600_000, "How long a background run may take."),
    maxOutputBytes: limit(256 * 1024 * 1024, "A run that prints more than this is stopped."),
    allowDomains: allowList(
      "Hosts that code may reach over HTTP and HTTPS: `example.com`, `*.example.com` or `example.com:8443`.",
    ),
    allowNetwork: offSwitch(false, "Give code the whole network, this machine's own ports included."),
    allowUnixSockets: offSwitch(false, "Let code use Unix sockets. One such as Docker's is a way out of the sandbox."),
    allowWrite: allowList("Folders that code may write in, besides the project."),
    allowRead: allowList("More folders that code and `ctx_index` may read, or a credential file."),
    allowEnv: allowList("More environment variables to pass to code. A name may end in `*`."),
    denyRead: denyList("More paths to hide from code and `ctx_index`. Relative ones are `.gitignore` patterns."),
    denyWrite: denyList("More paths that code may not change. Relative ones are `.gitignore` patterns."),
  },
};
