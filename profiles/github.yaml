# yaml-language-server: $schema=./profile.schema.json
description: GitHub's command and MCP server
servers: ["*github*"]
rules:
  - tools: ["*diff*", get_pull_request_files, get_commit]
    commands: [gh pr diff]
    intent: narrow

  # Most of each object is addresses that follow from its name.
  - tools: [list_*, search_*]
    commands: [gh api]
    fields:
      drop: ["*_url", url, "*.url", "*node_id", "*gravatar_id", "*site_admin", reactions, _links]
