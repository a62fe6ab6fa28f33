# Copy this to .github/workflows/rules.yaml, and fill in the two placeholders.
name: Rules
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "git+TOURNEY_GIT_URL@TOURNEY_COMMIT"
      - run: tourney check --strict --format github
      # This fails until some rule file has a worked example.
      - run: tourney test --format github
