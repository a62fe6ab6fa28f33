"""Help for somebody who types a rule file: its colours, and what may come next."""
