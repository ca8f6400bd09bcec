- id: confusekit
  name: confusekit
  description: Fail on commands of a speech grammar that a recogniser will confuse.
  entry: confusekit check
  language: python
  # A changed file competes with the unchanged ones, so the settings or `args` name the grammar.
  pass_filenames: false
  # No `files`: a grammar's files can have any name, and deleting one can bring a confusion too.
  always_run: true
