- id: tfcompat-check
  name: tfcompat check
  description: Report code that breaks on the TensorFlow releases in [tool.tfcompat], or on the newest.
  entry: tfcompat check
  language: python
  types_or: [python, jupyter]
  require_serial: true
