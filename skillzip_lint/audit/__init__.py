"""The audit that gates every write.

It reads both versions with a second Markdown parser and has its own notion of sameness, scope
and route, so that a fault in the rewriter is not repeated here. Only `gate` knows the rest of
the program.
"""
