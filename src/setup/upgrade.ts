import { dirname } from "node:path";

const THEN_SETUP = "Then `ctxkit setup --yes`, and a new session.";

/** How to upgrade the install in `folder`, going by where it lies. For the model, so in English. */
export function upgradeSteps(folder: string): string {
  const path = folder.replaceAll("\\", "/");
  const marketplace = /\/plugins\/cache\/([^/]+)\/ctxkit\//.exec(path)?.[1];
  const plugin = `ctxkit@${marketplace}`;
  if (marketplace && /codex/i.test(path)) {
    return `Run \`codex plugin marketplace upgrade ${marketplace}\`, then \`codex plugin add ${plugin}\`.`;
  }
  if (marketplace && /zcode/i.test(path)) return `Update ${plugin} on ZCode's plugin page, then start a new session.`;
  if (marketplace) {
    return `Run \`claude plugin marketplace update ${marketplace}\`, then \`claude plugin update ${plugin}\`.`;
  }
  const profile = /\/profiles\/([^/]+)\/node_modules\//.exec(path)?.[1];
  if (profile) return `Run \`dsh plugin --profile ${profile} add <the new tarball or URL>\`, then restart dsh.`;
  if (/\/node_modules\/|\/app\/[^/]+$/.test(path)) {
    return `Run \`npm install --global <the new tarball or URL>\`. ${THEN_SETUP}`;
  }
  if (path.endsWith("/dist")) return `In ${dirname(folder)}, run \`git pull\` and \`npm start -- setup --yes\`.`;
  return `Replace ${folder} with the new release's folder, then start a new session.`;
}
