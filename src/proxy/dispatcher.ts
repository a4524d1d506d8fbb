import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { trustedAuthorities } from "../knowledge/fetch/certificates.ts";
import { proxyFor } from "../knowledge/fetch/proxy.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A tool may work for a long time in silence. Only the client decides when to give up. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** Connects as fetching a page does: through the user's HTTP proxy, and trusting their authorities. */
export function dispatcherFor(url: URL, workspace: Workspace): Dispatcher {
  const proxy = proxyFor(url, workspace.env);
  const tls = { ca: trustedAuthorities(workspace) };
  if (!proxy) return new Agent({ ...NO_TIMEOUTS, connect: { ...tls, autoSelectFamily: true } });
  return new ProxyAgent({ ...NO_TIMEOUTS, uri: proxy.href, proxyTunnel: false, requestTls: tls, proxyTls: tls });
}
