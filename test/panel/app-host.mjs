// Runs in the browser, where it plays a host of MCP Apps.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** As in ZCode: inline scripts and styles, with no network and no eval. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

export async function show(html, hostContext) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
  window.bridge = new AppBridge(null, { name: "host", version: "1" }, { serverTools: {} }, { hostContext });
  window.bridge.oncalltool = (call) => window.callTool(call);
  await window.bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const initialised = new Promise((resolve) => window.bridge.addEventListener("initialized", resolve));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await initialised;
}
