"""Who was first: from buzzers, pads, phones and dice to verdicts."""
