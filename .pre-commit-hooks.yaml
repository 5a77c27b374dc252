- id: devicesim-audit
  name: devicesim audit
  description: Find new cross-core syncs without batch mode, and tiling struct faults, in Ascend C operators.
  entry: devicesim audit . --since HEAD
  language: python
  files: (^|/)op_(host|kernel)/
  pass_filenames: false
  require_serial: true
