// Runs one piece of code, as confined as this system allows.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Environment, userHome } from "../../core/base/environment.ts";
import { CtxkitError } from "../../core/base/errors.ts";
import { realPathOf } from "../../core/base/files.ts";
import { findSystemProgram, withCompletePath } from "../../core/base/programs.ts";
import { stripEscapes } from "../../core/text/control-codes.ts";
import { decodeUtf8 } from "../../core/text/utf8.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type Aftercare, breachDetector, planAftercare, undoBreaches } from "./aftercare.ts";
import { explainBlocks } from "./blocked.ts";
import { type Boundary, drawBoundary, type HostLimits } from "./boundary.ts";
import { type Confinement, explainAbsence, findConfinement } from "./confinement.ts";
import { cacheVariables, scratchVariables, withoutSecrets, withProxy } from "./environment.ts";
import { sandboxFolders } from "./folders.ts";
import { postJanitor } from "./janitor.ts";
import { killedWithParent, type Launch, type LaunchRequest } from "./launch.ts";
import { SandboxLease } from "./lease.ts";
import { launchInBubblewrap } from "./linux/bubblewrap.ts";
import { withStubsOnPath, writeStubs } from "./restricted-programs.ts";
import { type Code, prepareScript } from "./script.ts";
import { makePipes, type SpawnRequest, spawnLaunch } from "./spawn.ts";
import { Spool } from "./spool.ts";
import { type Ending, supervise } from "./supervise.ts";
import { zoneAt } from "./zones.ts";

export interface RunRequest {
  workspace: Workspace;
  code: Code;
  cwd: string;
  host: HostLimits;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface RunOutcome extends Ending {
  /** What the sandbox blocked or undid, for the model to read. */
  notes: string[];
}

/** The caller closes both spools when it has no more use for them. */
export interface SandboxRun {
  stdout: Spool;
  stderr: Spool;
  confinement: Confinement;
  /** Resolves when no process of the run is left. */
  ended: Promise<RunOutcome>;
}

/** What a run holds while it lasts. */
interface Setting extends Omit<SandboxRun, "ended"> {
  network: LaunchRequest["network"];
  lease: SandboxLease;
  aftercare?: Aftercare;
  dismissJanitor?(): void;
}

const EVIDENCE_BYTES = 16 * 1024;

function environmentFor({ env, config }: Workspace): Environment {
  return withoutSecrets(withCompletePath(env), config.sandbox.allowEnv);
}

/** Git stops at a global config that it may not open, and one with a token in it is hidden. */
function gitVariables({ env }: Workspace, { zones }: Boundary): Environment {
  const config = join(userHome(env), ".gitconfig");
  const isHidden = existsSync(config) && zoneAt(zones, realPathOf(config))?.access === "none";
  return isHidden ? { GIT_CONFIG_GLOBAL: "/dev/null" } : {};
}

/** Why code may not run unconfined. It never gets more than the host's own shell would give it. */
function needForConfinement({ workspace, host }: RunRequest): string | undefined {
  const { required } = workspace.config.sandbox;
  if (host.isReadOnly) return "the host is in a read-only mode";
  if (required === "auto") return host.isSandboxed ? "the host confines its own commands" : undefined;
  return required ? "sandbox.required is set" : undefined;
}

function refuseIfUnsafe(confinement: Confinement, request: RunRequest): void {
  const need = needForConfinement(request);
  if (confinement.kind !== "none" || !need) return;
  const { reason, remedy } = explainAbsence(confinement);
  throw new CtxkitError(
    "NO_SANDBOX",
    `Nothing was run: ${need}, and ${reason[0]}.`,
    `Use your own shell tool. For the user: ${remedy[0]}`,
  );
}

async function networkFor({ config, env }: Workspace, confinement: Confinement): Promise<LaunchRequest["network"]> {
  const { allowNetwork, allowDomains } = config.sandbox;
  if (allowNetwork || confinement.kind === "none") return "open";
  return allowDomains.length > 0 ? new (await import("./proxy.ts")).DomainProxy(allowDomains, env) : "closed";
}

async function confine(confinement: Confinement, request: LaunchRequest): Promise<Launch> {
  if (confinement.kind === "bubblewrap") return launchInBubblewrap(confinement, request);
  if (confinement.kind === "seatbelt") return (await import("./seatbelt.ts")).launchInSeatbelt(request);
  return killedWithParent(request);
}

function bothEnds(spool: Spool): string {
  const head = spool.read(0, Math.min(spool.bytes, EVIDENCE_BYTES));
  const tail = spool.read(Math.max(head.length, spool.bytes - EVIDENCE_BYTES), spool.bytes);
  return stripEscapes(`${decodeUtf8(head)}${decodeUtf8(tail)}\n`);
}

function notesOn(request: RunRequest, setting: Setting, boundary: Boundary, ending: Ending): string[] {
  const { stdout, stderr, network } = setting;
  // Code that succeeds may well be printing someone else's errors, from a log.
  const complaints = bothEnds(stderr) + (ending.exitCode === 0 ? "" : bothEnds(stdout));
  return explainBlocks({
    code: request.code.text,
    complaints,
    boundary,
    cwd: request.cwd,
    home: realPathOf(userHome(request.workspace.env)),
    isNetworkOpen: network === "open",
    refusedHosts: typeof network === "string" ? [] : [...network.refused],
  });
}

async function prepare(request: RunRequest, setting: Setting): Promise<{ spawn: SpawnRequest; boundary?: Boundary }> {
  const { workspace, code, cwd, host } = request;
  const { confinement, network, lease } = setting;
  const folders = sandboxFolders(workspace);
  const codeFolder = join(lease.folder, "code");
  mkdirSync(codeFolder);
  const base = environmentFor(workspace);
  const { argv, stdinFile, ...script } = await prepareScript(code, codeFolder, base);
  const mkfifo =
    process.platform === "linux" ? findSystemProgram("mkfifo", workspace.env, workspace.project.root) : undefined;
  const pipes = mkfifo ? await makePipes(mkfifo, lease.folder) : undefined;

  const stubs = writeStubs(host.restrictedCommands ?? [], codeFolder);
  const boundary =
    confinement.kind === "none" ? undefined : await drawBoundary({ workspace, host, folders, codeFolder, stubs });
  if (boundary) {
    setting.aftercare = planAftercare(boundary);
    setting.dismissJanitor = postJanitor({ folders, runFolder: lease.folder, aftercare: setting.aftercare });
  }
  const env = {
    ...withStubsOnPath(network === "open" ? base : withProxy(base, undefined), stubs),
    ...(boundary && {
      ...cacheVariables(workspace.env, folders, network !== "closed"),
      ...gitVariables(workspace, boundary),
    }),
    ...scratchVariables(folders),
    ...script.env,
  };
  const { allowUnixSockets } = workspace.config.sandbox;
  const { zones = [], links = [], watched = [] } = boundary ?? {};
  const launch = await confine(confinement, {
    argv,
    cwd,
    env,
    zones,
    links,
    watched,
    network,
    allowUnixSockets,
    lease,
  });
  return { spawn: { ...launch, cwd, stdinFile, pipes }, boundary };
}

function release({ network, lease, dismissJanitor }: Setting): void {
  if (typeof network !== "string") network.close();
  lease.release();
  dismissJanitor?.();
}

export async function startRun(request: RunRequest): Promise<SandboxRun> {
  const { workspace, timeoutMs, signal } = request;
  const { maxOutputBytes } = workspace.config.sandbox;
  const confinement = await findConfinement(workspace);
  refuseIfUnsafe(confinement, request);
  const network = await networkFor(workspace, confinement);
  const folders = sandboxFolders(workspace);
  const lease = new SandboxLease(folders);
  const [stdout, stderr] = [new Spool(folders.spools), new Spool(folders.spools)];
  const setting: Setting = { confinement, network, lease, stdout, stderr };

  try {
    const { spawn, boundary } = await prepare(request, setting);
    const { aftercare = { watched: [], mounted: [], repositoryCheck: undefined } } = setting;
    const supervision = { stdout, stderr, timeoutMs, maxOutputBytes, signal, isBreached: breachDetector(aftercare) };
    const ended = supervise(await spawnLaunch(spawn), supervision)
      .then((ending) => ({
        ...ending,
        notes: [...undoBreaches(aftercare), ...(boundary ? notesOn(request, setting, boundary, ending) : [])],
      }))
      .finally(() => release(setting));
    return { stdout, stderr, confinement, ended };
  } catch (error) {
    stdout.close();
    stderr.close();
    release(setting);
    throw error;
  }
}
