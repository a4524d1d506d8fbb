// `node scripts/screenshots.mjs [FOLDER]`, after a build: the pictures in docs/images, taken of the bundled example.
// It needs Chromium. With the Inter font they match the committed ones, and with pngquant they are as small.
import { execFileSync } from "node:child_process";
import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { APPS, launchChromium, openAsApp, startUi } from "../test/panel/browser.mjs";
import { writeExample, writeSession } from "../test/panel/sessions.mjs";
import { connectMcp } from "../test/support/mcp.mjs";
import { findProgram } from "../test/support/needs.mjs";
import { checkout, cleanUp, newUser } from "../test/support/user.mjs";

const folder = process.argv[2] ?? join(checkout, "docs/images");
const SCALE = 1.5;
const HOUR_SECONDS = 3600;
const OTHER_SESSIONS = [
  ["Add the Harbor carrier client", "parcel-api", 3],
  ["把报价接口迁移到新的缓存层", "parcel-api", 26],
  ["Why is the nightly import slow?", "parcel-api", 75],
  ["Upgrade the tracking page to Vite", "storefront", 30],
  ["排查结算页的汇率误差", "storefront", 120],
];

function furnishedUser() {
  const user = newUser();
  const projects = { "parcel-api": user.newProject("parcel-api"), storefront: user.newProject("storefront") };
  user.project = projects["parcel-api"];
  OTHER_SESSIONS.forEach(([title, project, hoursAgo], at) => {
    const file = writeSession(user, `other-${at}`, (session) => session.prompt(title), projects[project]);
    const time = Date.now() / 1000 - hoursAgo * HOUR_SECONDS;
    utimesSync(file, time, time);
  });
  return { user, ...writeExample(user) };
}

async function save(page, name) {
  const path = join(folder, `panel-${name}.png`);
  await page.mouse.move(0, 0);
  await page.screenshot({ path });
  if (findProgram("pngquant"))
    execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", path, "--speed=1", path]);
  console.log(path);
  await page.close();
}

try {
  mkdirSync(folder, { recursive: true });
  const { user, sessionId } = furnishedUser();
  // A sandboxed frame has a process of its own, which takes its scale from this flag alone.
  const browser = await launchChromium([`--force-device-scale-factor=${SCALE}`]);
  const { url } = await startUi(user);
  const mcp = await connectMcp(user, {
    env: { CLAUDE_CODE_SESSION_ID: sessionId },
    clientOptions: { capabilities: APPS },
  });
  for (const language of ["en", "zh"]) {
    for (const theme of ["light", "dark"]) {
      const newPage = (width, height) =>
        browser.newPage({ viewport: { width, height }, deviceScaleFactor: SCALE, colorScheme: theme });

      const wide = await newPage(1440, 940);
      await wide.goto(`${url}?lang=${language}#tab=findings`);
      await wide.locator(".finding .fold").nth(2).click();
      await wide.locator(".finding .unfolded button").first().click();
      await wide.locator(".sheet pre").waitFor();
      await save(wide, `wide-${theme}-${language}`);

      const side = await newPage(390, 940);
      const hostContext = { theme, locale: language };
      const frame = await openAsApp(side, user, { mcp, meta: { "claudecode/toolUseId": "panel" }, hostContext });
      await frame.locator(".top-finding").waitFor();
      await save(side, `side-${theme}-${language}`);
    }
  }
} finally {
  await cleanUp();
}
