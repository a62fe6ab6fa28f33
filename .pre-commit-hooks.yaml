# Both hooks search the whole repository, since changing or deleting one file can break a house
# rule that extends it. The search passes over rosters and other YAML.
- id: tourney-check
  name: tourney check
  description: Find every problem in the rule files.
  entry: tourney check
  language: python
  pass_filenames: false
  always_run: true
- id: tourney-test
  name: tourney test
  description: Run the worked examples in the rule files.
  entry: tourney test
  language: python
  pass_filenames: false
  always_run: true
