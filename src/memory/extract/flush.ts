import type { MemoryContext } from "../context.ts";
import { describeScope, resolveScope } from "../scopes.ts";
import type { At, FlushReport, FlushRequest, MemoryStatus } from "../service.ts";

export async function flush(context: MemoryContext, request: At & FlushRequest): Promise<FlushReport> {
  const scope = await resolveScope(context, request.place);
  const report: FlushReport = { sources: 0, memoriesChanged: 0, embedded: 0, failures: [] };
  if (context.settings.extract && (await context.store.readJob(scope.id, "rules")).cursor < scope.last.source) {
    const { extractByRules } = await import("./by-rules.ts");
    Object.assign(report, await extractByRules(context, scope.id, request.maxSources));
  }
  return report;
}

export async function status(context: MemoryContext, { place }: At): Promise<MemoryStatus> {
  const scope = await resolveScope(context, place);
  return { scope: describeScope(scope), lastSource: scope.last.source, jobs: [] };
}
