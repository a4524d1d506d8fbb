import type { Environment } from "../base/environment.ts";
import { CtxkitError } from "../base/errors.ts";
import { tr } from "../base/language.ts";
import { hostMatcher, hostOf } from "./hosts.ts";

const LOOPBACK = ["localhost", "*.localhost", "127.0.0.0/8", "::1"];

/** The proxy that the user's variables name for a URL. The proxy itself may be anywhere, loopback included. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const scheme = url.protocol.slice(0, -1);
  const names = [`${scheme}_proxy`, "all_proxy", "http_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const given = names.filter((name) => env[name]?.trim());
  if (given.length === 0 || isExempt(url, env.no_proxy || env.NO_PROXY || "")) return undefined;
  for (const name of given) {
    const value = env[name]?.trim() ?? "";
    const address = value.includes("://") ? value : `http://${value}`;
    if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  }
  // Going direct instead would show the request to a network that the user meant to avoid.
  throw new CtxkitError(
    "FETCH_PROXY",
    tr(
      `${given[0]} does not name an HTTP proxy, and SOCKS is not supported.`,
      `${given[0]} 不是 HTTP 代理，且不支持 SOCKS。`,
    ),
    tr(
      "Set HTTPS_PROXY and HTTP_PROXY to the proxy's HTTP port.",
      "请将 HTTPS_PROXY 和 HTTP_PROXY 设为代理的 HTTP 端口。",
    ),
  );
}

/** As in curl, a name covers its subdomains. An entry may also be a range, or carry a port. */
function isExempt(url: URL, noProxy: string): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const entries = noProxy.split(/[\s,;]+/).flatMap((entry) => {
    const [, host = entry, onlyPort = port] = /^([^:]+|\[.*\]):(\d+)$/.exec(entry) ?? [];
    const bare = host.replace(/^\*?\.|^\[|\]$/g, "");
    return bare && onlyPort === port ? [bare, `*.${bare}`] : [];
  });
  return hostMatcher([...LOOPBACK, ...entries])(hostOf(url));
}
