problem_format_version: 2025-09
type: pass-fail
name: "package"
uuid: d8bbc010-2f2d-867d-a406-84f14ea7db79
limits:
  time_limit: 2  # CPU seconds per case
  memory: 256    # MiB
