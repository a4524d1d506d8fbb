# yaml-language-server: $schema=./profile.schema.json
description: Git, as a command and as an MCP server
servers: ["*"]
rules:
  - tools: [git_diff*, git_show, git_blame]
    commands:
      [git diff, git show, git blame, git cat-file, git stash show, git range-diff, git format-patch, gh pr diff]
    intent: narrow

  # Twenty commits or fewer, and formats of one line a commit, are not this reducer's shape, so they pass through.
  - tools: [git_log]
    commands: [git log, git reflog, git shortlog]
    reducers: [git-log]
