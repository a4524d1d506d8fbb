# yaml-language-server: $schema=./profile.schema.json
description: Terraform and OpenTofu plans, in which every planned change matters
rules:
  - commands: [terraform plan, terraform apply, tofu plan, tofu apply]
    lines:
      keep:
        ["  # * will be *", "  # * must be *", "  # * has *", "* ~ * -> *", "*# forces replacement", "Plan: *", "│ *"]
      drop: ["*(known after apply)", "*unchanged * hidden)"]
