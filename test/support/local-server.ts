import { once } from "node:events";
import { createServer } from "node:http";
import { onCleanUp } from "./user.mjs";

/** Serves `handler` on loopback until the test file ends. `create` may make an HTTPS server instead. */
export async function serveLocally(handler, create = createServer) {
  const server = create(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onCleanUp(stop);
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}`, stop };
}
