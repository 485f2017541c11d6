"""Where a parser fails, and how far its test score can be trusted, after Bosco and Lavelli."""
