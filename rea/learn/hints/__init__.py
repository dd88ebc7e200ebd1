"""What the learner knows of English: the words that applications tend to use, and what each suggests.

A hint proposes or ranks a candidate. Only the recordings confirm one.
"""
