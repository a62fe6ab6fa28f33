"""What a solution says, in the rule file's own names: summaries, figures and advice."""
