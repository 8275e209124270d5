name: skillzip-lint
version: "0.1.0"
description: Tells the agent what its edit broke, doubled or dropped in a skill.
provides_hooks:
  - pre_tool_call
  - transform_tool_result
