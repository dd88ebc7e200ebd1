"""The grader itself, on plain JSON and the standard library alone.

`rea grade` imports these modules and an exported verifier is their text joined, so they import one
another only as `from ... import name`, and no two define the same name.
"""
