# yaml-language-server: $schema=./profile.schema.json
description: Help texts, and MCP tools that run a shell command, whose output is treated as that command's
servers: ["*"]
rules:
  - commands: ["*"]
    mentions: [--help, --help=*]
    intent: narrow

  - tools: &tools ["*command*", "*terminal*", "*shell*", bash, exec, execute, run, start_process]
    arguments: { command: "*" }
    commandArgument: command

  - tools: *tools
    arguments: { cmd: "*" }
    commandArgument: cmd
