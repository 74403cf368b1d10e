"""From pictures of a box's pieces to lessons: the plan, the draft, and the guesses."""
