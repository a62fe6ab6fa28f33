"""A live game as documents: its account so far, its prompts and its receipts."""
