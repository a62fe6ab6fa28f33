# Copy this to .pre-commit-config.yaml, fill in the two placeholders, and type: pre-commit install
repos:
  - repo: TOURNEY_GIT_URL         # or the path of a clone
    rev: TOURNEY_COMMIT
    hooks:
      - id: tourney-check
        args: [--strict]
      - id: tourney-test          # it fails until some rule file has a worked example
