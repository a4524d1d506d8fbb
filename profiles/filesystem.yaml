# yaml-language-server: $schema=./profile.schema.json
description: Reading and searching files, by command or through an MCP server
servers: ["*"]
rules:
  # Logs and data are read for an overview.
  - tools: &read-tools [read_file, read_text_file, read_multiple_files, get_file_contents, view_file, open_file, read]
    commands: &read-commands [cat, bat, batcat, tac, head, tail, sed, awk, nl, less, more, type, get-content, gc, zcat]
    mentions: ["*.log", "*.log.*", "*_log", "/var/log/*", "*.out", "*.jsonl", "*.ndjson"]

  - tools: *read-tools
    commands: *read-commands
    mentions: ["*.csv", "*.tsv"]
    reducers: [table]
    limits: { rows: 200 }

  # A small JSON file, or one without long lists, is likelier a setting to edit than data.
  - tools: *read-tools
    commands: *read-commands
    mentions: ["*.json", "*.har", "*.geojson"]
    reducers: [json, json-lines]
    limits: { minBytes: 16000, minSaving: 0.7 }

  # These may be logs, which their content decides.
  - tools: *read-tools
    commands: *read-commands
    mentions: ["*.txt", "*.err", "*logs/*", "*syslog", "*messages"]
    reducers: [log]

  # Any other file may be edited next, and an edit must quote it exactly.
  - tools: *read-tools
    commands: *read-commands
    intent: narrow

  - tools: [edit_file, edit_block, write_file]
    commands: [diff, patch, xxd, hexdump, od, man]
    intent: narrow

  - tools: [search_files, search_code, grep*, glob*, find_files]
    commands: [grep, egrep, fgrep, zgrep, rg, ag, ack, findstr, select-string, sls, find, fd]
    intent: search
