#!/bin/sh
# Written by `ctxkit setup`. Finds Node, which a desktop app may not have on its PATH, and starts ctxkit.
node='@NODE@'
[ -x "$node" ] && exec "$node" "$0.cjs" "$@"

# That Node is gone. Any other will do, if it is new enough.
for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node \
  "$HOME"/.volta/bin/node \
  "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node \
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node \
  "$HOME"/Library/Application\ Support/fnm/node-versions/*/installation/bin/node \
  "$HOME"/.local/share/mise/installs/node/*/bin/node \
  "$HOME"/.asdf/installs/nodejs/*/bin/node; do
  [ -x "$node" ] || continue
  case $("$node" --version </dev/null) in
    v[2-9][0-9].* | v[1-9][0-9][0-9].*) exec "$node" "$0.cjs" "$@" ;;
  esac
done
echo "ctxkit: found no Node 20 or later. Install one, then run setup again." >&2
exit 1
