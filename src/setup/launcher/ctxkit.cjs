// Written by `ctxkit setup`. Starts the installed ctxkit, so that an upgrade takes effect at once,
// or the copy beside this folder if that install is gone.
const { existsSync } = require("node:fs");
const { dirname, join } = require("node:path");

const installed = "@INSTALLED@";
const home = dirname(__dirname);

// Not every host passes the user's variables on.
process.env.CTXKIT_HOME ||= home;
require(installed && existsSync(installed) ? installed : join(home, "app", "current", "bin", "ctxkit.cjs"));
