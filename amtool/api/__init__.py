"""What `amtool` exports: the jobs, and stable views of values whose insides are free to change.

The views are made on demand, so parsing through them costs nothing for each token.
"""
