"""Games while they are being played: their tables, questions, counts and sensors."""
